"""Irregular traffic through the other languages and commands."""
import functools
from collections.abc import Callable
from pathlib import Path

from irregular import CASES, COSTS, LIBRARIES, TARGET, c_program, torus
from measure import HERE, HOPSIM, Row, Verdict, Word, at_most, built, cost_of, least_cpu_s

SHUFFLE = CASES[0]
TORUS: list[Word] = [*SHUFFLE.machine.options(), *COSTS]


def in_fortran(library: str) -> list[Word]:
    return SHUFFLE.command(built(f"shuffle-{library}", [HOPSIM, "fc"], "shuffle.F90", *LIBRARIES[library]))


def on_the_library() -> list[Word]:
    lib = HOPSIM.parents[1] / "lib"
    program = built("shuffle-library", ["g++", "-std=c++20"], "shuffle.cpp", f"-I{HERE.parents[1]}/include",
                    f"-L{lib}", f"-Wl,-rpath,{lib}", "-lhopsim")
    Path("torus.yaml").write_text("{topology: torus, shape: [20, 15], ts: 1 us, tw: 1 ns/B, th: 0.1 us}")
    return [program, "torus.yaml", SHUFFLE.rounds]


def race(command: Callable[[], list[Word]]) -> Verdict:
    ratio = SHUFFLE.rate_of(command()) / SHUFFLE.smpi_rate()
    return Verdict(f"{ratio:.0f} x SMPI in C", f"{TARGET} x", ratio >= TARGET)


def against_a_run(words: list[Word], runs: int, limit: float) -> Verdict:
    """The cost of each of the command's `runs`."""
    job: list[Word] = [*TORUS, "-n", SHUFFLE.tasks, c_program("MPI"), "hotspot", 200]
    plain, other = least_cpu_s([HOPSIM, "run", *job], [HOPSIM, *words, *job], runs=3)
    return at_most(other / runs / plain, limit, "x a run", f" ({other:.2f} against {plain:.2f} s)")


def comparison() -> Verdict:
    cost = cost_of(HOPSIM, "compare", "oab", "aab", "aas", "allreduce", *torus(20, 15, "store-and-forward").options(),
                   *COSTS, "--size", 3000)
    return at_most(cost.wall_s, 10, "s")


ROWS = [Row(f"interface: {library} in Fortran", functools.partial(race, functools.partial(in_fortran, library)))
        for library in LIBRARIES]
ROWS += [Row("interface: the C++ library", lambda: race(on_the_library)),
         Row("interface: sweep", lambda: against_a_run(["sweep", "--seed", "1..8"], 8, 1.5)),
         Row("interface: report", lambda: against_a_run(["run", "--report", "hotspot.html"], 1, 3)),
         Row("interface: check", lambda: against_a_run(["check", "--schedules", 4], 4, 10)),
         Row("interface: compare", comparison)]
