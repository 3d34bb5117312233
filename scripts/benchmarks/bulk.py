"""Long messages, as a multiple of the time that a native program takes for the copying that they require."""
import functools

from irregular import COSTS, LIBRARIES
from measure import HERE, HOPSIM, Row, Verdict, Word, at_most, built, least_cpu_s

TASKS = 16
MEGABYTE = 1 << 17  # doubles

# The doubles in a message, and the rounds.
JOBS = {("PVM", job): (MEGABYTE, 100) for job in ("xdr", "raw", "pieces", "strided", "in-place", "psend")}
JOBS["MPI", "eager"] = (6000, 5000)
JOBS |= {("MPI", job): (MEGABYTE, 200) for job in ("sendrecv", "waitall", "alltoall")}
JOBS |= {("MPI", "vector"): (MEGABYTE, 100), ("MPI", "bcast"): (MEGABYTE, 400), ("MPI", "allreduce"): (MEGABYTE, 100)}


def against_native(command: list[Word], job: str, doubles: int, rounds: int) -> Verdict:
    copier = built("bulk-native", ["gcc"], "bulk.c", "-O3", "-DNATIVE")
    native, simulated = least_cpu_s([copier, job, TASKS, doubles, rounds], [HOPSIM, "run", *COSTS, *command])
    return at_most(simulated / native, 1.5, "x copying", f" ({simulated:.2f} against {native:.2f} s)")


def overhead(library: str, job: str) -> Verdict:
    program = built(f"bulk-{library}", [HOPSIM, "cc"], "bulk.c", *LIBRARIES[library])
    size = JOBS[library, job]
    return against_native(["-n", TASKS, program, job, TASKS, *size], job, *size)


def channels() -> Verdict:
    return against_native(["--var", "rounds=200", HERE / "channels.occ"], "sendrecv", MEGABYTE, 200)


def tuples() -> Verdict:
    program = built("long-tuples", [HOPSIM, "cc"], "long_tuples.c")
    return against_native([program, MEGABYTE, 100], "raw", MEGABYTE, 100)


ROWS = [Row(f"bulk {library} {job}", functools.partial(overhead, library, job)) for library, job in JOBS]
ROWS += [Row("bulk CSP arrays", channels), Row("bulk Linda arrays", tuples)]
