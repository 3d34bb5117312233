"""What observing costs, as a multiple of the CPU time of the same run unobserved."""
import functools
from collections.abc import Callable

from measure import HOPSIM, Row, Verdict, Word, at_most, least_cpu_s
from message_rates import Pattern, pvm_patterns

OPTIONS = [["--trace", "trace.json"], ["--trace", "trace.paje"], ["--trace", "trace.csv"], ["--profile"]]


def only_messages() -> list[Word]:
    """The worst case: 1,024 tasks that do nothing but exchange a million messages."""
    return Pattern("butterfly", 8, "hypercube", 1024, 0, 0, 0).command(pvm_patterns(), rounds=100)


def matmul() -> list[Word]:
    return [HOPSIM, "run", "--hosts", 1024, "matmul", 512]


def overhead(run: Callable[[], list[Word]], options: list[str]) -> Verdict:
    command = run()
    plain, observed = least_cpu_s(command, [*command[:2], *options, *command[2:]])
    return at_most(observed / plain, 3, "x", f" ({observed:.2f} against {plain:.2f} s)")


ROWS = [Row(f"{' '.join(options)}, {name}", functools.partial(overhead, run, options))
        for name, run in [("matmul", matmul), ("only messages", only_messages)] for options in OPTIONS]
