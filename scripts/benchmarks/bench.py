"""Prints a row for each benchmark, and fails if one misses its target."""
import os
import sys
import tempfile

import bulk
import checks
import csp_ring
import growth
import interfaces
import irregular
import message_rates
import mpi_calls
import producing
import pvm_calls
import reports
import runs
import studies
import tracing
import tuples

MODULES = (message_rates, mpi_calls, pvm_calls, csp_ring, runs, studies, checks, reports, tracing, tuples,
           producing, irregular, interfaces, bulk, growth)
ROWS = [row for module in MODULES for row in module.ROWS]


def main(words: list[str]) -> int:
    rows = [row for row in ROWS if not words or any(word in row.name for word in words)]
    if not rows:
        raise SystemExit("no such benchmark; the rows are:\n" + "\n".join(row.name for row in ROWS))
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for row in rows:
            verdict = row.run()
            missed += not verdict.met
            print(f"{row.name:45} {verdict.measured:45} {verdict.target:19} {'met' if verdict.met else 'MISSED'}",
                  flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
