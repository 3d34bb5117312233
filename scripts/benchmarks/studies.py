"""Comparisons on large machines, and sweeps of many points."""
from measure import HOPSIM, Row, Verdict, at_most, cost_of

POINTS = ("--hosts", "1..8x2", "--seed", "1..250", "--csv", "points.csv", "pi", "1000")


def comparison(algorithm: str, hosts: int, limit_s: float) -> Row:
    def run() -> Verdict:
        cost = cost_of(HOPSIM, "compare", algorithm, "--hosts", hosts, "--size", 1024)
        return at_most(cost.wall_s, limit_s, "s", f" ({cost.memory_mb:.0f} MB)")

    return Row(f"compare {algorithm}, {hosts:,} hosts", run)


def sweep_s(*options: str) -> float:
    return cost_of(HOPSIM, "sweep", *options, *POINTS).wall_s


def sweep() -> Verdict:
    return at_most(sweep_s(), 5, "s")


def shards() -> Verdict:
    running_s, merging_s = sum(sweep_s("--shard", f"{i + 1}/10") for i in range(10)), sweep_s("--merge")
    return at_most(running_s + merging_s, 5, "s", f" ({merging_s:.2f} s to merge)")


ROWS = [comparison("oab:binomial", 1 << 20, 10), comparison("aas:pairwise", 2048, 3),
        Row("sweep of 1,000 points", sweep), Row("sweep of 1,000 points in 10 shards", shards)]
