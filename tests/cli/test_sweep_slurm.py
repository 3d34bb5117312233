"""`hopsim sweep --slurm`, against real Slurm daemons without accounting."""
import signal

import pytest

from cluster import PROGRAM, Cluster, Sweep
from conftest import wait_until
from conftest import ROOT


@pytest.fixture(scope="module")
def cluster():
    with Cluster.started(ROOT) as started:
        yield started


@pytest.fixture
def sweep(hopsim, cluster, tmp_path_factory):
    made = Sweep(hopsim, cluster, tmp_path_factory.getbasetemp())
    yield made
    made.end()


def test_the_files_are_those_of_a_local_sweep_whatever_the_names(sweep, cluster):
    sweep.hopsim.folder /= "it's \"100%j\" $HOME `x` \\n"
    sweep.hopsim.folder.mkdir()
    sweep.points, sweep.arguments = 9, ["$(touch bad); '%A' \"", "", "\r\n#SBATCH --hold\n", ":", "--slurm"]
    sweep.path("fail-2").touch()
    outputs = ["--json", "out.json", "--report", "out.html", "--stdout", "out.txt"]
    local = sweep.locally(*outputs, status=1)
    sweep.variables |= {"SQUEUE_PARTITION": "other", "SBATCH_WAIT": "1"}
    said = sweep.run(*outputs, "--sbatch", "-J 'my sweep' --time=5", "--sbatch=--partition=main", status=1)
    assert sweep.take_results() == local and len(local) == 12
    assert "an array of 4 tasks" in said and said.count("submitted") == 1
    assert sweep.ran() == "123456789"
    tasks = cluster("squeue", "--noheader", "--states=all", "--name=my sweep", "--format=%T %l")
    assert tasks == "COMPLETED 5:00\n" * 4


def test_the_nodes_need_neither_our_cache_nor_a_compiler(sweep):
    sweep.wrap("sbatch", 'XDG_CACHE_HOME=/dev/null exec $real "$@"')  # where nothing can be built
    sweep.run("--retries=0")
    assert sweep.ran() == "1234"


def test_a_task_runs_as_many_points_at_once_as_it_has_cpus(sweep, cluster):
    sweep.points = 2
    sweep.path("hold-1").touch()
    sweep.start("--jobs=2")
    wait_until(lambda: sweep.ran() == "12")
    assert cluster("squeue", "--noheader", "--format=%C") == "2\n"
    sweep.release()
    sweep.wait()


def test_points_of_a_failed_node_are_submitted_again(sweep, cluster):
    local = sweep.locally()
    sweep.hold("--sbatch=--no-requeue --nodelist=node1")
    cluster("scontrol", "update", "nodename=node1", "state=down", "reason=test")
    cluster("scontrol", "update", "nodename=node1", "state=resume")
    sweep.wait_for_words("(2 NODE_FAIL) lost 2 points")
    wait_until(lambda: sweep.ran() == "123344")  # Slurm takes a while to kill the lost tasks
    sweep.release()
    sweep.wait()
    assert (sweep.ran(), sweep.take_results()) == ("123344", local)


def test_a_requeued_task_goes_on_where_it_was(sweep, cluster):
    local = sweep.locally()
    task = sweep.hold() + "_0"
    cluster("scontrol", "requeuehold", task)
    wait_until(lambda: cluster.queue()[task] == "PENDING")
    sweep.release()
    wait_until(lambda: list(cluster.queue()) == [task])
    cluster("scontrol", "release", task)
    cluster("scontrol", "update", f"jobid={task}", "starttime=now+2")
    assert sweep.wait().count("submitted") == 1
    assert (sweep.ran(), sweep.take_results()) == ("12334", local)


def test_cancelled_tasks_are_submitted_again_but_only_once(sweep, cluster):
    cluster("scancel", sweep.hold() + "_0")
    sweep.path("hold-4").unlink()
    wait_until(lambda: sweep.ran() == "12334")
    cluster("scancel", "--name=hopsim")
    said = sweep.wait(status=4)
    assert "(1 CANCELLED, 1 COMPLETED) lost 1 point" in said and "after 3 of 4 points" in said
    assert "cancelled too" in said and not cluster.queue()


def test_a_point_that_is_always_killed_gets_the_row_of_a_local_sweep(sweep):
    sweep.path("kill-3").touch()
    local = sweep.locally(status=1)
    sweep.run("--retries=1", status=1)
    assert (sweep.ran(), sweep.take_results()) == ("12334", local)


@pytest.mark.not_sanitized("ASan itself takes much of the 100 MB")
def test_a_point_that_lacks_memory_runs_again_with_more(sweep):
    sweep.path("grow-3").touch()
    local = sweep.locally()
    sweep.wrap("sbatch", 'ulimit -m 100000; exec $real "$@"')  # Slurm passes limits on
    assert "ask for more memory" in sweep.run("--retries=0", status=4)
    sweep.wrap("sbatch", 'exec $real "$@"')
    sweep.run()
    assert (sweep.ran(), sweep.take_results()) == ("12334", local)


def test_an_interrupt_cancels_the_job_and_keeps_the_rows(sweep, cluster):
    local = sweep.locally()
    job = sweep.hold()
    sweep.processes[-1].send_signal(signal.SIGINT)
    said = sweep.wait(status=4)
    assert f"cancelled job {job}" in said and "repeat the command" in said
    wait_until(lambda: not cluster.queue())
    sweep.release()
    assert "submitted 2 points" in sweep.run()
    assert (sweep.ran(), sweep.take_results()) == ("123344", local)


def test_after_a_hangup_the_job_is_followed_and_never_submitted_twice(sweep):
    local = sweep.locally()
    job = sweep.hold()
    assert "another `hopsim sweep --slurm`" in sweep.run(status=2)
    sweep.processes[0].send_signal(signal.SIGHUP)
    sweep.processes[0].wait(timeout=120)
    assert f"scancel {job}" in sweep.run("--seed=2", status=2)
    sweep.wrap("squeue", '[ -e down ] && echo "Unable to contact slurm controller" >&2 && exit 1\nexec $real "$@"')
    sweep.path("down").touch()
    sweep.start()
    sweep.wait_for_words("Unable to contact slurm controller")
    sweep.path("down").unlink()
    sweep.wait_for_words(f"following job {job}")
    sweep.release()
    assert "an array of" not in sweep.wait()
    assert (sweep.ran(), sweep.take_results()) == ("1234", local)


def test_rows_that_come_late_are_waited_for(sweep):
    sweep.hold()
    part = min(sweep.path("out.csv.hopsim-parts").glob("*.rows"))
    hidden = part.rename(sweep.path("hidden"))
    sweep.release()
    sweep.wait_for_words("waiting for its last rows")
    hidden.rename(part)
    sweep.wait()
    assert sweep.ran() == "1234"


def test_a_refusal_is_passed_on_in_sbatchs_words(sweep):
    assert "invalid partition specified: nowhere" in sweep.run("--sbatch=-p nowhere", status=2)
    assert not sweep.take_results()


def test_hidden_limits_and_a_lost_reply_do_no_harm(sweep):
    sweep.points = 9
    sweep.wrap("scontrol", "exit 1")
    sweep.wrap("sbatch", '$real "$@" >/dev/null && echo "Socket timed out on send/recv operation" >&2\nexit 1')
    assert "an array of 4 tasks" in sweep.run()
    assert sweep.ran() == "123456789"


def test_input_that_the_nodes_lack_makes_no_wrong_rows(sweep, cluster):
    (cluster.login_only / "data").touch()
    sweep.arguments = [str(cluster.login_only / "data")]
    said = sweep.run("--retries=1", status=4)
    assert "data is not on this node" in said and said.count("submitted") == 2
    assert sweep.ran() == ""


def test_a_folder_that_the_nodes_lack_is_named(sweep, cluster):
    sweep.wrap("sleep", "")
    sweep.hopsim.folder = cluster.login_only
    assert "the nodes must share that folder" in sweep.run("--retries=0", status=4)


def test_a_program_that_changes_stops_the_job(sweep, cluster):
    sweep.program = sweep.path(sweep.hopsim.write("own.c", PROGRAM))
    job = sweep.hold()
    sweep.path(sweep.hopsim.write("new.c", PROGRAM.replace("+ more", "* more"))).rename(sweep.program)
    said = sweep.wait(status=4)
    assert "own.c changed while the sweep ran" in said and f"cancelled job {job}" in said
