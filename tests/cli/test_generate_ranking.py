"""hopsim generate --simulate, and the search."""
import json
import re

import pytest

from conftest import BUILD, ROOT
from specifications import save, specification

BRANCHES = specification(["x", "steps"], "z", ["slow x steps a", "slow x steps b", "add a b z"])


def ranking(hopsim, spec, *options, status=0):
    done = hopsim("generate", save(hopsim, spec), "--simulate", "--json", "-", *options, status=status)
    return json.loads(done.stdout)["rows"], done.stderr


def many_branches(count, length):
    calls = [f"slow {f'v{i}_{k}' if k else 'x'} steps v{i}_{k + 1}" for i in range(count) for k in range(length)]
    return specification(["x", "steps"], [f"v{i}_{length}" for i in range(count)], calls)


def test_the_example_in_the_docs(hopsim):
    command, shown = re.search(r"^\$ hopsim (.*)\n([^`]*)", (ROOT / "docs/generate.md").read_text(), re.M).groups()
    assert hopsim(*command.replace("models/", f"{BUILD}/share/hopsim/models/").split()).stdout == shown


@pytest.mark.parametrize("limit", [100, 3])
@pytest.mark.parametrize("ts, ranks", [("1us", 2), ("1s", 1)])
def test_the_network_decides(hopsim, ts, ranks, limit):
    rows, _ = ranking(hopsim, BRANCHES, "--hosts", 2, "--set", f"ts={ts}", "--limit", limit, "--", 1, 100000)
    assert rows[0]["ranks"] == ranks
    assert [row["time_s"] for row in rows] == sorted(row["time_s"] for row in rows)


def test_the_time_is_that_of_the_file(hopsim):
    rows, _ = ranking(hopsim, specification(["x", "n"], "z", ["slow x n z"]), "-n", 2, "-o", "out", "--", -1, 1000)
    hopsim("cc", "-O2", "-c", "code.c")
    hopsim("cc", f"out/{rows[1]['file']}", "code.o", "-o", "program")
    assert hopsim.run("-n", 2, "./program", -1, 1000).result["time_s"] == rows[1]["time_s"]


def test_work_goes_to_the_fast_host(hopsim):
    hosts = "[{name: a}, {name: b}, {name: c}, {name: d, speed: 9 Gop/s}]"
    platform = hopsim.write("unequal.yaml", f"{{topology: full, hosts: {hosts}, ts: 1 us, tw: 0}}")
    rows, _ = ranking(hopsim, specification(["x", "n"], "z", ["slow x n z"]), "-p", platform, "--", 1, 100000)
    assert [(row["placement"], row["ranks_needed"]) for row in rows] == [("3: op0", 4), ("0: op0", 1)]


def test_a_time_limit_that_only_parallel_variants_keep(hopsim):
    rows, _ = ranking(hopsim, BRANCHES, "-n", 2, "--", 1, 100000)
    limit = f"{1.1 * rows[0]['time_s']}s"
    limited, _ = ranking(hopsim, BRANCHES, "-n", 2, "--until", limit, "--", 1, 100000, status=4)
    assert limited[0] == rows[0] and limited[-1]["outcome"] == "stopped"


def test_a_hostfile_picks_and_scales_the_hosts(hopsim):
    hosts = hopsim.write("hosts", "node5\nnode2\nnode9 sp=9000\n")
    rows, _ = ranking(hopsim, specification(["x", "n"], "z", ["slow x n z"]), "--hostfile", hosts, "--", 1, 1000000)
    assert [row["placement"] for row in rows] == ["2: op0", "0: op0"]


@pytest.mark.parametrize("platform", [["torus"], [ROOT / "platforms/simgrid/cluster.xml", "--set", "simgrid.model=IB"]])
def test_a_search_finds_a_rank_for_each_branch(hopsim, platform):
    rows, errors = ranking(hopsim, many_branches(4, 5), "-p", *platform, "-n", 4, "--budget", 8000, "--", 1, 10 ** 6)
    assert "within a budget of 8,000 estimates" in errors and "differs" not in errors
    assert (rows[0]["ranks"], rows[0]["messages"], rows[-1]["ranks"]) == (4, 3, 1)
    assert rows[-1]["time_s"] > 3.8 * rows[0]["time_s"]


def test_a_search_chooses_the_quick_producers(hopsim):
    calls = [call for i in range(30) for call in (f"slow v{i} n v{i + 1}", f"next v{i} v{i + 1}")]
    rows, _ = ranking(hopsim, specification(["v0", "n"], "v30", calls), "-n", 1, "--", 1, 1000)
    assert rows[0]["placement"] == "0: " + ", ".join(f"op{2 * i + 1}" for i in range(30))


def test_a_search_keeps_large_arrays_at_home(hopsim):
    calls = [call for i in range(8) for call in (f"ramp n x a{i}", f"peak n a{i} p{i}", f"peak n a{i} q{i}")]
    spec = specification(["x", "n"], [f"{name}{i}" for name in "pq" for i in range(8)], calls)
    rows, _ = ranking(hopsim, spec, "-n", 8, "-o", "out", "--", 1, 100000)
    assert rows[0]["ranks"] == 8 and "Isend(v_a" not in (hopsim.folder / "out" / rows[0]["file"]).read_text()


def test_variants_that_disagree(hopsim):
    _, errors = ranking(hopsim, specification(["x"], "z", ["next x z", "add x x y", "next y z"]), "-n", 1, "--", 1)
    assert "the output of 1 variant differs" in errors


def test_a_function_that_crashes(hopsim):
    save(hopsim, specification(["x"], "z", ["crash x z"]))
    assert "code.c:13" in hopsim("generate", "spec.json", "--simulate", "--", 1, status=1).stderr


def test_variants_that_do_not_finish_come_last(hopsim):
    spec = specification(["x"], "z", ["next x z"])
    rows, errors = ranking(hopsim, spec, "--set", "ts=2s", "--until", "1s", "--", 1, status=4)
    assert [(row["outcome"], row["time_s"] is None) for row in rows] == [("finished", False), ("stopped", True)]
    assert "1 variant did not finish, first variant-2.c" in errors
