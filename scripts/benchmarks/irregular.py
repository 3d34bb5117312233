"""Short messages of irregular sizes and partners on many kinds of machine, as a multiple of SMPI's rate."""
import functools
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import smpi
from measure import HOPSIM, Row, Verdict, Word, built, median_cost

TARGET = 20
COSTS = ["--set", "ts=1us", "--set", "tw=1ns/B", "--set", "th=0.1us"]
LIBRARIES: dict[str, list[str]] = {"PVM": ["-DWITH_PVM"], "MPI": []}


def c_program(library: str, global_kb: int = 0) -> Path:
    return built(f"irregular-{library}-{global_kb}", [HOPSIM, "cc"], "irregular.c", f"-DGLOBAL_KB={global_kb}",
                 *LIBRARIES[library])


@dataclass(frozen=True)
class Machine:
    name: str
    hosts: int
    options: Callable[[], list[Word]]
    rival: str  # SimGrid's XML


def torus(width: int, height: int, switching: str = "wormhole", shared_hosts: bool = False) -> Machine:
    return Machine(f"torus {width * height}" if switching == "wormhole" else switching, width * height,
                   lambda: ["-p", "torus", "--set", f"shape={width}x{height}", "--set", f"switching={switching}"],
                   smpi.torus([width, height], shared_hosts))


def bus(hosts: int) -> Machine:
    return Machine(f"bus {hosts}", hosts, lambda: ["-p", "bus", "--hosts", hosts], smpi.bus(hosts))


def graph(hosts: int, switches: int) -> Machine:
    """Each host hangs on any switch, and each switch on up to two earlier ones."""
    chance = random.Random(1)
    links = sorted({(f"s{i}", f"s{chance.randrange(i)}") for i in range(1, switches) for _ in range(2)})
    links += [(f"n{i}", f"s{chance.randrange(switches)}") for i in range(hosts)]

    def options() -> list[Word]:
        Path("graph.yaml").write_text(
            f"topology: graph\nswitching: cut-through\nhosts: {[f'n{i}' for i in range(hosts)]}\n"
            f"switches: {[f's{i}' for i in range(switches)]}\nlinks: {[list(link) for link in links]}\n")
        return ["-p", "graph.yaml"]

    return Machine(f"graph {hosts}", hosts, options, smpi.graph(hosts, switches, links))


@dataclass(frozen=True)
class Case:
    job: str
    machine: Machine
    tasks: int
    rounds: int
    smpi_rounds: int  # fewer, but enough that its start-up counts for little
    global_kb: int = 0

    def name(self) -> str:
        crowd = f", {self.tasks} tasks" if self.tasks > self.machine.hosts else ""
        return f"{self.job}, {self.machine.name}{crowd}" + (f", {self.global_kb} kB globals" if self.global_kb else "")

    def messages(self, rounds: int) -> int:
        return rounds * {"shuffle": self.tasks, "sparse": 6 * self.tasks, "hotspot": 2 * (self.tasks - 3)}[self.job]

    def rate(self, library: str) -> float:
        return self.rate_of(self.command(c_program(library, self.global_kb)))

    def command(self, program: Path) -> list[Word]:
        return [HOPSIM, "run", *self.machine.options(), *COSTS, "-n", self.tasks, program, self.job, self.rounds]

    def rate_of(self, command: list[Word]) -> float:
        return self.messages(self.rounds) / median_cost(*command).cpu_s

    def smpi_rate(self) -> float:
        program = built("irregular-smpi", ["smpicc"], "irregular.c")
        return self.messages(self.smpi_rounds) / smpi.cpu_seconds_on(
            self.machine.rival, self.machine.hosts, self.tasks, program, self.job, self.smpi_rounds)


CASES = [
    Case("shuffle", torus(20, 15), 300, 2000, 300),
    Case("sparse", torus(20, 15), 300, 300, 20),
    Case("hotspot", torus(20, 15), 300, 1500, 250),
    Case("shuffle", torus(20, 15, "store-and-forward"), 300, 2000, 300),
    Case("shuffle", torus(64, 48), 3072, 60, 4),
    Case("shuffle", bus(50), 50, 20_000, 2000),
    Case("shuffle", graph(150, 25), 150, 5000, 600),
    Case("shuffle", torus(4, 3, shared_hosts=True), 300, 3000, 300),
    Case("shuffle", torus(20, 15), 300, 2000, 300, global_kb=12),
    Case("shuffle", torus(20, 15), 300, 2000, 300, global_kb=900),
]


def race(case: Case) -> Verdict:
    theirs = case.smpi_rate()
    pvm, mpi = (case.rate(library) / theirs for library in LIBRARIES)
    return Verdict(f"PVM {pvm:.0f} x, MPI {mpi:.0f} x SMPI ({theirs / 1e6:.4f} M/s)", f"{TARGET} x",
                   min(pvm, mpi) >= TARGET)


ROWS = [Row(f"irregular {case.name()}", functools.partial(race, case)) for case in CASES]
