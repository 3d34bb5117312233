"""Sweeps that are interrupted or killed, and then resumed."""
import contextlib
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import wait_until

# Logs that it ran. Point 3 goes on for as long as the file `hold` exists.
PROGRAM = r"""
#include <hopsim.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "scale.h"
static double number_in(FILE* file) {
  double number = 0;
  return fscanf(file, "%lf", &number) == 1 ? number : 0;
}
int main(int argc, char** argv) {
  FILE* log = fopen("log", "a");
  fputs(argv[1], log);
  fclose(log);
  while (atoi(argv[1]) == 3 && access("hold", F_OK) == 0) {}
  hopsim_sleep(SCALE * atoi(argv[1]) + number_in(stdin) + number_in(fopen(argv[2], "r")));
  return 0;
}
"""
PLATFORM = "{topology: ring, hosts: 3, ts: 1us, tw: 1ns/B}"
FILES = {"p.c": PROGRAM, "scale.h": "#define SCALE 1\n", "data": "0.5", "m.yaml": PLATFORM}


def is_running(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    return False


class Study:
    def __init__(self, hopsim):
        self.hopsim = hopsim
        self.log, self.csv = hopsim.folder / "log", hopsim.folder / "out.csv"
        self.journal = hopsim.folder / "out.csv.hopsim-rows"
        for name, text in FILES.items():
            hopsim.write(name, text)

    def arguments(self, *options, values="1..4"):
        return ["sweep", "-j", "1", "--compute", "declared", "-p", "m.yaml", "--var", f"i={values}",
                "--csv", "out.csv", *options, "p.c", "{i}", "data"]

    @contextlib.contextmanager
    def held(self):
        """A sweep that has done two points and is busy with the third."""
        self.hopsim.write("hold", "")
        self.log.write_text("")
        with subprocess.Popen([self.hopsim.executable, *self.arguments()], cwd=self.hopsim.folder, text=True,
                              env=self.hopsim.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            try:
                process.stdin.write("7")
                process.stdin.close()
                wait_until(lambda: self.log.read_text() == "123")
                (self.child,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                yield process
            finally:
                process.kill()
                (self.hopsim.folder / "hold").unlink(missing_ok=True)

    def kill_halfway(self):
        with self.held() as process:
            process.kill()
            wait_until(lambda: not is_running(self.child))

    def run(self, *options, stdin="7", values="1..4"):
        """The points that ran."""
        self.log.write_text("")
        self.errors = self.hopsim(*self.arguments(*options, values=values), stdin=stdin).stderr
        return self.log.read_text()


@pytest.fixture
def study(hopsim):
    return Study(hopsim)


def test_a_killed_sweep_resumes_to_the_same_file(study):
    assert study.run() == "1234"
    undisturbed = study.csv.read_bytes()
    study.kill_halfway()
    assert study.csv.read_bytes() == undisturbed
    study.csv.unlink()
    study.hopsim.write("p.c", PROGRAM)  # saved again, with the same text
    assert study.run("--resume") == "34"
    assert study.csv.read_bytes() == undisturbed
    assert not study.journal.exists()


def test_a_row_that_was_cut_short_is_run_again(study):
    study.kill_halfway()
    study.journal.write_bytes(study.journal.read_bytes()[:-9])
    assert study.run("--resume") == "234"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_points_and_says_how_to_resume(study, number):
    with study.held() as process:
        process.send_signal(number)
        assert process.wait(timeout=60) == 4
        assert not is_running(study.child)
        assert process.stdout.read().count("finished") == 2
        assert "--resume" in process.stderr.read()
    assert not study.csv.exists()
    assert study.run("--resume") == "34"


@pytest.mark.parametrize("name, text", [
    ("p.c", PROGRAM.replace("SCALE *", "2 *")), ("scale.h", "#define SCALE 2\n"), ("data", "0.25"),
    ("m.yaml", PLATFORM.replace("1us", "2us"))], ids=["source", "header", "argument", "platform"])
def test_rows_from_other_files_are_not_mixed_in(study, name, text):
    study.kill_halfway()
    study.hopsim.write(name, text)
    assert study.run("--resume") == "1234"
    assert "using 0 of 2 saved rows" in study.errors


@pytest.mark.parametrize("options, stdin", [
    ([], "8"), ([], "77"), (["--seed", "2"], "7"), (["--until", "1h"], "7")])
def test_rows_from_other_input_or_settings_are_not_mixed_in(study, options, stdin):
    study.kill_halfway()
    assert study.run("--resume", *options, stdin=stdin) == "1234"


def test_a_resumed_sweep_may_have_other_lists(study):
    study.kill_halfway()
    assert study.run("--resume", values="1,2,5") == "5"


def test_starting_again_loses_no_rows(study):
    study.kill_halfway()
    assert study.run(values="8,9") == "89"
    assert "--resume" in study.errors and "2 rows of another sweep" in study.errors
    assert study.run("--resume") == "34"


def test_a_program_that_changes_stops_the_sweep(study):
    with study.held() as process:
        study.hopsim.write("scale.h", "#define SCALE 2\n")
        (study.hopsim.folder / "hold").unlink()
        assert process.wait(timeout=60) == 4
        assert "p.c changed while the sweep ran" in process.stderr.read()
    study.hopsim.write("scale.h", "#define SCALE 1\n")
    assert study.run("--resume") == "34"


PARENT = """
#include <pvm3.h>
int main(int argc, char** argv) { return pvm_spawn("NAME", argv + 1, 0, "", 1, 0) != 1; }
"""


@pytest.mark.parametrize("name, scale, ran", [
    ("worker", 1, "34"), ("worker", 2, "1234"), ("far/worker", 1, "34"), ("far/worker", 2, "1234")])
def test_spawned_programs_count_too(study, name, scale, ran):
    header = study.hopsim.write(Path(name).with_name("scale.h"), "#define SCALE 1\n")
    study.hopsim.write(f"{name}.c", PROGRAM)
    study.hopsim.write("worker.c", PROGRAM)  # for far/worker, another program of that name
    study.hopsim.write("p.c", PARENT.replace("NAME", name))
    study.kill_halfway()
    study.hopsim.write(header, f"#define SCALE {scale}\n")
    assert study.run("--resume") == ran
