"""What hopsim says when a program deadlocks, crashes or is stopped."""
import signal
import subprocess

import pytest

# `me` is the task's place among those launched, and `tids` are all of them. The body starts on line 10.
PROGRAM = """#include <pvm3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <hopsim.h>
int *tids, count, me; volatile long sink;
int deeper(int n) { volatile char frame[999]; frame[0] = n; return deeper(n + 1) + frame[0]; }
void get(int from, int tag) { pvm_recv(tids[from], tag); }
int main(int argc, char **argv) { count = pvm_siblings(&tids); while (tids[me] != pvm_mytid()) me++;
%s
  return 0;
}
"""


def run(hopsim, body, *options, status):
    return hopsim.run(*options, hopsim.write("p.c", PROGRAM % body), status=status)


def test_a_cycle_with_the_message_that_does_not_match(hopsim):
    done = run(hopsim, "pvm_psend(tids[1 - me], 6, &me, 1, PVM_INT);\nget(1 - me, 7);", "-n", 2, "-q",
               "--compute", "declared", status=3)
    assert done.stderr == """\
hopsim: deadlock at 106.6 us: 2 tasks wait and nothing can wake them
  2 tasks wait for each other in a cycle: task 0 -> task 1 -> task 0
  task 0 (p, t40001 on node0) waits in pvm_recv at p.c:8 for tag 7 from task 1 (t80001)
      in its mailbox but not matching: tag 6 from task 1, 4 B, sent at p.c:10
      get was called from main at p.c:11
  task 1 (p, t80001 on node1) waits in pvm_recv at p.c:8 for tag 7 from task 0 (t40001)
      in its mailbox but not matching: tag 6 from task 0, 4 B, sent at p.c:10
      get was called from main at p.c:11
"""
    assert done.result["blocked"][0].items() >= {
        "task": 0, "host": "node0", "call": "pvm_recv", "file": "p.c", "line": 8, "waits_for": [1]}.items()
    assert [message["tag"] for message in done.result["unmatched"]] == [6, 6]


def test_a_partner_that_has_ended(hopsim):
    done = run(hopsim, "if (me == 0) get(1, 7); else sleep(2);", "-n", 2, "--compute", "declared", status=3)
    assert "task 1 ended at 2 s" in done.stderr
    assert done.result["time_s"] == 2


def test_thousands_stuck_alike_are_one_line(hopsim):
    done = run(hopsim, "get((me + 1) % count, me);", "-n", 4096, "--hosts", 4096, "-q", status=3)
    assert "4,096 tasks (0-4095) are alike" in done.stderr
    assert len(done.stderr.splitlines()) == 4
    assert len(done.result["blocked"]) == len(done.result["cycle"]) == 4096


def test_spawned_tasks_that_are_left_behind(hopsim):
    done = run(hopsim, "if (pvm_parent() < 0) pvm_spawn(argv[0], 0, 0, 0, 2, 0); else pvm_recv(-1, -1);", status=3)
    assert "2 spawned tasks left behind" in done.stderr


def test_a_routing_deadlock_names_its_channels(hopsim):
    body = "static char big[9999]; pvm_psend(tids[(me + 2) % 4], 1, big, 9999, PVM_BYTE); pvm_recv(-1, 1);"
    ring = ["-p", "ring", "--hosts", 4, "-n", 4]
    done = run(hopsim, body, *ring, "--set", "datelines=false", status=3)
    assert done.result["locked_channels"] == ["node0 -> node1", "node1 -> node2", "node2 -> node3", "node3 -> node0"]
    run(hopsim, body, *ring, status=0)


@pytest.mark.parametrize("call, loop", [
    ("pvm_nrecv", "while (pvm_nrecv(-1, 3) == 0) {}"),
    ("pvm_probe", "while (pvm_probe(-1, 3) == 0) sleep(1);"),
    ("pvm_gsize", 'pvm_joingroup("g"); while (pvm_gsize("g") + pvm_gsize("h") < 3) {}')])
def test_tasks_that_can_only_poll(hopsim, call, loop):
    done = run(hopsim, f"if (me == 0) get(1, 1);\n{loop}", "-n", 2, status=3)
    assert f"keeps polling with {call} at p.c:11" in done.stderr


def test_polling_a_while_and_giving_up_is_no_deadlock(hopsim):
    done = run(hopsim, "for (int i = 0; i < 2000000; i++) pvm_nrecv(-1, -1);", status=0)
    assert done.result["time_s"] == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize("mode", ["counted", "declared", "measured"])
@pytest.mark.parametrize("wait", ["while (!pvm_nrecv(-1, 1)) {}", "while (hopsim_now() < 1000) {}"])
def test_a_long_spin_ends_on_time(hopsim, mode, wait):
    body = f"if (me == 1) {{ {wait} }} else {{ sleep(1000); pvm_psend(tids[1], 1, 0, 0, PVM_BYTE); }}"
    done = run(hopsim, body, "-n", 2, "--compute", mode, status=0)
    latest = 1100 if mode == "measured" else 1001  # a stall of the real machine is measured too, and scaled up
    assert 1000 <= done.result["per_task"][1]["end_s"] <= latest


@pytest.mark.parametrize("fault, words", [
    ("*(volatile int *)8 = 1;", "crashed with SIGSEGV (Segmentation fault) at p.c:11"),
    ("sink = 7 / sink;", "crashed with SIGFPE (Floating point exception) at p.c:11"),
    ("abort();", "crashed with SIGABRT (Aborted) at p.c:11"),
    ("((void (*)(void))sink)();", "crashed with SIGSEGV"),
    ("deeper(0);", "crashed with a stack overflow at p.c:7"),
    ("volatile char huge[100 << 20]; huge[sink] = 1; sink = huge[1];", "crashed with a stack overflow"),
    ("exit(5);", "ended with status 5")])
def test_a_failure_names_the_task_and_loses_no_output(hopsim, fault, words):
    body = 'if (me == 0) { printf("half a line"); get(1, 1); } sleep(1); puts("last words");\n'
    done = run(hopsim, body + f"{{ {fault} }}", "-n", 2, status=1)
    assert words in done.stderr
    if "huge" not in fault:  # that frame is made on entry to main
        assert "task 1 (p, t80001 on node1) " + words in done.stderr
        assert done.stdout == "last words\nhalf a line"


def test_an_overflow_is_noticed_on_a_shared_stack(hopsim):
    done = run(hopsim, "sleep(1); if (me == 1999) deeper(0);", "-n", 2000, status=1)
    assert "task 1999 " in done.stderr and "stack overflow" in done.stderr


@pytest.mark.parametrize("mode", ["counted", "declared"])
@pytest.mark.parametrize("endless", ["for (;;) sink++;", "for (long i = 0; i < 999999999999; i++) sink++;"])
def test_a_time_out_says_where_each_task_is(hopsim, mode, endless):
    body = f'if (me == 0) get(1, 1); puts("started");\n{endless}'
    done = run(hopsim, body, "-n", 2, "--timeout", 0.5, "--compute", mode, status=4)
    assert "timed out after 0.5 s" in done.stderr
    assert [(task["call"], task["line"]) for task in done.result["blocked"]] == [("pvm_recv", 8), (None, 11)]
    assert done.stdout == "started\n"


def test_ctrl_c(hopsim):
    source = hopsim.write("p.c", PROGRAM % 'puts("started"); fflush(stdout);\nfor (;;) sink++;')
    child = subprocess.Popen([hopsim.executable, "run", source], cwd=hopsim.folder, env=hopsim.environment,
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert child.stdout.readline() == "started\n"
    child.send_signal(signal.SIGINT)
    report = child.communicate(timeout=60)[1]
    assert child.returncode == 4
    assert "interrupted" in report and "task 0 (p, t40001 on node0) is computing at p.c:1" in report


def test_until_shows_only_what_was_printed_by_then(hopsim):
    done = run(hopsim, 'for (int i = 1; i < 9; i++) { hopsim_compute(40e6); printf("%d", i); }', "--until", "3.5s",
               status=4)
    assert (done.stdout, done.result["time_s"]) == ("123", 3.5)


@pytest.mark.parametrize("count", [10, 20, 50, 100, 1000])
@pytest.mark.not_sanitized("ASan reports the mistake of the program")
def test_writing_past_a_block_leaves_the_simulator_whole(hopsim, count):
    body = f"""puts("before"); volatile int *short_by_sizeof = malloc({count} + sink);
        for (int i = 0; i < {count}; i++) short_by_sizeof[i] = -1;
        pvm_psend(tids[0], 1, (int *)short_by_sizeof, {count}, PVM_INT); get(0, 1);
        sink = (long)malloc(5000);"""
    done = run(hopsim, body, status=1)
    assert done.stdout == "before\n"
    assert "crashed with SIGABRT (Aborted) at p.c:13" in done.stderr


@pytest.mark.not_sanitized("ASan reports the mistake of the program")
def test_the_others_go_on_after_a_spawned_task_frees_a_block_twice(hopsim):
    body = """if (pvm_parent() < 0) { pvm_spawn(argv[0], 0, 0, 0, 1, 0); sleep(1);
                                sink = (long)malloc(9999); puts("on"); }
        else { void *volatile block = malloc(5000); sink = (long)malloc(5000); free(block); free(block); }"""
    assert run(hopsim, body, "--timeout", 20, status=1).stdout == "on\n"


@pytest.mark.parametrize("turn, step", [
    ("pvm_nrecv(-1, -1);", 1e-6), ("hopsim_now();", 30e-9), ("hopsim_now(); pvm_nrecv(-1, -1);", 1.03e-6)])
def test_a_loop_that_ends_by_counting_keeps_its_time(hopsim, turn, step):
    body = f"if (me == 0) sleep(1000); else for (int i = 0; i < 1500000; i++) {{ {turn} }}"
    done = run(hopsim, body, "-n", 2, "--compute", "declared", status=0)
    assert done.result["per_task"][1]["end_s"] == pytest.approx(1.5e6 * step, rel=0.001)


def test_many_short_waits_in_a_row_do_not_grow(hopsim):
    body = "for (int i = 0; i < 300; i++) for (double end = hopsim_now() + 1; hopsim_now() < end;) {}"
    assert run(hopsim, body, status=0).result["time_s"] == pytest.approx(300, rel=0.001)


def test_files_are_touched_in_the_order_of_simulated_time(hopsim):
    body = """hopsim_compute(40e6 * (3 - me)); FILE *log = fopen("log", "a"); fprintf(log, "%d", me); fclose(log);"""
    run(hopsim, body, "-n", 3, "--until", "2.5s", status=4)
    assert (hopsim.folder / "log").read_text() == "21"


def test_caught_output_reaches_its_file_in_a_deadlock(hopsim):
    body = """if (pvm_parent() > 0) return puts("child") < 0;
        FILE *log = fopen("log", "w"); pvm_catchout(log); pvm_spawn(argv[0], 0, 0, 0, 1, 0); fclose(log); get(0, 1);"""
    run(hopsim, body, status=3)
    assert (hopsim.folder / "log").read_text() == "[t80001] BEGIN\n[t80001] child\n[t80001] EOF\n"


def test_pvm_errno_and_the_siblings_are_the_tasks_own(hopsim):
    body = """extern int pvm_errno; if (me == 0) tids[1] = pvm_gsize("none"); sleep(1);
        printf("%d %d\\n", pvm_errno, tids[1] < 0);"""
    assert sorted(run(hopsim, body, "-n", 2, status=0).stdout.splitlines()) == ["-19 1", "0 0"]


@pytest.mark.parametrize("count", [200, 1000, 100_000])
def test_a_receive_that_overruns_a_local_array_is_a_crash(hopsim, count):
    body = f"""int few[4]; pvm_psend(tids[me], 1, calloc({count}, 4), {count}, PVM_INT);
        pvm_precv(-1, 1, few, {count}, PVM_INT, 0, 0, 0);"""
    done = run(hopsim, body, "-n", 3, status=1)
    assert "task 0 (p, t40001 on node0) crashed with SIGSEGV" in done.stderr and "p.c:11" in done.stderr
