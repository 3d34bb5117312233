"""Tasks that compute side by side on helper threads: nothing but the real time may tell."""
import platform
import subprocess

import pytest
from conftest import SANITIZED

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="helper threads need x86-64")

# Four workers run the test's code. churn() is charged before it starts, and wander() as it goes.
PROGRAM = r"""#include <errno.h>
#include <fenv.h>
#include <hopsim.h>
#include <math.h>
#include <pvm3.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
typedef unsigned long word;
enum { LONG = 4000000 };
static inline word step(word x) { return (x ^ x >> 29) * 6364136223846793005 + 1; }
static __attribute__((noipa)) word churn(word x, long n) { while (n-- > 0) x = step(x); return x; }
static __attribute__((noipa)) word wander(word x, long n) { while (n > 0) x = step(x), n -= x >> 63; return x; }
BEFORE
static int work(int me) {
WORK
  return 0;
}
static int real_threads(void) {
  char line[200];
  int count = 0;
  for (FILE *status = fopen("/proc/self/status", "r"); fgets(line, 200, status);) sscanf(line, "Threads: %d", &count);
  return count;
}
int main(int argc, char **argv) {
  int tids[4];
  if (pvm_parent() > 0) return work(atoi(argv[1]));
  for (int i = 0; i < 4; i++) pvm_spawn(argv[0], (char *[]){(char[]){'0' + i, 0}, 0}, 0, "", 1, tids + i);
  LEAD
  sleep(1000);
  fprintf(fopen("threads", "w"), "%d", real_threads());
  return 0;
}
"""


def outputs(hopsim, threads, *arguments, status=0):
    hopsim.environment["HOPSIM_THREADS"] = str(threads)
    done = hopsim("run", "--json", "result.json", "--trace", "trace.json", *arguments, status=status)
    return done.stdout, done.stderr, *((hopsim.folder / name).read_text() for name in ("result.json", "trace.json"))


def same_on_any_threads(hopsim, *arguments, status=0):
    alone = outputs(hopsim, 1, *arguments, status=status)
    for threads in (4, 2):
        assert outputs(hopsim, threads, *arguments, status=status) == alone
    return alone[0] + alone[1]


def source(hopsim, work, before="", lead="", name="p.c"):
    return hopsim.write(name, PROGRAM.replace("BEFORE", before).replace("WORK", work).replace("LEAD", lead))


def assert_helped(hopsim, helped=True):
    if not SANITIZED:
        assert (hopsim.folder / "threads").read_text().strip() == ("2" if helped else "1")


def compare(hopsim, work, *options, helped=True, status=0, **parts):
    """What the program prints. Unless `helped` is None, also checks whether a helper thread was started."""
    text = same_on_any_threads(hopsim, "--hosts", 8, "--set", "speed=10Mflop/s", *options,
                               source(hopsim, work, **parts), status=status)
    if helped is not None:
        assert_helped(hopsim, helped)
    return text


@pytest.mark.parametrize("arguments", [
    ("matmul", 512), ("--hosts", 4, "matmul", 301), ("pi",), ("--hosts", 2, "mpi-pi"), ("-n", 40, "mpi-pi", 40000000),
    ("--hosts", 4, "primes"), ("--hosts", 4, "stencil")], ids=str)
def test_models_give_the_same_results(hopsim, arguments):
    assert "predicted time" in same_on_any_threads(hopsim, *arguments)


def test_stretches_of_unequal_length(hopsim):
    work = 'for (int i = 0; i < 4; i++) printf("%lx\\n", wander(churn(me, LONG << (me + i) % 3), LONG >> i));'
    assert len(compare(hopsim, work, "-q").split()) == 16


def test_no_thread_is_started_for_short_turns(hopsim):
    compare(hopsim, "for (int i = 0; i < 300; i++) churn(me, 20000), pvm_nrecv(-1, 1);", helped=False)


@pytest.mark.parametrize("size", [4, 100000], ids=["swapped", "own image"])
def test_globals_stay_private(hopsim, size):
    work = """for (long i = 0; i < LONG; i++) cells[i & 3] += me;
        word x = churn(me, LONG * (me + 1));
        memset(cells + 1, x * 0, argument), add(cells, me);
        printf("%ld\\n", cells[0] + cells[1]);"""
    before = f"""long cells[{size}], argument = 8;
        __attribute__((noipa)) void add(long *to, int me) {{ for (long i = 0; i < LONG; i++) to[i & 1] += me; }}"""
    assert compare(hopsim, work, "-q", before=before).split() == [str(5000000 * me) for me in range(4)]


def test_library_calls_keep_their_order(hopsim):
    work = """void *(*volatile allocate)(size_t) = malloc;
        static char *first;
        for (int i = 0; i < 3; i++) {
          churn(me, LONG + 100000 * (3 - me));
          char *block = i % 2 ? malloc(5000) : allocate(5000);
          if (!i) first = block;
          printf("%ld %d\\n", block - first, rand());
        }"""
    assert len(compare(hopsim, work, "-q").splitlines()) == 12


def test_addresses_do_not_depend_on_threads(hopsim):
    program = source(hopsim, 'churn(me, LONG); printf("%p %p %p\\n", &me, malloc(1 << 20), work);')
    hopsim("cc", "-O2", program, "-o", "p")
    command = ["setarch", "-R", hopsim.executable, "run", "-q", "./p"]
    runs = [subprocess.run(command, cwd=hopsim.folder, env={**hopsim.environment, "HOPSIM_THREADS": threads},
                           capture_output=True, text=True) for threads in "13"]
    if "personality" in runs[0].stderr:
        pytest.skip("addresses are random here")
    assert runs[0].stdout == runs[1].stdout and runs[0].stdout.count("0x") == 12


def test_errno_streams_and_rounding_follow_the_task(hopsim):
    work = """FILE *usual = stdout;
        stdout = me % 2 ? stderr : stdout, fesetround(me % 2 ? FE_UPWARD : FE_DOWNWARD), errno = 0;
        double sum = 0;
        for (long i = 1; i < LONG; i++) sum += sqrt(me == 2 && i == LONG / 2 ? -1.0 : i);
        int seen = errno;
        churn(me, LONG), errno = 100 + me, churn(me, LONG);
        int was_changed = stdout != usual;
        stdout = usual, churn(me, LONG);
        printf("%d %d %d %a\\n", seen, errno, was_changed, sum);"""
    lines = sorted((line.split() for line in compare(hopsim, work, "-q").splitlines()), key=lambda words: words[1])
    assert [words[:3] for words in lines] == [["0", "100", "0"], ["0", "101", "1"], ["33", "102", "0"],
                                              ["0", "103", "1"]]
    assert lines[0][3] != lines[1][3] == lines[3][3]


def test_flags_of_the_x87_follow_the_task(hopsim):
    work = """volatile long double zero = 0, result = churn(me, LONG);
        if (me == 1) result /= zero;
        churn(me, LONG), wander(me, LONG);
        printf("%d:%d\\n", me, fetestexcept(FE_DIVBYZERO) != 0);"""
    assert sorted(compare(hopsim, work, "-q").split()) == ["0:0", "1:1", "2:0", "3:0"]


def test_a_trap_of_the_x87_keeps_its_line(hopsim):
    work = """if (me == 2) feenableexcept(FE_DIVBYZERO);
        volatile long double zero = 0, result = churn(me, 2 * LONG) / zero;"""
    assert "SIGFPE (Floating point exception) at p.c:19" in compare(hopsim, work, status=None)


@pytest.mark.parametrize("before, work", [
    ("__thread long own;", "own = me, churn(me, LONG); return own - me;"),
    ("", "int *volatile error = &errno; churn(me, LONG); *error = 0;"),
    ("int order(const void *a, const void *b) { return churn(1, LONG) & 1; }", "qsort((int[]){1, 2}, 2, 4, order);"),
    ("void last(void) { churn(1, LONG); }", "atexit(last);")], ids=["thread-local", "errno", "callback", "atexit"])
def test_what_cannot_be_shown_safe_stays_on_one_thread(hopsim, before, work):
    compare(hopsim, work, before=before, helped=False)


def test_a_handler_sees_the_variables_of_its_instant(hopsim):
    before = 'volatile long *count; void show(int number) { printf("%ld\\n", *count); }'
    work = """volatile long own = 0;
        if (count = &own, me % 2) signal(SIGUSR1, show);
        while (own < 20 * LONG) own++;"""
    text = compare(hopsim, work, "-q", before=before, lead="sleep(3), pvm_sendsig(tids[3], SIGUSR1);")
    assert 0 < int(text) < 80000000


def test_a_task_is_stopped_and_continued(hopsim):
    lead = "sleep(1), pvm_sendsig(tids[2], SIGSTOP), sleep(50), pvm_sendsig(tids[2], SIGCONT);"
    text = compare(hopsim, 'wander(me, 3 * LONG); printf("%d %d\\n", me, hopsim_now() > 50);', "-q", lead=lead)
    assert sorted(text.splitlines()) == ["0 0", "1 0", "2 1", "3 0"]


ENDLESS = 'me == 0 ? wander(me, 5 * LONG) : me == 1 ? churn(me, 1L << 46) : wander(me, 1L << 60); puts("done");'


def test_endless_computation_is_killed_on_time(hopsim):
    lead = "sleep(15); for (int i = 1; i < 4; i++) pvm_kill(tids[i]);"
    assert compare(hopsim, ENDLESS, "-q", lead=lead) == "done\n"


def test_a_host_fails_in_the_middle_of_a_stretch(hopsim):
    work = 'wander(me, 3 * LONG); printf("%d\\n", me);'
    assert len(compare(hopsim, work, "--set", "failures=[{host: node2, at: 2 s}]", "-q").split()) == 3


def test_a_stopped_run_shows_where_tasks_stand_in_simulated_time(hopsim):
    work = "churn(me, me == 0 ? LONG : 3 * LONG);\nwander(me, 9 * LONG);"
    assert "p.c:15" in compare(hopsim, work, "--until", "1s", status=None, helped=None)


@pytest.mark.parametrize("crash, cause", [
    ("*(volatile int *)(x & 8) = 1", "SIGSEGV"), ("return x / churn(0, 0)", "SIGFPE"), ("__builtin_trap()", "SIGILL"),
    ("abort()", "SIGABRT"), ("return dive(&x)", "stack overflow")])
def test_a_crash_is_reported_at_its_instant(hopsim, crash, cause):
    before = "__attribute__((noipa)) word dive(word *up) { word own[2000]; own[0] = *up; return dive(own) + own[0]; }"
    work = f'word x = churn(me, me ? 3 * LONG + me : 2 * LONG); if (me) {crash};\nputs("alive");'
    text = compare(hopsim, work, before=before, status=None)
    assert cause in text and text.count("alive") == 1


def test_the_time_out_ends_a_shift(hopsim):
    hopsim.environment["HOPSIM_THREADS"] = "3"
    done = hopsim("run", "--timeout", 0.3, source(hopsim, "churn(me, 1L << 36);"), status=None)
    assert done.returncode > 0 and "p.c:14" in done.stdout + done.stderr


def test_stacks_come_to_be_shared_while_tasks_compute(hopsim):
    lead = 'usleep(100000), pvm_spawn(argv[0], (char *[]){"9", 0}, PvmTaskHost, "node0", 9000, 0);'
    work = 'if (me == 9) return sleep(1); printf("%lx\\n", wander(me, 5 * LONG));'
    assert len(compare(hopsim, work, "-q", lead=lead).split()) == 4


def test_cxx_counts_do_not_notice_threads(hopsim):
    hopsim.write("p.cpp", """#include <mpi.h>
        #include <iostream>
        #include <memory>
        #include <vector>
        struct Slow {
          volatile double x = 0;
          ~Slow() {
            for (int i = 0; i < 4000000; i++) x = x + 1;
            if (std::uncaught_exceptions() != 1) std::abort();
          }
        };
        int main() {
          MPI_Init(0, 0);
          for (int round = 0; round < 3; round++) try {
            Slow slow;
            std::vector<std::shared_ptr<int>> copies(1000, std::make_shared<int>(round));
            throw round;
          } catch (int thrown) { std::cout << thrown << std::endl; }
          MPI_Finalize();
        }""")
    assert sorted(same_on_any_threads(hopsim, "-q", "-n", 3, "p.cpp").split()) == list("000111222")


def test_buffers_that_are_misused_in_flight(hopsim):
    hopsim.write("p.c", r"""#include <mpi.h>
        #include <stdio.h>
        #include <stdlib.h>
        enum { N = 100000 };
        int main(void) {
          int me, *data = calloc(N, 4);
          MPI_Request request;
          MPI_Init(0, 0), MPI_Comm_rank(MPI_COMM_WORLD, &me);
          if (me % 2) MPI_Irecv(data, N, MPI_INT, me - 1, 0, MPI_COMM_WORLD, &request);
          else MPI_Isend(data, N, MPI_INT, me + 1, 0, MPI_COMM_WORLD, &request);
          for (long i = 0; i < 4000000L << me % 3; i++) ((volatile int *)data)[i % 2] += me + 1;
          MPI_Wait(&request, MPI_STATUS_IGNORE);
          printf("%d\n", data[0]);
          MPI_Finalize();
        }""")
    assert len(same_on_any_threads(hopsim, "-q", "-n", 6, "p.c").split()) == 6


def test_fortran(hopsim):
    hopsim.write("p.f90", """program p
        use mpi
        real(8) :: a(20000)
        call mpi_init(ierr); call mpi_comm_rank(mpi_comm_world, me, ierr)
        do k = 1, 100
          a = a + sin(me + k + [(i * 1d-3, i = 1, 20000)])
        end do
        print *, me, sum(a)
        call mpi_finalize(ierr)
        if (me == 0) call system('ls /proc/$PPID/task | wc -l > threads')
        end""")
    assert len(same_on_any_threads(hopsim, "-q", "-n", 3, "p.f90").splitlines()) == 3
    assert_helped(hopsim)


@pytest.mark.parametrize("options", ["-O0", "-O3", "-Os -masm=intel"])
def test_counted_code_never_holds_the_address_of_its_thread(hopsim, options):
    hopsim("cc", *options.split(), "-c", hopsim.root / "models/matmul.c", "-o", "p.o")
    code = subprocess.check_output(["objdump", "-d", hopsim.folder / "p.o"], text=True)
    assert "%fs:(" in code and "%gs:(%rsp)" in code and "%fs:0x0," not in code


@pytest.mark.parametrize("value", ["0", "-1", "two", "2x", "1025"])
def test_a_bad_number_of_threads_is_refused(hopsim, value):
    hopsim.environment["HOPSIM_THREADS"] = value
    assert "HOPSIM_THREADS" in hopsim("run", "hello", status=2).stderr
