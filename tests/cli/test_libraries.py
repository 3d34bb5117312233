"""Shared libraries and OpenMP."""
import subprocess

import pytest

COUNTER = r"""
    #include <stdio.h>
    #include <stdlib.h>
    static char room[SIZE];
    int base = 40;
    __attribute__((visibility("hidden"))) int own(void) { return ++room[SIZE - 1]; }
    __attribute__((constructor)) static void begin(void) { base += 1; }
    __attribute__((destructor)) static void end(void) { puts("library ends"); }
    int next(void) { return base + own(); }"""
USER = r"""
    #include <stdio.h>
    #include <unistd.h>
    extern int base;
    int next(void);
    int own(void) { return -1; }
    __attribute__((constructor)) static void begin(void) { printf("base %d\n", base); }
    __attribute__((destructor)) static void end(void) { puts("program ends"); }
    int main(void) { for (int i = 0; i < 2; ++i, usleep(9)) printf("%d\n", next()); }"""
EXPECTED = ["base 41", "42", "43", "program ends", "library ends"]


def plain(hopsim, *command):
    subprocess.run(command, cwd=hopsim.folder, check=True)


def build_library(hopsim, size=1):
    hopsim("cc", "-shared", f"-DSIZE={size}", hopsim.write("counter.c", COUNTER), "-o", "libcounter.so")


@pytest.mark.parametrize("size", [1, 64 << 20])
def test_each_task_has_its_own_library(hopsim, size):
    build_library(hopsim, size)
    plain(hopsim, "strip", "libcounter.so")
    hopsim("cc", hopsim.write("user.c", USER), "-L.", "-lcounter")
    assert hopsim("run", "a.out").stdout.splitlines() == EXPECTED
    done = hopsim.run("-n", 3, "a.out")
    assert sorted(done.stdout.splitlines()) == sorted(EXPECTED * 3) and done.result["compute"] == "counted"


def test_libraries_of_libraries_in_other_languages(hopsim):
    hopsim.write("inner.f90", "subroutine inner(n)\n print '(a,i0)', 'inner ', n\nend")
    hopsim.write("outer.cpp", r"""
        #include <iostream>
        extern "C" void inner_(int *);
        static struct Early { int n = 1; Early() { inner_(&n); } } early;
        extern "C" void outer() {
          try { throw ++early.n; } catch (int n) { std::cout << "outer " << n << '\n'; }
        }""")
    hopsim("fc", "-shared", "inner.f90", "-o", "libinner.so")
    hopsim("c++", "-shared", "-Wl,--no-undefined", "outer.cpp", "libinner.so", "-o", "libouter.so")
    hopsim("cc", hopsim.write("a.c", "void outer(void); int main(void) { outer(); }"), "libouter.so")
    assert hopsim("run", "-n", 2, "a.out").stdout.split("\n").count("outer 2") == 2
    assert hopsim("run", "a.out").stdout == "inner 1\nouter 2\n"


def test_a_program_whose_library_has_changed_is_refused(hopsim):
    build_library(hopsim)
    hopsim("cc", hopsim.write("user.c", USER), "libcounter.so")
    build_library(hopsim)
    hopsim("run", "a.out")
    build_library(hopsim, size=2)
    assert "libcounter.so, which has changed since" in hopsim("run", "a.out", status=2).stderr


def test_a_library_with_code_from_another_compiler_is_measured(hopsim):
    plain(hopsim, "gcc", "-c", "-fPIC", "-DSIZE=1", hopsim.write("counter.c", COUNTER))
    hopsim.write("more.c", "int more(void) { return 1; }")
    hopsim("cc", "-shared", "counter.o", "more.c", "-o", "libcounter.so")
    hopsim("cc", hopsim.write("user.c", USER), "libcounter.so")
    assert hopsim.run("a.out").result["uncounted"] == "libcounter.so"


@pytest.mark.not_sanitized("libgomp leaks a block when it is unloaded")
def test_a_library_from_another_compiler_gets_one_thread(hopsim):
    hopsim.write("n.c", "int n; int threads(void) {\n#pragma omp parallel reduction(+ : n)\n++n; return n; }")
    plain(hopsim, "gcc", "-shared", "-fPIC", "-fopenmp", "n.c", "-o", "libthreads.so")
    hopsim.write("a.c", 'char *getenv(); main() { printf("%d %s", threads(), getenv("OMP_NUM_THREADS")); }')
    hopsim("cc", "a.c", "./libthreads.so")
    hopsim.environment["OMP_NUM_THREADS"] = "4"
    assert hopsim("run", "a.out").stdout == "1 4"


def test_dlopen_of_new_code_is_refused(hopsim):
    build_library(hopsim)
    source = hopsim.write("a.c", r"""
        #include <dlfcn.h>
        int main(int argc, char **argv) { printf("%d\n", dlopen(argv[1], RTLD_NOW) != 0); }""")
    assert [hopsim("run", source, name).stdout for name in ("libm.so.6", "./missing.so")] == ["1\n", "0\n"]
    assert "calls dlopen" in hopsim("run", source, "./libcounter.so", status=2).stderr


OPENMP = {"a.cpp": r"""
    #include <omp.h>
    #include <unistd.h>
    #include <cstdio>
    #include <string>
    int own = 5;
    #pragma omp threadprivate(own)
    int main(int argc, char **) {
      long sum = 0, kept = 1;
      std::string text = "x";
      omp_lock_t lock;
      omp_init_lock(&lock);
      #pragma omp parallel for schedule(dynamic, 3) firstprivate(kept)
      for (int i = 0; i < 10; ++i) {
        usleep(1), kept += i;
        #pragma omp critical
        sum += i + omp_get_level();
      }
      #pragma omp parallel copyin(own)
      {
        #pragma omp for schedule(runtime) reduction(+ : sum) ordered
        for (int i = 9; i > argc; i -= 2) sum += i;
        #pragma omp for schedule(guided) reduction(+ : sum)
        for (unsigned long i = argc; i < 7ul * argc; ++i) sum += i;
        #pragma omp for schedule(dynamic)
        for (int i = 5; i < argc; ++i) puts("never");
        #pragma omp sections
        {
          #pragma omp parallel sections
          { puts("first");
            #pragma omp section
            usleep(1), puts("second"); }
          #pragma omp section
          printf("third %d of %d\n", omp_get_thread_num(), omp_get_num_threads());
        }
        #pragma omp single
        {
          #pragma omp task firstprivate(text)
          puts((text += "y").c_str());
          #pragma omp taskwait
          #pragma omp taskloop shared(sum)
          for (int i = 0; i < 4; ++i) sum += ++own;
        }
      }
      int first = omp_test_lock(&lock), second = omp_test_lock(&lock);
      printf("%ld %ld %s %d %d\n", sum, kept, text.c_str(), first, second);
    }""", "a.f90": """
    use omp_lib
    integer a(9)
    !$omp parallel do schedule(dynamic)
    do i = 1, 9
      a(i) = i + omp_get_num_threads()
    end do
    !$omp parallel workshare
    n = sum(a)
    !$omp end parallel workshare
    print *, n, omp_in_parallel()
    end"""}


@pytest.mark.parametrize("name, gcc, ours", [("a.cpp", "g++", "c++"), ("a.f90", "gfortran", "fc")])
def test_openmp_runs_as_with_one_thread(hopsim, name, gcc, ours):
    plain(hopsim, gcc, "-fopenmp", hopsim.write(name, OPENMP[name]))
    expected = subprocess.check_output("./a.out", cwd=hopsim.folder, env={"OMP_THREAD_LIMIT": "1"}, text=True)
    hopsim(ours, "-O2", "-fopenmp", name)
    done = hopsim.run("-n", 3, "a.out")
    assert sorted(done.stdout.splitlines()) == sorted(expected.splitlines() * 3)
    assert done.result["compute"] == "counted" and done.result["openmp"] and "one thread" in done.stderr
