"""MPI's collectives beside SMPI's, and what must not slow MPI down."""
import functools
from pathlib import Path

import smpi
from measure import HOPSIM, Cost, Row, Verdict, Word, at_most, built, cost_of, median_cost

RANKS = 1024
ROUNDS = {"allreduce": (300, 100), "bcast": (3000, 100), "alltoall": (40, 4)}  # hopsim's and SMPI's


def program(static_mb: int = 0) -> Path:
    return built(f"calls-{static_mb}", [HOPSIM, "cc"], "mpi_calls.c", f"-DSTATIC_MB={static_mb}")


def command(ranks: int, job: str, rounds: int, static_mb: int = 0) -> list[Word]:
    return [HOPSIM, "run", "--hosts", ranks, "--set", "ts=1us", "--set", "tw=1ns/B", "--set", "th=0.1us",
            program(static_mb), job, rounds]


def cost(ranks: int, job: str, rounds: int, static_mb: int = 0) -> Cost:
    return median_cost(*command(ranks, job, rounds, static_mb))


def race(collective: str) -> Verdict:
    rounds, smpi_rounds = ROUNDS[collective]
    ours = rounds / cost(RANKS, collective, rounds).cpu_s
    rival = built("calls-smpi", ["smpicc"], "mpi_calls.c")
    theirs = smpi_rounds / smpi.cpu_seconds("hypercube", RANKS, rival, collective, smpi_rounds)
    return Verdict(f"{ours / theirs:.0f} x SMPI ({ours:.0f} against {theirs:.2f} calls/s)", "30 x",
                   ours >= 30 * theirs)


def large_static_array() -> Verdict:
    plain, large = (cost(16, "ring", 300_000, static_mb).cpu_s for static_mb in (0, 64))
    return at_most(large / plain, 1.2, "x without", f" ({large:.2f} against {plain:.2f} s)")


def long_queues() -> Verdict:
    return at_most(cost(2, "queues", 100_000).cpu_s, 1, "s")


def many_ranks() -> Verdict:
    spent = cost(65536, "split", 1)
    return at_most(spent.memory_mb, 1000, "MB", f" ({spent.cpu_s:.2f} s)")


def million_ranks() -> Verdict:
    """The smaller run has 9.4 times fewer messages: an eighth of the ranks, and 17 steps for 20."""
    small, large = (cost_of(*command(1 << bits, "allreduce", 1), page_tables=True) for bits in (17, 20))
    growth = large.cpu_s / small.cpu_s / (8 * 20 / 17)
    return Verdict(f"{large.wall_s:.1f} s, {large.memory_mb / 1000:.2f} GB with page tables; a message takes "
                   f"{growth:.2f} x and a rank {large.memory_mb / small.memory_mb / 8:.2f} x as on 131,072",
                   "60 s, 8 GB, 1.5 x", large.wall_s < 60 and large.memory_mb < 8000 and growth < 1.5)


ROWS = [Row(f"MPI {name}, 8 B, hypercube {RANKS}", functools.partial(race, name)) for name in ROUNDS]
ROWS += [Row("MPI switch, 64 MB static array", large_static_array),
         Row("MPI matching, 100,000 queued", long_queues), Row("MPI split, 65,536 ranks", many_ranks),
         Row("MPI all-reduce, a million ranks", million_ranks)]
