"""Runs in which messages pile up, each also at ten times the size."""
from collections.abc import Callable
from pathlib import Path

from irregular import COSTS, c_program
from measure import HOPSIM, Row, Verdict, Word, built, median_cost

LIMIT = 15


def growth(name: str, size: int, command: Callable[[int], list[Word]]) -> Row:
    def run() -> Verdict:
        small, large = (median_cost(HOPSIM, *command(each)) for each in (size, 10 * size))
        time, memory = large.cpu_s / small.cpu_s, large.memory_mb / small.memory_mb
        return Verdict(f"{time:.1f} x time, {memory:.1f} x memory ({large.cpu_s:.2f} s, {large.memory_mb:.0f} MB)",
                       f"under {LIMIT} x each", max(time, memory) < LIMIT)
    return Row(f"growth {name}", run)


def piles() -> Path:
    return built("piles", [HOPSIM, "cc"], "piles.c")


def irregular(job: str, rounds: int) -> list[Word]:
    return ["run", "-p", "torus", "--hosts", 300, *COSTS, c_program("MPI"), job, rounds]


def notices(tasks: int, *options: Word) -> list[Word]:
    return ["run", "--hosts", 64, *COSTS, "--set", "pvm.send=background", *options, "-n", tasks, piles(), "notices",
            tasks]


ROWS = [
    growth("of a flood of one rank", 100, lambda rounds: irregular("flood", rounds)),
    growth("of notices, free control", 10_000, lambda tasks: notices(tasks, "--set", "pvm.control=free")),
    growth("of check, a full mailbox", 20_000,
           lambda count: ["check", "--schedules", 1, "-n", 3, piles(), "late", count]),
    growth("of check, a tag for each job", 10_000,
           lambda count: ["check", "--schedules", 1, "-n", 2, piles(), "tags", count]),
]
