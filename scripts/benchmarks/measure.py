"""Runs commands and measures what they cost."""
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOPSIM = Path(os.environ.get("HOPSIM_BUILD", HERE.parents[1] / "build")).resolve() / "bin/hopsim"

Word = str | int | Path


@dataclass(frozen=True)
class Cost:
    cpu_s: float  # user and system, with children
    wall_s: float
    memory_mb: float  # the peak that was resident


@dataclass(frozen=True)
class Verdict:
    measured: str
    target: str
    met: bool


@dataclass(frozen=True)
class Row:
    name: str
    run: Callable[[], Verdict]


def largest_page_tables_kb(pid: int) -> int:
    """Watches a child until it has ended, when the kernel no longer shows them."""
    largest = 0
    while found := re.search(r"VmPTE:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
        largest = max(largest, int(found[1]))
        time.sleep(0.05)
    return largest


def cost_of(*command: Word, status: int = 0, page_tables: bool = False) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        tables_kb = largest_page_tables_kb(child.pid) if page_tables else 0
        _, ending, usage = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(ending)
        if child.returncode != status:
            log.seek(0)
            raise SystemExit(f"{child.args!r} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall_s, (usage.ru_maxrss + tables_kb) * 1024 / 1e6)


def median_cost(*command: Word, runs: int = 3) -> Cost:
    return sorted((cost_of(*command) for _ in range(runs)), key=lambda cost: cost.cpu_s)[runs // 2]


def least_cpu_s(*commands: Sequence[Word], runs: int = 5) -> list[float]:
    """The commands take turns, so that a drift in the machine's speed favours none."""
    times = [[cost_of(*command).cpu_s for command in commands] for _ in range(runs)]
    return [min(column) for column in zip(*times)]


def built(name: str, compiler: Sequence[Word], source: str, *flags: str) -> Path:
    """Compiles a source of this folder into the current directory, once."""
    program = Path.cwd() / name
    if not program.exists():
        cost_of(*compiler, "-O2", HERE / source, "-o", program, *flags)
    return program


def at_most(value: float, limit: float, unit: str, more: str = "") -> Verdict:
    return Verdict(f"{value:.3g} {unit}{more}", f"under {limit:g} {unit}", value < limit)
