"""The GCC plugin that counts operations, used with plain gcc and a harness in place of the simulator."""
import re
import subprocess

import pytest

from conftest import BUILD, ROOT

PLUGIN = f"-fplugin={BUILD}/lib/hopsim/counter.so"

# Calls work(case, n) for each pair of arguments, and prints the count, the result and the address of
# the last check that found the budget spent. It abandons the work after LIMIT such checks, or a huge charge.
HARNESS = r"""
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
__thread int64_t hopsim_budget;
static int64_t granted, spent, limit;
static void *caller;
static jmp_buf out;
long work(int which, long n) __attribute__((weak));
void hopsim_budget_spent(void) {
  if (hopsim_budget >= 0) abort();
  granted += 1000 - hopsim_budget;
  hopsim_budget = 1000;
  caller = __builtin_return_address(0);
  if (++spent == limit || granted > 1e12) longjmp(out, 1);
}
long pvm_work(long n) { return n; }
long other_work(long n) { return n; }
__attribute__((weak)) int main(int argc, char **argv) {
  limit = getenv("LIMIT") ? atoi(getenv("LIMIT")) : 0;
  for (volatile int i = 1; i < argc; i += 2) {
    volatile long result = -1;
    granted = hopsim_budget = 1000, spent = 0;
    if (!setjmp(out)) result = work(atoi(argv[i]), atol(argv[i + 1]));
    printf("%ld %ld %ld\n", granted - hopsim_budget, result, (long)caller - 1);
  }
}
"""


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    path = tmp_path_factory.mktemp("counter") / "harness.o"
    subprocess.run(["gcc", "-c", "-xc", "-", "-o", path], input=HARNESS, text=True, check=True)
    return path


class Program:
    def __init__(self, path):
        self.path = path

    def run(self, *cases, **environment):
        """The count, result and last checking address for each (case, n)."""
        done = subprocess.run([self.path, *(str(word) for case in cases for word in case)], env=environment,
                              capture_output=True, text=True, check=True, timeout=10)
        return [tuple(map(int, line.split())) for line in done.stdout.splitlines()]

    def counts(self, *cases):
        return [row[0] for row in self.run(*cases)]


@pytest.fixture
def build(harness, tmp_path):
    def compile_and_link(source, flags="-O2", name="work.c"):
        (tmp_path / name).write_text(source)
        compiler = {"c": "gcc", "cpp": "g++"}[name.split(".")[1]]
        subprocess.run([compiler, PLUGIN, "-fchecking", "-fPIC", "-g", "-fno-optimize-sibling-calls",
                        "-no-pie", *flags.split(), name, harness, "-lm", "-o", "work"],
                       cwd=tmp_path, check=True)
        return Program(tmp_path / "work")
    return compile_and_link


def test_quadruple_precision_costs_what_its_software_does(build):
    program = build("""__float128 sqrtf128(__float128);
        volatile __float128 x = 2, y;
        volatile double d;
        long work(int which, long n) {
          while (n-- > 0)
            switch (which) {
              case 0: y = -x; break;
              case 1: y = x * x; break;
              case 2: d = x; break;
              case 3: if (x < y) d = 1; break;
              case 4: y = sqrtf128(x);
            }
          return 0;
        }""")
    plain, *others = program.counts(*((which, 100) for which in range(5)))
    assert [(count - plain) / 100 for count in others] == pytest.approx([280, 150, 100, 3300], abs=8)


KERNELS = r"""
#include <math.h>
#include <string.h>
double a[1 << 16], b[1 << 16], c[1 << 16];
struct record { long field[12]; } records[256];
static void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
void (*volatile product)(int, const double *, const double *, double *) = multiply;
static long fib(long n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
long work(int which, long n) {
  double total = 0;
  switch (which) {
    case 0: product(n, a, b, c); break;
    case 1:
#pragma omp simd reduction(+ : total)
      for (long i = 0; i < n; i++) total += a[i] * b[i] + 1;
      break;
    case 2:
      for (long i = 0; i < n; i++)
        if (a[i] > 1) c[i] = a[i], b[i] = a[i] * 3; else c[i] = a[i] + 1, b[i] = a[i] * a[i];
      break;
    case 3: for (long i = 1; i <= n; i++)
      total += floor(sqrt(i)) + fma(a[i], 2, 1) + __builtin_popcount(i); break;
    case 4: for (long i = 0; i < n; i++) {
      struct record r = records[i]; r.field[3]++; records[n - i] = r; } break;
    case 5: for (long i = 0; i < n; i++) memcpy(c + i, a + 2 * i, 32); break;
    case 6: return fib(n / 10);
    case 7: for (; n > 1; n = n % 2 && n > 0 ? 3 * n + 1 : n / 2) total++;
  }
  return total;
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3", "-Ofast", "-O2 -fopenmp-simd"])
def test_the_target_and_vectorisation_change_no_count(build, level):
    cases = [(which, 101) for which in range(8)]
    variants = ["-fno-tree-vectorize -ffp-contract=off", "-march=native", "-mtune=k8 -g0"]
    first, *others = [build(KERNELS, f"{level} {variant}").counts(*cases) for variant in variants]
    assert min(first) > 50
    assert others == [first, first]


@pytest.mark.parametrize("level", ["-O0", "-Og", "-O1", "-Os", "-O2 -fopenmp-simd"])
def test_counts_are_linear_in_the_work(build, level):
    program = build(KERNELS, level)
    for which in range(1, 6):
        small, middle, large = program.counts((which, 50), (which, 100), (which, 150))
        assert large - middle == middle - small >= 150
    assert [row[1] for row in program.run((1, 77), (6, 200), (7, 27))] == [77, 6765, 111]


def test_the_flop_factor_is_that_of_a_matrix_product(build):
    header = (ROOT / "src/compiler/operation_costs.hpp").read_text()
    stated = re.search(r"operations_per_flop = ([\d.]+)", header)
    assert build(KERNELS).counts((0, 256))[0] / (2 * 256 ** 3) == pytest.approx(float(stated[1]), rel=0.005)


NESTS = r"""
volatile int cell;
long work(int which, long n) {
  int rows = n / 100, columns = n / 10 % 10, depth = n % 10;
  if (which == 0)
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++) {
        for (int k = 0; k < depth; k++) cell = k;
        if (depth > 4) cell = cell * 3;
        if (cell & 1) cell = 7;
      }
  else
    for (int i = 0; i < rows; i++)
      for (int j = i; j < columns; j++) cell = j;
  return 0;
}
"""


@pytest.mark.parametrize("level", ["-O2", "-Os"])
def test_paying_before_a_loop_gives_the_same_total(build, level):
    cases = [(which, n) for which in (0, 1) for n in (0, 99, 909, 990, 111, 234, 765, 5099)]
    # GCC finds no trip counts when it may not follow induction variables.
    trip_by_trip = build(NESTS, f"{level} --param=scev-max-expr-size=0").counts(*cases)
    assert build(NESTS, level).counts(*cases) == trip_by_trip


LIBRARY = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
char from[1 << 16], to[1 << 16], *volatile text = from;
long pvm_work(long), other_work(long);
typedef float vector __attribute__((vector_size(64)));
vector lanes;
struct { char bytes[8000]; } here, there;
long work(int which, long n) {
  memset(from, 'x', sizeof from);
  text[n] = 0;
  switch (which) {
    case 0: return n + 1;
    case 1: memcpy(to, text, n); break;
    case 2: return strlen(text);
    case 3: strcpy(to, text); break;
    case 4: snprintf(to, sizeof to, "%s%ld", text, n & 1); break;
    case 5: fwrite(text, 2, n, fopen("/dev/null", "w")); break;
    case 6: return sin(n);
    case 7: return sinf(n);
    case 8: return sinl(n);
    case 9: return clock() < 0;
    case 10: return pvm_work(n);
    case 11: return other_work(n);
    case 12: return getenv(text) != 0;
    case 13: lanes *= lanes; break;
    case 14: here = there; break;
  }
  return 0;
}
"""


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -D_FORTIFY_SOURCE=2"])
def test_library_calls_are_charged_from_the_table(build, flags):
    program = build(LIBRARY, flags)
    for which, per_byte in {1: 0.25, 2: 0.125, 3: 0.25, 4: 50, 5: 0.5}.items():
        small, large = program.counts((which, 800), (which, 8800))
        assert large - small == 8000 * per_byte
    nothing, *counts = program.counts(*((which, 1) for which in (0, *range(6, 15))))
    table = [110, 50, 900, 7, 2, 2, 53, 50, 2000]
    assert [count - nothing for count in counts] == pytest.approx(table, abs=16)
    assert counts[4] == counts[5]


SORTS = r"""#include <stdlib.h>
static int keys[10000], spare[10000];
static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int (*volatile order)(const void *, const void *) = by_value;
static void merge_sort(int *a, long n) {
  long half = n / 2, i = 0, j = half, k = 0;
  if (n < 2) return;
  merge_sort(a, half), merge_sort(a + half, n - half);
  while (i < half && j < n) spare[k++] = order(a + i, a + j) <= 0 ? a[i++] : a[j++];
  while (i < half) spare[k++] = a[i++];
  for (i = 0; i < k; i++) a[i] = spare[i];
}
long work(int which, long n) {
  for (long i = 0; i < n; i++) keys[i] = i * i * 7919 % 10007;
  which ? qsort(keys, n, sizeof *keys, by_value) : merge_sort(keys, n);
  return keys[0];
}
"""


def test_qsort_costs_about_as_much_as_a_counted_sort(build):
    program = build(SORTS, "-O2")
    for n in (100, 10000):
        own, library = program.counts((0, n), (1, n))
        assert library == pytest.approx(own, rel=0.2)


ENDLESS = r"""#include <setjmp.h>
volatile int go = 1; jmp_buf again; long work(int, long); long (*volatile self)(int, long) = work;
static long tree(long n) { return n ? tree(n - 1) ^ 3 * tree(n / 2 + n / 3) : go; }
long work(int which, long n) { static void *const labels[] = {&&one, &&two};
  if (which == 5) while (go) n++;
  if (which == 6) for (;;) {}
  if (which == 7) { top: if (go) goto top; }
  if (which == 8) { if (go) goto second; first: go++; second: go--; if (go < 9) goto first; }
  if (which == 9) { one: n++; goto *labels[go]; two: n--; goto *labels[!go]; }
  if (which == 10) for (unsigned long i = 0; i < -2ul * n; i++) go = 1;
  if (which == 11) for (long i = 0; i < n << 40; i++) for (long j = 0; j < n << 40; j++) go = 1;
  if (which == 12) for (unsigned char i = 0; i <= 254 + n; i++) go = 1;
  if (which == 13) return self(which, n) + 1;
  if (which == 14) return tree(1000 * n);
  if (which == 15) { long jump(void); jump(); }
  if (which == 16) { long stay(void); stay(); }
  return n;
}
long jump(void) { setjmp(again); longjmp(again, 1); }
long stay(void) { for (;;) setjmp(again); }
"""


@pytest.mark.parametrize("level", ["-O0", "-Og", "-O2", "-O3"])
def test_every_endless_computation_reaches_a_check_on_its_own_line(build, level):
    program = build(ENDLESS, level)
    rows = program.run(*((which, 1) for which in range(5, 17)), LIMIT="20")
    assert [result for _, result, _ in rows] == [-1] * 12
    places = subprocess.run(["addr2line", "-e", program.path, *(hex(row[2]) for row in rows)],
                            capture_output=True, text=True, check=True).stdout
    assert list(map(int, re.findall(r":(\d+)", places))) == [*range(5, 14), 3, 19, 20]


EXCEPTIONS = r"""
volatile long cell;
struct Guard { ~Guard() { for (int i = 0; i < 1000; i++) cell = cell + 1; } };
[[gnu::noinline]] void fail() { Guard guard; throw 3; }
extern "C" long work(int, long n) {
  long caught = 0;
  while (n--) try { Guard guard; fail(); } catch (int value) { caught += value; }
  return caught + cell;
}
"""


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -fnon-call-exceptions"])
def test_work_during_unwinding_is_counted(build, flags):
    (count, result, _), = build(EXCEPTIONS, flags, "work.cpp").run((0, 10))
    assert result == 20030
    assert 3 <= (count - 10 * 10000) / 20000 < 6


@pytest.mark.parametrize("flags", ["-O0 -std=gnu89", "-O2 -ansi", "-O2"])
@pytest.mark.parametrize("source, status", [
    ("void main(int argc) { if (argc > 5) return; other_work(7); }", 0),
    ("main() { other_work(7); }", 0),
    ("main() { return other_work(7); }", 7),
])
def test_a_main_that_returns_nothing_ends_with_status_0(build, flags, source, status):
    assert subprocess.run([build(source, f"-w {flags}").path]).returncode == status


def test_an_object_without_functions_is_marked_as_counted(tmp_path):
    subprocess.run(["gcc", PLUGIN, "-c", "-xc", "/dev/null", "-o", tmp_path / "empty.o"], check=True)
    assert b".hopsim.counted\0" in (tmp_path / "empty.o").read_bytes()
