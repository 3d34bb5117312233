"""What a run costs apart from its messages: start-up, counting, memory and the use of two cores."""
from statistics import median

from measure import HOPSIM, Row, Verdict, Word, at_most, built, cost_of, median_cost
from message_rates import pvm_patterns


def trivial_run() -> Verdict:
    return at_most(1000 * median_cost(HOPSIM, "run", "hello", runs=21).wall_s, 10, "ms")


def counting() -> Verdict:
    native = median_cost(built("product", ["gcc"], "product.c"), 1024, 4, runs=5).cpu_s
    counted = median_cost("env", "HOPSIM_THREADS=1", HOPSIM, "run", "matmul", 1024, runs=5).cpu_s
    return at_most(counted / native, 1.3, "x native", f" ({counted:.2f} against {native:.2f} s)")


def on_two_cores(*model: Word) -> Verdict:
    def wall_s(threads: int) -> float:
        return cost_of("env", f"HOPSIM_THREADS={threads}", HOPSIM, "run", *model).wall_s
    pairs = [(wall_s(1), wall_s(2)) for _ in range(3)]
    one, two = median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)
    return Verdict(f"{one / two:.2f} x ({two:.2f} against {one:.2f} s, wall clock)", "at least 1.7 x", one / two >= 1.7)


def many_tasks() -> Verdict:
    cost = cost_of(HOPSIM, "run", "--hosts", 65536, "-n", 65536, pvm_patterns(), "butterfly", 1, 8)
    return at_most(cost.memory_mb, 1000, "MB", f" ({cost.cpu_s:.2f} s)")


ROWS = [Row("trivial run", trivial_run), Row("counted matmul 1024", counting), Row("65,536 tasks", many_tasks),
        Row("two cores, matmul 2048", lambda: on_two_cores("matmul", 2048)),
        Row("two cores, pi 1e9", lambda: on_two_cores("pi", 1000000000))]
