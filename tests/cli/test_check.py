"""`hopsim check` and `hopsim run --replay`. The programs are in check/."""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ROOT

sys.path.append(str(ROOT / "scripts/benchmarks"))
from checks import racy_matmul  # noqa: E402

SOURCES = ROOT / "tests/cli/check"


def check(hopsim, *arguments, **options):
    done = hopsim("check", "--json", "found.json", *arguments, **options)
    done.found = json.loads((hopsim.folder / "found.json").read_text())
    done.kinds = [finding["kind"] for finding in done.found["findings"]]
    return done


def play(hopsim, scene, *options, source="mpi.c", **keywords):
    tasks = () if source == "pvm.c" else ("-n", 3)
    return check(hopsim, *tasks, *options, SOURCES / source, scene, **keywords)


def schedule_of(done):
    return done.found["findings"][0]["schedule"]


def line_of(source, comment):
    lines = (SOURCES / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f"/* {comment} */" in line)


@pytest.mark.parametrize("source, scene, kind, words", [
    ("mpi.c", "lucky_wildcard", "deadlock", "takes the message of rank 2"),
    ("mpi.c", "all_send_first", "deadlock", "works only where sends are buffered"),
    ("mpi.c", "crossed_broadcasts", "deadlock", "works only where collectives do not synchronise"),
    ("mpi.c", "polls_for_ever", "deadlock", "keeps polling with MPI_Iprobe"),
    ("mpi.c", "overtaken_if_buffered", "crash", "is buffered"),
    ("mpi.c", "any_request", "crash", "takes the request at index 1"),
    ("mpi.c", "some_requests", "crash", "not so: count == 2"),
    ("mpi.c", "hopeful_test", "crash", "finds nothing yet"),
    ("mpi.c", "never_received", "unreceived", "rank 1 never receives tag 7 from rank 0"),
    ("mpi.c", "never_completed", "request", "never completes the request from MPI_Isend"),
    ("mpi.c", "leaked_type", "leak", "never frees the datatype from MPI_Type_contiguous"),
    ("mpi.c", "changed_send_buffer", "buffer", "still in use by MPI_Isend"),
    ("mpi.c", "changed_sum", "buffer", "still in use by MPI_Iallreduce"),
    ("pvm.c", "first_to_join", "crash", "lets another task go first"),
    ("pvm.c", "asks_too_soon", "crash", "Assertion"),
    ("pvm.c", "leaves_too_soon", "group", 'leaves group "g" while only some of its members have called pvm_reduce'),
    ("pvm.c", "other_type", "unpack", "unpacks int as float with pvm_upkfloat"),
    ("pvm.c", "other_type_in_place", "unpack", "was packed by pvm_psend"),
])
def test_a_mistake_is_found_and_replayed(hopsim, source, scene, kind, words):
    status = 3 if kind == "deadlock" else 1
    done = play(hopsim, scene, "--schedules", 30, source=source, status=status)
    finding = done.found["findings"][0]
    assert (finding["kind"], Path(finding["file"]).name, finding["line"]) == (kind, source, line_of(source, scene))
    assert words in done.stderr and f"hopsim run --replay {finding['schedule']}" in done.stderr
    assert f"{source}:{finding['line']}" in hopsim("run", "--replay", finding["schedule"], status=status).stderr


@pytest.mark.parametrize("source, scene, schedules", [
    ("mpi.c", "farm", None), ("mpi.c", "sum_in_any_order", 2), ("mpi.c", "polling", None),
    ("mpi.c", "patient_polling", None),
    ("mpi.c", "separated_by_a_barrier", 1), ("mpi.c", "cancelled_or_matched", 2),
    ("pvm.c", "group_sum", None), ("pvm.c", "only_joins", None), ("pvm.c", "alike_types", 1),
    ("pvm.c", "patient_parent", None),
])
def test_a_correct_program_has_no_finding(hopsim, source, scene, schedules):
    done = play(hopsim, scene, source=source)
    assert done.found["complete"] and "the search is complete" in done.stderr
    assert done.found["schedules"] == schedules if schedules else done.found["schedules"] > 1


def test_a_race_shows_the_lines_that_differ(hopsim):
    done = play(hopsim, "order_matters", status=1)
    [finding] = done.found["findings"]
    assert (finding["kind"], finding["line"]) == ("race", line_of("mpi.c", "order_matters"))
    assert "- the answer is 12 after" in done.stderr and "+ the answer is 21 after" in done.stderr
    assert "is 21" in hopsim("run", "--replay", finding["schedule"]).stdout
    assert "is 12" in hopsim("run", "--replay", finding["other_schedule"]).stdout


def test_a_racy_matmul_is_caught_and_goes_wrong_in_every_replay(hopsim):
    source = hopsim.write("racy.c", racy_matmul())
    assert " 0 wrong entries" in hopsim("run", source, 32, 4).stdout
    done = check(hopsim, source, 32, 4, status=1)
    outputs = {hopsim("run", "--replay", schedule_of(done), status=1).stdout for _ in range(3)}
    assert len(outputs) == 1 and " 0 wrong entries" not in outputs.pop()


SMALL_MODELS = {"pi": [1000], "primes": [1000], "matmul": [32], "mpi-pi": [1000]}


@pytest.mark.parametrize("model", sorted(file.stem for file in (ROOT / "models").glob("*.c")))
def test_bundled_models(hopsim, model):
    done = check(hopsim, "--hosts", 4, "--schedules", 12, model, *SMALL_MODELS.get(model, []), status=None)
    assert (done.returncode, done.kinds) == ((3, ["deadlock"]) if model == "deadlock" else (0, [])), done.stderr


def test_the_budget_is_kept_and_named(hopsim):
    done = play(hopsim, "many_orders", "--schedules", 7)
    assert (done.found["schedules"], done.found["complete"]) == (7, False)
    assert "not complete" in done.stderr and "--schedules" in done.stderr
    assert "--timeout" in play(hopsim, "many_orders", "--timeout", 0.2).stderr


def test_a_program_that_never_ends_is_not_called_correct(hopsim):
    done = play(hopsim, "endless", "--timeout", 0.2, status=4)
    assert "is computing at" in done.stderr and "--replay" in done.stderr and not done.found["complete"]


def test_findings_do_not_depend_on_the_jobs_or_the_platform(hopsim):
    runs = [play(hopsim, "overtaken_if_buffered", *options, status=1).found
            for options in (("-j", 1), ("-j", 3), ("-p", "ethernet"))]
    assert runs[0] == runs[1]
    assert runs[2]["findings"][0]["decisions"] == runs[0]["findings"][0]["decisions"]


def test_every_run_and_the_replay_get_the_same_input(hopsim):
    hopsim("run", "--replay", schedule_of(play(hopsim, "reads_input", stdin="2", status=1)), status=1)
    assert play(hopsim, "reads_input", "--stdin", hopsim.write("input", "5")).found["schedules"] == 2


def test_runs_change_no_file(hopsim):
    for name in ("log", "kept", "input"):
        hopsim.write(name, "old")
    os.symlink("kept", hopsim.folder / "link")
    assert play(hopsim, "changes_files", source="files.c").found["schedules"] == 2
    files = {file.name: file.read_text() for file in hopsim.folder.iterdir() if file.name != "found.json"}
    assert files == dict.fromkeys(["log", "kept", "input", "link"], "old")
    hopsim("run", "-n", 3, SOURCES / "files.c", "changes_files")
    assert (hopsim.folder / "made/log").read_text() == "oldmore"


def test_nor_do_the_commands_that_they_start(hopsim):
    hopsim.write("kept", "old")
    play(hopsim, "runs_a_command", source="files.c")
    assert (hopsim.folder / "kept").read_text() == "old"


def test_written_files_are_compared(hopsim):
    done = play(hopsim, "writes_the_order", source="files.c", status=1)
    assert "- result: left" in done.stderr and "+ result: right" in done.stderr


def test_a_replay_from_elsewhere_with_a_report(hopsim):
    hopsim.write("machine.yaml", "topology: ring\nhosts: 5\nts: 1 us\ntw: 1 ns/B\n")
    hopsim("cc", SOURCES / "mpi.c", "-o", "program")
    done = check(hopsim, "-p", "machine.yaml", "--hosts", 3, "--save", "saved", "./program", "lucky_wildcard", status=3)
    hopsim.folder /= "saved"
    result = hopsim.run("--replay", Path(schedule_of(done)).name, "--report", "page.html", status=3).result
    assert result["hosts"] == 3 and result["blocked"][0]["line"] == line_of("mpi.c", "lucky_wildcard")
    assert "deadlock" in (hopsim.folder / "page.html").read_text()


def test_a_replay_keeps_the_hostfile(hopsim):
    done = play(hopsim, "first_to_join", "--hostfile", hopsim.write("hosts", "ada\nbob\n"), source="pvm.c", status=1)
    assert " on ada) crashed" in hopsim("run", "--replay", schedule_of(done), status=1).stderr


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_a_replay_under_gdb(hopsim):
    hopsim("cc", "-O0", SOURCES / "mpi.c", "-o", "program")
    schedule = schedule_of(check(hopsim, "-n", 3, "./program", "any_request", status=1))
    commands = hopsim.write("commands", f"set breakpoint pending on\nbreak mpi.c:{line_of('mpi.c', 'any_request')}\n"
                                        "run\nprint index\n")
    done = subprocess.run(["gdb", "-batch", "-x", commands, "--args", hopsim.executable, "run", "--replay", schedule],
                          cwd=hopsim.folder, capture_output=True, text=True, timeout=60)
    assert "$1 = 1" in done.stdout


def test_a_schedule_fits_only_its_own_run(hopsim):
    schedule = schedule_of(play(hopsim, "any_request", status=1))
    hopsim("run", "--replay", schedule, "-n", 3, SOURCES / "mpi.c", "any_request", status=1)
    done = hopsim("run", "--replay", schedule, SOURCES / "mpi.c", "leaked_type", status=2)
    assert "cannot follow the schedule" in done.stderr


def test_a_schedule_as_an_editor_saves_it(hopsim):
    text = Path(schedule_of(play(hopsim, "any_request", status=1))).read_text()
    hopsim("run", "--replay", hopsim.write("saved", "\ufeff" + text.replace("\n", "\r\n")), status=1)
    assert "saved" in hopsim("run", "--replay", "saved", "--json", "saved", status=2).stderr


def schedule_with(**keys):
    return json.dumps({"format": 1, "command": ["hello"], "options": {}, "decisions": [], **keys})


@pytest.mark.parametrize("text, words", [
    ("", "not a schedule"), ('{"format": 1,\n!', "line 2"), ("[]", "not a schedule"),
    (schedule_with(format=2), "it has format 2"), (schedule_with(command=[]), "names no program"),
    (schedule_with(options={"tasks": "0"}), "1 to"),
    (schedule_with(decisions=[{"step": -1, "task": 0, "option": 0}]), "out of range"),
    (schedule_with(decisions=[{"step": 1, "task": 0, "option": 0}] * 2), "not in the order"),
])
def test_a_bad_schedule_is_refused(hopsim, text, words):
    done = hopsim("run", "--replay", hopsim.write("bad.schedule", text), status=2)
    assert "bad.schedule: " in done.stderr and words in done.stderr


@pytest.mark.parametrize("arguments, words", [
    (["missing"], "no such file"), (["--schedules", 0, "hello"], "--schedules"), (["--hosts", 3, "hello"], "hypercube"),
    (["--report", "a.html", "hello"], "--replay"), (["--stdin", "missing", "hello"], "cannot be opened"),
    (["--map", "missing", "hello"], "missing"), (["--save", "/dev/null", "hello"], "not a folder"),
])
def test_a_bad_command_line_is_refused(hopsim, arguments, words):
    assert words in hopsim("check", *arguments, status=2).stderr


# Rank 0 takes a message from each of the other two in any order, and then does `body`.
GATHER = """#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
int main(void) {
  int rank, first, second;
  MPI_Init(0, 0), MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank > 0) return MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD), MPI_Finalize();
  MPI_Recv(&first, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Recv(&second, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  %s
  return MPI_Finalize();
}
"""


def after_gathering(hopsim, body, status):
    return check(hopsim, "-n", 3, hopsim.write("g.c", GATHER % body), status=status)


def test_a_program_that_needs_its_commands_files_is_not_blamed(hopsim):
    done = after_gathering(hopsim, 'system("mkdir out"), fclose(fopen("out/x", "w"));', 2)
    assert "under `hopsim check`" in done.stderr and not (hopsim.folder / "out").exists()


def test_a_command_changes_no_mode_or_time(hopsim):
    data = hopsim.folder / hopsim.write("data", "1")
    before = data.stat()
    after_gathering(hopsim, """system("chmod 700 data; touch -c -d @5 data");
        FILE *pipe = popen("chmod 701 data; cat data", "r");
        if (getc(pipe) != '1' || pclose(pipe) != 0 || chmod("data", 0600) != 0) abort();""", 0)
    assert (data.stat().st_mode, data.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_times_of_files_are_private_too(hopsim):
    before = (hopsim.folder / hopsim.write("data", "1")).stat().st_mtime
    after_gathering(hopsim, """struct stat seen; utime("data", &(struct utimbuf){5, 5}), lstat("data", &seen);
        if (seen.st_mtime != 5) abort();""", 0)
    assert (hopsim.folder / "data").stat().st_mtime == before


@pytest.mark.parametrize("body", [
    'printf("winner: rank %d\\n", first);',
    'for (int i = 0; i < 3; i++) printf("rank %d is led by rank %d\\n", i, first);'])
def test_a_task_that_is_the_result_is_no_excuse(hopsim, body):
    assert after_gathering(hopsim, body, 1).kinds == ["race"]


def test_what_only_a_later_schedule_cannot_simulate_is_a_finding(hopsim):
    done = after_gathering(hopsim, "if (first == 2) fork();", 1)
    assert done.kinds == ["crash"] and "fork" in done.stdout + done.stderr


@pytest.mark.parametrize("body", [
    'printf("sum %f\\n", 33554432.0 + 4 * first);',
    'for (int i = 1; i < 3; i++) printf("worker %d did %d job%s\\n", i, first == 1 ? 2 : 2 * i - 1,'
    ' first == 2 && i == 1 ? "" : "s");'])
def test_excused_differences_are_mentioned(hopsim, body):
    done = after_gathering(hopsim, body, 0)
    assert "outputs differ in" in done.stdout + done.stderr


def test_a_replay_elsewhere_names_the_folder_of_the_check(hopsim):
    schedule = hopsim.folder / schedule_of(after_gathering(hopsim, "if (first == 2) abort();", 1))
    assert "the check ran in" not in hopsim("run", "--replay", schedule, status=1).stderr
    checked_in, hopsim.folder = hopsim.folder, hopsim.folder.parent
    assert f"the check ran in {checked_in}" in hopsim("run", "--replay", schedule, status=1).stderr
