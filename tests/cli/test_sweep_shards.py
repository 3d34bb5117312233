"""Sweeps that are run in shares with --shard, and merged."""
import subprocess

import pytest

# Logs its point. Point 2 fails and point 5 is killed for its CPU time.
PROGRAM = r"""
#include <hopsim.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
int main(int argc, char** argv) {
  FILE* log = fopen("log", "a");
  fputs(argv[1], log);
  fclose(log);
  if (atoi(argv[1]) == 5)
    for (volatile long i = setrlimit(RLIMIT_CPU, &(struct rlimit){0, 0}); i < 1e10; i++) continue;
  hopsim_sleep(atoi(argv[1]));
  return atoi(argv[1]) == 2;
}
"""
SWEEP = ["--var", "i=1..6", "--csv", "out.csv", "--json", "out.json", "--report", "out.html", "p.c", "{i}", "data"]


@pytest.fixture
def sweep(hopsim):
    hopsim.write("p.c", PROGRAM)
    hopsim.write("data", "1")

    def run(*options, status=0):
        hopsim.write("log", "")
        done = hopsim("sweep", "-j", 1, *options, *SWEEP, status=status)
        done.ran = (hopsim.folder / "log").read_text()
        return done
    return run


def take_results(hopsim):
    results = {path.name: path.read_bytes() for path in hopsim.folder.glob("out.*")}
    for name in results:
        (hopsim.folder / name).unlink()
    return results


@pytest.mark.parametrize("count", [1, 4, 7])
def test_merged_shards_are_the_local_sweep(hopsim, sweep, count):
    local = sweep(status=1)
    results = take_results(hopsim)
    assert b"was killed" in results["out.json"]
    assert sorted("".join(sweep("--shard", f"{i + 1}/{count}").ran for i in range(count))) == list("123456")
    merged = sweep("--merge", status=1)
    assert (merged.ran, merged.stdout, merged.stderr) == ("", local.stdout, local.stderr)
    assert take_results(hopsim) == results


def test_gnu_parallel_runs_the_shards(hopsim):
    sweep = ["--hosts", "1..8x2", "--tasks", "{hosts},1", "--baseline", "serial", "--csv", "out.csv",
             "pi", "{100*hosts}"]
    hopsim("sweep", *sweep)
    results = take_results(hopsim)
    subprocess.run(["parallel", "--quote", hopsim.executable, "sweep", "-j1", "--shard", "{}/3", *sweep, ":::", *"123"],
                   cwd=hopsim.folder, env={**hopsim.environment, "HOME": str(hopsim.folder)}, check=True, timeout=120,
                   stdin=subprocess.DEVNULL)
    hopsim("sweep", "--merge", *sweep)
    assert take_results(hopsim) == results


def test_no_shard_gets_all_the_large_machines(hopsim, sweep):
    for shard in ["1/2", "2/2"]:
        hopsim.write("log", "")
        hopsim("sweep", "--shard", shard, "--hosts", "1,8", "--seed", "1..4", "p.c", "{hosts}")
        assert sorted((hopsim.folder / "log").read_text()) == list("1188")


def test_a_merge_names_the_missing_shards_and_loses_nothing(hopsim, sweep):
    assert "has no saved rows" in sweep("--merge", status=2).stderr
    sweep("--shard", "2/4")
    errors = sweep("--merge", status=4).stderr
    assert "stopped after 2 of 6 points" in errors and "run shards 1, 3-4 of 4 again" in errors
    assert not (hopsim.folder / "out.csv").exists()
    assert sweep("--resume", status=1).ran == "1345"
    assert not (hopsim.folder / "out.csv.hopsim-parts").exists()


def test_a_merge_says_that_shards_were_counted_differently(sweep):
    sweep("--shard", "1/2")
    sweep("--shard", "2/4")
    assert "different values of N (2, 4); run shard 4 of 4 again" in sweep("--merge", status=4).stderr


def test_a_merge_does_not_mix_in_rows_from_other_input(hopsim, sweep):
    sweep("--shard", "1/2")
    hopsim.write("data", "2")
    sweep("--shard", "2/2")
    errors = sweep("--merge", status=4).stderr
    assert "data has changed" in errors and "run shard 1 of 2 again" in errors


def test_a_shard_resumes_even_with_another_count(sweep):
    assert sweep("--shard", "1/2").ran == "135"
    assert sweep("--shard", "1/2", "--resume").ran == "5"
    assert sweep("--shard", "1/3", "--resume").ran == "4"
    assert sweep("--shard", "1/2").ran == "135"


def test_a_shard_that_cannot_save_its_rows_fails(hopsim, sweep):
    (hopsim.folder / "out.csv.hopsim-parts/shard-1-of-2.rows").mkdir(parents=True)
    assert "cannot be written" in sweep("--shard", "1/2", status=4).stderr


@pytest.mark.parametrize("options, words", [
    (["--shard", "0/4"], "from 1 to 4"), (["--shard", "5/4"], "from 1 to 4"), (["--shard", "1/0"], "from 1 to"),
    (["--shard", "3"], "is not I/N"), (["--shard", "1/2", "--merge"], "only one of"),
    (["--shard", "1/2", "--slurm"], "only one of"), (["--sbatch", "--time=5"], "need --slurm"),
    (["--slurm", "--sbatch", "short"], "is not an option"), (["--slurm", "--sbatch=--array=1-3"], "--array-size"),
    (["--slurm", "--sbatch", "-p x -Mother"], "SLURM_CLUSTERS"), (["--slurm", "--stdin", "/dev/stdin"], "nodes")])
def test_mistakes_are_refused(hopsim, options, words):
    assert words in hopsim("sweep", *options, "pi", status=2).stderr


def test_without_slurm_the_sweep_says_so_and_leaves_nothing(hopsim):
    hopsim.environment["PATH"] = str(hopsim.folder)
    assert "sbatch is not on the PATH" in hopsim("sweep", "--slurm", "pi", status=2).stderr
    assert list(hopsim.folder.iterdir()) == []


def test_shards_merge_in_a_folder_whose_name_is_not_utf8(hopsim):
    hopsim.folder /= "caf\udce9"
    hopsim.write("p.c", PROGRAM)
    sweep = ["--var", "i=1,3", "--stdout", "o.txt", "--csv", "o.csv", "p.c", "{i}"]
    hopsim("sweep", "--shard", "1/1", *sweep)
    hopsim("sweep", "--merge", *sweep)
    assert (hopsim.folder / "o.csv").read_text().count("finished") == 2


def test_input_that_no_point_reads_does_not_matter(hopsim):
    hopsim.write("p.c", "#include <stdlib.h>\nint main(void) { return system(\"sleep 0.3\"); }")
    hopsim("sweep", "--shard", "1/1", "--hosts", 1, "p.c", stdin="the rest of a loop's input\n")
    hopsim("sweep", "--merge", "--hosts", 1, "p.c")
