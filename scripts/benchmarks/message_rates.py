"""Simulated messages per CPU second on the patterns of patterns.c, as a multiple of SMPI's."""
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import smpi
from measure import HOPSIM, Row, Verdict, Word, built, median_cost


@dataclass(frozen=True)
class Pattern:
    name: str
    size: int
    topology: str
    hosts: int
    rounds: int
    smpi_rounds: int  # fewer, but enough that its start-up counts for little
    target: int

    def messages(self, rounds: int) -> int:
        per_host = {"butterfly": self.hosts.bit_length() - 1, "alltoall": self.hosts - 1, "halo": 4}
        return rounds * (2 * (self.hosts - 1) if self.name == "farm" else self.hosts * per_host[self.name])

    def command(self, program: Path, rounds: int, switching: str = "wormhole") -> list[Word]:
        return [HOPSIM, "run", "--set", f"topology={self.topology}", "--hosts", self.hosts, "-n", self.hosts,
                "--set", "ts=1us", "--set", "tw=1ns/B", "--set", "th=0.1us",
                "--set", f"switching={switching}", program, self.name, rounds, self.size]

    def smpi_rate(self) -> float:
        program = built("patterns-smpi", ["smpicc"], "patterns.c")
        seconds = smpi.cpu_seconds(self.topology, self.hosts, program, self.name, self.smpi_rounds, self.size)
        return self.messages(self.smpi_rounds) / seconds


PATTERNS = [
    Pattern("butterfly", 8, "hypercube", 64, 20000, 2000, 35),
    Pattern("butterfly", 8, "hypercube", 1024, 400, 40, 85),
    Pattern("butterfly", 8, "hypercube", 16384, 20, 2, 420),
    Pattern("alltoall", 8, "hypercube", 256, 80, 8, 60),
    Pattern("halo", 1024, "torus", 1024, 1000, 80, 75),
    Pattern("farm", 8, "torus", 1024, 2000, 120, 90),
]


def pvm_patterns() -> Path:
    return built("patterns-pvm", [HOPSIM, "cc"], "patterns.c", "-DWITH_PVM")


def mpi_patterns() -> Path:
    return built("patterns-mpi", [HOPSIM, "cc"], "patterns.c")


def race(pattern: Pattern, program: Callable[[], Path]) -> Verdict:
    seconds = median_cost(*pattern.command(program(), pattern.rounds)).cpu_s
    ours = pattern.messages(pattern.rounds) / seconds
    theirs = pattern.smpi_rate()
    return Verdict(f"{ours / theirs:.0f} x SMPI ({ours / 1e6:.2f} against {theirs / 1e6:.4f} M/s)",
                   f"{pattern.target} x", ours >= pattern.target * theirs)


def race_on_flow(pattern: Pattern) -> Verdict:
    rounds = pattern.smpi_rounds
    ours = pattern.messages(rounds) / median_cost(*pattern.command(pvm_patterns(), rounds, "flow")).cpu_s
    theirs = pattern.smpi_rate()
    return Verdict(f"{ours / theirs:.1f} x SMPI ({ours / 1e6:.3f} against {theirs / 1e6:.4f} M/s)",
                   "1 x", ours >= theirs)


# Those that share a run of SMPI follow each other, since a machine's speed drifts.
ROWS = [Row(f"{library} {each.name}, {each.size} B, {each.topology} {each.hosts}",
            functools.partial(race, each, program))
        for each in PATTERNS for library, program in (("PVM", pvm_patterns), ("MPI", mpi_patterns))]
ROWS += [Row(f"flow {each.name}, {each.size} B, {each.topology} {each.hosts}",
             functools.partial(race_on_flow, each)) for each in PATTERNS]
