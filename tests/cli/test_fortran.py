"""Fortran programs as tasks. `call turn` lets the other tasks run."""
import subprocess

import pytest

TURN = "subroutine turn\n call sleep(1)\nend\n"


def program(hopsim, body, before="", name="task.f90"):
    return hopsim.write(name, f"{before}\n{TURN}program task\n{body}\nend\n")


LIKE_PROCESSES = {
    "variables": ("""
        module state
          integer :: in_module = 7
          real :: large(1000000)
        end module
        subroutine count
          use state
          integer, save :: calls = 0
          common /shared/ in_common
          calls = calls + 1; in_common = in_common + 2; in_module = in_module + 3; large(999) = large(999) + 4
          print *, calls, in_common, in_module, large(999)
        end""", "call count; call turn; call count"),
    "half_lines": ("", """
        write(*, '(a)', advance='no') 'half '; call turn
        write(6, '(a)', advance='no') 'a '; call turn
        print '(a)', 'line'"""),
    "in_a_statement": ("integer function slow(n)\n call turn; slow = n\nend", """
        integer slow
        character(20) text
        write(text, '(3i3)') slow(1), slow(2), slow(3)
        print *, slow(4), trim(text), slow(5)"""),
    "units": ("", """
        integer values(3)
        open(10, status='scratch'); open(newunit=n, status='scratch', form='unformatted', asynchronous='yes')
        write(10, *) getpid(); write(n, asynchronous='yes') 1, 2, 3; call turn
        wait(n); rewind(10); rewind(n); read(10, *) i; call turn; read(n) values
        print *, i == getpid(), values, n"""),
    "random_numbers": ("", """
        integer, allocatable :: seed(:)
        call random_seed(size=n); seed = [(i, i = 1, n)]; call random_seed(put=seed)
        do i = 1, 3
          call turn; call random_number(x); print *, x, irand()
        end do"""),
    "arithmetic": ("", """
        use ieee_arithmetic
        real, volatile :: one = 1
        real(16), volatile :: wide = 2
        print *, one / 3; call turn
        call ieee_set_rounding_mode(ieee_down); call turn
        print *, one / 3, sqrt(wide)"""),
    "named_output": ("", """
        open(7, file='/dev/stdout'); write(7, '(a)', advance='no') 'a '; call turn
        write(7, '(a)') 'line'"""),
    "internal_procedure": ("subroutine apply(f)\n call turn; print *, f(2.0)\nend\n" + """
        subroutine solve(a)
          call apply(scaled)
        contains
          real function scaled(x)
            scaled = a * x
          end function
        end""", "call solve(3.0)"),
    "stop": ("", "print *, 'before'; call turn; stop; print *, 'after'"),
}


@pytest.mark.parametrize("name", LIKE_PROCESSES)
def test_three_tasks_print_what_three_processes_would(hopsim, name):
    before, body = LIKE_PROCESSES[name]
    source = program(hopsim, body, before)
    hopsim.write("real/task.f90", (hopsim.folder / source).read_text().replace("call sleep(1)", ""))
    subprocess.run(["gfortran", "task.f90"], cwd=hopsim.folder / "real", check=True)
    expected = subprocess.check_output("./a.out", cwd=hopsim.folder / "real", text=True).splitlines()
    assert sorted(hopsim("run", "-n", 3, source).stdout.splitlines()) == sorted(expected * 3)
    assert not list(hopsim.folder.glob("*.mod"))


def test_one_unit_number_is_a_different_file_in_each_of_many_tasks(hopsim):
    hopsim("run", "--hosts", 256, "-n", 256, program(hopsim, """
        character(16) host
        call hostnm(host); open(10, file=host); call turn; write(10, '(a)') trim(host)"""))
    assert all((hopsim.folder / f"node{i}").read_text() == f"node{i}\n" for i in range(256))


def test_surroundings(hopsim):
    hopsim.environment["WORD"] = "set"
    done = hopsim("run", "-n", 2, "--stdout", "out", program(hopsim, """
        character(9) argument, word, date
        integer(8) ticks, rate
        call get_command_argument(1, argument); call get_environment_variable('WORD', word)
        n = 0; read(*, *, iostat=i) n
        call sleep(3600); call system_clock(ticks, rate); call cpu_time(t); call date_and_time(date)
        print '(3a,3(i0,1x))', argument, word, date, n, ticks / rate, int(t)
        write(0, '(a)') 'to errors'"""), "given", stdin="42\n")
    assert sorted(line.split() for line in (hopsim.folder / "out").read_text().splitlines()) == [
        ["given", "set", "20000101", n, "3600", "0"] for n in ("0", "42")]
    assert done.stderr.count("to errors\n") == 2


def test_unseeded_random_numbers_differ_by_task_and_repeat(hopsim):
    source = program(hopsim, "call random_number(x); print *, x")
    first, again = (hopsim("run", "-n", 2, source).stdout for _ in range(2))
    assert first == again and len(set(first.split())) == 2


@pytest.mark.parametrize("ending, message", [
    ("stop 3", "STOP 3"), ("error stop 'no good'", "ERROR STOP no good"), ("call abort", "SIGABRT"),
    ("open(9, file='none', status='old')", "Fortran runtime error: Cannot open file 'none'")])
def test_a_bad_ending_fails_only_its_own_task(hopsim, ending, message):
    body = f"read(*, *, iostat=i) n\nif (i == 0) {ending}\ncall turn; print '(a)', 'alive'"
    done = hopsim("run", "-n", 2, program(hopsim, body), stdin="1\n", status=1)
    assert message in done.stderr and "Backtrace" not in done.stderr
    assert done.stdout == "alive\n" or ending == "call abort"


def test_fixed_form_is_rebuilt_when_an_included_file_changes(hopsim):
    hopsim.write("old.f", "C     a comment /* of old\n      INCLUDE 'n.inc'\n"
                          "      PRINT '(I1)',\n     & N\n      END\n")
    for n in "1", "2":
        hopsim.write("n.inc", f"      PARAMETER (N = {n})\n")
        assert hopsim("run", "old.f").stdout == n + "\n"


def test_an_old_module_file_beside_the_source_is_not_used(hopsim):
    def source(n):
        return program(hopsim, "use m\nprint '(i0)', n", f"module m\nparameter (n = {n})\nend", "a.F90")

    hopsim("fc", "-c", source(1))
    assert hopsim("run", source(2)).stdout == "2\n"


@pytest.mark.parametrize("linker", [["fc", "-lstdc++"], ["c++", "-lgfortran"]])
def test_mixed_languages(hopsim, linker):
    hopsim.write("part.cpp", '#include <iostream>\nextern "C" void part_() { std::cout << "two\\n"; }')
    hopsim("c++", "-c", "part.cpp")
    hopsim("fc", "-c", program(hopsim, "print '(a)', 'one'; call part; print '(a)', 'three'"))
    hopsim(linker[0], "task.o", "part.o", linker[1])
    done = hopsim.run("a.out")
    assert (done.stdout, done.result["compute"]) == ("one\ntwo\nthree\n", "counted")


@pytest.mark.parametrize("statement, operations", [
    ("c = matmul(a, b)", 8 * 200**3), ("c = cshift(a, 1)", 4 * 200**2), ("c(1, :) = sum(a, n)", 4 * 200**2),
    ("c = reshape(a, [200, 200], order=[2, 1])", 4 * 200**2), ("call random_number(c)", 80 * 200**2),
    ("c(:, 1) = pack(a, a > 1, b(:, 1))", 4 * 200**2),
    ("write(9, *) a", 1000 * 200**2), ("write(9) a", 200**2)])
def test_the_library_is_charged_by_the_size_of_its_arrays(hopsim, statement, operations):
    def count(code):
        source = program(hopsim, f"common a(200, 200), b(200, 200), c(200, 200), n\nn = 1; call turn\n{code}")
        return (hopsim.run("--set", "speed=1Mop/s", source).result["time_s"] - 1) * 1e6

    assert operations <= count(statement) <= 4 * operations


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_variables_of_the_main_program_begin_as_zeros(hopsim, level):
    names = ", ".join(f"n{i}" for i in range(60))
    hopsim.write("unset.f90", "".join(f"integer n{i}\n" for i in range(60)) + f"print *, {names}\nend\n")
    hopsim("fc", level, "-ffree-line-length-none", "unset.f90")
    assert hopsim.run("-n", 2, "./a.out").stdout.split() == ["0"] * 120
