"""hopsim console, from scripts and at a terminal."""
import json
import re

import pytest

from terminal import Terminal

ACTOR = r"""#include <hopsim.h>
#include <pvm3.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static void caught(int number) { printf("caught %d at %g\n", number, hopsim_now()); }
int main(int argc, char** argv) {
  int me = pvm_mytid(), *siblings, host = 0;
  char text[4096];
  for (char** deed = argv + 1; *deed; deed++) {
#define ON(word) if (strcmp(*deed, word) == 0)
    ON("hello") printf("t%x of %d by %d at %.3f\n", me, pvm_siblings(&siblings), pvm_parent(), hopsim_now());
    ON("sleep") sleep(10);
    ON("wait") pvm_recv(-1, 7);
    ON("poll") while (!pvm_nrecv(-1, 7)) continue;
    ON("spin") for (volatile int i = 0;; i++) continue;
    ON("send") pvm_initsend(0), pvm_send((int)strtol(*++deed, NULL, 16), 7);
    ON("child") { pvm_spawn(argv[0], deed + 1, 0, "", 1, NULL); pvm_recv(-1, 7); break; }
    ON("join") pvm_joingroup("team");
    ON("meet") pvm_barrier("team", 3);
    ON("catch") signal(SIGUSR1, caught);
    ON("stay") pvm_setopt(PvmNoReset, 1);
    ON("put") pvm_putinfo("note", pvm_initsend(0), PvmMboxPersistent);
    ON("get") printf("note %d\n", pvm_recvinfo("note", 0, 0) > 0);
    ON("watch") { pvm_notify(PvmHostAdd, 7, 1, NULL); pvm_recv(-1, 7); pvm_upkint(&host, 1, 1); puts("added"); }
    ON("show") ++deed, printf("%s=%s\n", *deed, getenv(*deed) ? getenv(*deed) : "(none)");
    ON("pwd") puts(getcwd(text, sizeof text));
    ON("read") printf("read %d\n", getchar());
    ON("fail") return 5;
    ON("crash") abort();
  }
  return 0;
}
"""


@pytest.fixture(scope="module")
def actor_source(tmp_path_factory):
    path = tmp_path_factory.mktemp("console") / "source.c"
    path.write_text(ACTOR)
    return path


@pytest.fixture
def console(hopsim, actor_source):
    built = actor_source.with_name("actor")
    if not built.exists():
        hopsim("cc", "-g", "-O0", actor_source, "-o", built)
    (hopsim.folder / "actor").symlink_to(built)

    def obey(script, *options, status=0):
        done = hopsim("console", "--hosts", 4, "--json", "result.json", *options, status=status,
                      stdin=script.replace("; ", "\n"))
        done.lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
        done.result = json.loads((hopsim.folder / "result.json").read_text())
        return done
    return obey


def test_hosts_come_and_go(console):
    assert console("delete node2 node0 nix; conf; mstat node1 node2; add node1 node2 sp=500; conf; id").lines == [
        "1 successful", "HOST STATUS", "node2 deleted", "node0 Bad parameter", "nix No such host",
        "3 hosts, 1 data format", "HOST DTID ARCH SPEED DSIG", "node0 40000 LINUX64 1000 0x00408c41",
        "node1 80000 LINUX64 1000 0x00408c41", "node3 100000 LINUX64 1000 0x00408c41",
        "node1 ok", "node2 No such host", "1 successful", "HOST DTID", "node1 Duplicate host", "node2 c0000",
        "4 hosts, 1 data format", "HOST DTID ARCH SPEED DSIG", "node0 40000 LINUX64 1000 0x00408c41",
        "node1 80000 LINUX64 1000 0x00408c41", "node2 c0000 LINUX64 500 0x00408c41",
        "node3 100000 LINUX64 1000 0x00408c41", "t40000"]


def test_tasks_notice_hosts_of_a_hostfile(hopsim, console):
    hopsim.write("hosts", "alpha\nbeta\n&gamma\n")
    done = console("spawn -alpha actor watch; spawn -beta actor wait; run; add gamma; delete beta; run",
                   "--hostfile", "hosts")
    assert "added" in done.lines and done.lines[-1].endswith("no task is left")


def test_a_host_fails_while_time_passes(console):
    done = console("spawn -node1 actor wait; run until 2 s; mstat node1; pstat 80001; spawn -node1 actor; "
                   "run for 200 s; mstat node1; jobs", "--set", "failures=[{host: node1, at: 1 s}]", status=4)
    assert done.lines[3:] == ["at 2 s: no task is left", "node1 Host failed", "t 80001 Host failed", "[2]",
                              "0 successful", "Host failed", "at 202 s: no task is left", "node1 No such host"]


def test_nothing_starts_without_the_master(console):
    done = console("run until 2 s; spawn actor; add node1", "--set", "failures=[{host: node0, at: 1 s}]", status=2)
    assert done.stderr.count("master host has failed") == 2


def test_spawn_counts_places_and_marks(console):
    done = console("spawn -2 -> actor hello; run until 1s; spawn -node3 actor hello read; spawn -LINUX64 actor")
    assert done.lines[:9] == ["[1]", "2 successful", "t80001", "tc0001", "[1:t80001] t80001 of 2 by -35 at 0.000",
                              "[1:tc0001] tc0001 of 2 by -35 at 0.000", "[1] finished", "at 1 s: no task is left",
                              "[2]"]
    assert {"t100001 of 1 by -35 at 1.000", "read -1", "[3] finished"} <= set(done.lines)
    assert done.result["tasks"] == 4


def test_output_goes_to_files_with_that_of_children(hopsim, console):
    hopsim.write("log", "old\n")
    console("spawn ->log nix", status=2)
    assert (hopsim.folder / "log").read_text() == "old\n"
    (hopsim.folder / "a b").mkdir()
    console('spawn ->log actor child hello send 80001; run; spawn ->>log "-node0:a b" actor pwd')
    assert (hopsim.folder / "log").read_text() == (
        f"[1:tc0001] tc0001 of 1 by 524289 at 0.000\n[2:t40001] {hopsim.folder}/a b\n")


def test_output_replaces_no_input(hopsim, console):
    script = "spawn ->script actor hello\nspawn ->actor actor\nspawn ->result.json actor\n"
    assert "3 commands refused" in console("", hopsim.write("script", script), status=2).stderr
    assert (hopsim.folder / "script").read_text() == script


def test_ps_jobs_and_groups(console):
    lines = console("spawn -2 actor join meet; spawn -node0 actor sleep; run for 1s; echo =; "
                    "ps; ps -nnode1; ps -al; jobs; pstat t80001 80009; gstat; gstat nix; halt").lines
    shown = "\n".join(re.sub(r" at \S*source.c:\d+", "", line) for line in lines[lines.index("=") + 1:])
    barrier = 'actor waits in pvm_barrier for 1 more task at the barrier of group "team".*'
    assert re.match(rf"""HOST TID COMMAND STATE\nnode0 40001 actor is sleeping
HOST TID COMMAND STATE\nnode1 80001 {barrier}
HOST TID PTID PID COMMAND STATE\nnode0 40001 - \d+ .*\nnode1 80001 - .*\nnode2 c0001 - .*
1: t80001 tc0001\n2: t40001\nt 80001 run\nt 80009 No such task
group team: 2 members\n0 t80001\n1 tc0001\nbarrier: 2 of 3 have come: t80001 tc0001\nnix No such group""", shown), shown


def test_signals(console):
    done = console("spawn actor catch child wait; run; run until 3s; sig usr1 80001; run; kill -c 80001; jobs; "
                   "kill 80001 80001")
    assert "caught 10 at 3" in done.lines
    assert done.lines[-3:] == ["1: t80001", "[1] finished", "t80001 No such task"]


def test_reset_spares_who_asks_and_empties_the_mailbox(console):
    done = console("spawn actor put wait; spawn actor stay wait; run; spawn actor get; run; reset; jobs; "
                   "spawn actor get; run; halt")
    assert [line for line in done.lines if re.match(r"note|\d:", line)] == ["note 1", "2: tc0001", "note 0"]


def test_variables(console):
    done = console('setenv A=1 2; setenv B "x # y" # comment; setenv C 3; export A B C; unexport B; setenv B; export; '
                   "spawn actor show A show B show C")
    assert done.lines[:2] + done.lines[5:8] == ["B=x # y", "PVM_EXPORT=A:C", "A=1 2", "B=(none)", "C=3"]


def test_tracing_follows_the_mask_and_costs_nothing(hopsim, console):
    job = "actor child send 80001"
    done = console(f"trace - *; trace + pvm_send RECV; trace; spawn -@events {job}")
    assert done.lines[0] == "traced: recv send"
    events = [re.fullmatch(r"\[T1:(\w+)\] [\d.]+ .?s: (.*?)( at \S*source.c:\d+)?", line).group(1, 2)
              for line in (hopsim.folder / "events").read_text().splitlines()]
    assert [event for tid, event in events if tid == "tc0001"] == [
        "actor is spawned on node2", "pvm_send", "ended with status 0"]
    assert ("t80001", "pvm_recv") in events
    assert done.result == console(f"spawn {job}").result


def test_pausing_changes_no_prediction(console):
    whole = console("spawn matmul 64")
    pieces = console("spawn matmul 64; step; step 25; ps -a; run for 1 ms; ps -a; step 2; run until 15ms; run")
    assert pieces.result == whole.result and whole.result["messages"] > 0
    times = [line for line in pieces.lines if line.startswith("at ")]
    assert len(set(times)) == 6 and times[4].startswith("at 15 ms")


@pytest.mark.parametrize("deed, state", [("wait", "1 task waiting"), ("poll", "1 task polling")])
def test_a_session_outlasts_waiting_in_vain(console, deed, state):
    done = console(f"spawn actor {deed}; run; run until 1000 s; time; spawn actor send 80001; run")
    assert state in done.lines[3] and "1000 s" in done.lines and done.result["outcome"] == "finished"


@pytest.mark.parametrize("script, status, words", [
    ("spawn actor wait; quit; halt", 3, "waits in pvm_recv"), ("spawn -3 actor spin; step 9; halt", 0, "predicted"),
    ("spawn actor fail", 1, "ended with status 5"), ("", 0, "predicted time 0 s"),
    ("spawn actor crash; run; echo on", 1, "crashed with SIGABRT")])
def test_outcomes(console, script, status, words):
    done = console(script, status=status)
    assert words in done.stderr and ("on" in done.lines) == ("echo" in script)


def test_a_time_out_ends_the_session(console):
    done = console("spawn actor spin; run; echo on", "--timeout", 0.2, status=4)
    assert "timed out" in done.stderr and "on" not in done.lines


def test_mistakes_are_reported_with_their_lines(hopsim, console):
    hopsim.write("broken.c", "int main( {")
    mistakes = {
        "spwan actor": "did you mean spawn?", "conf now": "usage: conf", "kill me": "'me' is no tid",
        "kill -c": "a tid is needed", "sig 99 40001": "99", "run until 5": "unit", "run until 1 ms": "1 s already",
        "run for 100 s 2": "usage: run", "run for 8640000 s": "100 days", "step 0": "0", "ps -q": "no option '-q'",
        "ps -nnix": "'nix' is no host", "trace sned": "'sned' is no call", "spawn -0 actor": "0",
        "spawn -2": "needs a program", "spawn nix": "'nix' is no executable", "spawn -nix actor": "no host or arch",
        "spawn mpi-pi": "MPI program", "spawn ->no/file actor": "no/file", 'echo "a': "quote",
        "setenv =1": "no name", "spawn -:nix actor": "no folder", "spawn broken.c": "",
    }
    done = console("; ".join(["run until 1 s", *mistakes, "echo on"]), status=2)
    for number, cause in enumerate(mistakes.values(), 2):
        assert re.search(f"hopsim: standard input:{number}: .*{re.escape(cause)}", done.stderr), cause
    assert done.lines[-1] == "on" and done.result["outcome"] == "refused"


def test_scripts_as_people_save_them(hopsim, console):
    hopsim.write("script", "\ufeff# set up\r\n\r\n\tECHO  a\u00a0b \r\nHelp Step".encode())
    assert console("", "script").lines == ["a b", "step [COUNT] Go to the next instant at which something happens"]
    assert "cannot be opened" in console("", "missing", status=2).stderr
    assert "at most 1 MiB" in console("", "/dev/zero", status=2).stderr


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_kind_of_line_end_parts_commands(hopsim, end):
    done = hopsim("console", hopsim.write("script", end.join(["echo a", "", "echo b", "nonsense", ""])), status=2)
    assert done.stdout == "a\nb\n" and "script:4: there is no command" in done.stderr


def test_the_docs_have_every_command(hopsim, console):
    page = (hopsim.root / "docs/console.md").read_text()
    assert [line for line in console("help").lines if f"`{line.split()[0]}" not in page] == []


def test_editing_and_interrupting_at_a_terminal(hopsim, console):
    with Terminal(hopsim, "console") as terminal:
        terminal.answer("pvm 0 s> ", "cho one\x01e")
        terminal.expect("\none\r\n")
        terminal.answer("pvm 0 s> ", "\x1b[A more")
        terminal.expect("\none more\r\n")
        terminal.answer("pvm 0 s> ", "nonsense")
        terminal.expect("no command")
        terminal.answer("pvm 0 s> ", "half a line", end="")
        terminal.expect("half a line")
        terminal.type("\x03")
        terminal.answer("pvm 0 s> ", "spawn actor hello spin")
        terminal.answer("pvm 0 s> ", "run")
        terminal.expect("t80001 of 1")
        terminal.type("\x03")
        terminal.expect("paused, with 1 task")
        terminal.answer("s> ", "kill 80001")
        terminal.answer("s> ", "", end="\x04")
        terminal.expect("predicted time")


def test_ctrl_c_drops_a_line_whenever_it_comes(hopsim):
    with Terminal(hopsim, "console") as terminal:
        for _ in range(100):
            terminal.answer("s> ", "x" * 200, end="")
            terminal.expect("x")  # so the editor is between two reads more often than not
            terminal.type("\x03")
        terminal.answer("s> ", "quit")


def test_a_rebuilt_program_is_loaded_afresh(hopsim):
    with Terminal(hopsim, "console") as terminal:
        for word in "first", "second":
            source = hopsim.write("say.c", f'#include <stdio.h>\nint main(void) {{ puts("{word}"); return 0; }}')
            hopsim("cc", source, "-o", "built")
            for program in "built", source:
                terminal.answer("s> ", f"spawn -> {program}")
                terminal.answer("s> ", "run")
                terminal.expect(f"] {word}")
        terminal.answer("s> ", "quit")


def test_spawn_stops_in_gdb(hopsim, console):
    with Terminal(hopsim, "console") as terminal:
        terminal.answer("pvm 0 s> ", "spawn -? actor hello")
        terminal.answer("pvm 0 s> ", "run")
        terminal.answer("(gdb) ", "print argv[1]")
        terminal.expect('"hello"')
        terminal.answer("(gdb) ", "continue")
        terminal.expect("no task is left")
        terminal.answer("s> ", "quit")
        terminal.expect("predicted time")


def test_no_later_run_times_out_at_the_prompt_of_gdb(hopsim, console):
    with Terminal(hopsim, "console", "--timeout", 1) as terminal:
        for pause in 0, 1.5:
            terminal.answer("s> ", "spawn -? actor hello")
            terminal.answer("s> ", "run")
            terminal.answer("(gdb) ", f"shell sleep {pause}")
            terminal.answer("(gdb) ", "continue")
            terminal.expect("no task is left")
        terminal.answer("s> ", "quit")


def test_source_lines_do_not_follow_a_tasks_folder(hopsim):
    hopsim.write("actor.c", ACTOR)
    assert "pvm_mytid at actor.c:" in hopsim("console", stdin="spawn -@ -:.. actor.c\n").stdout


@pytest.mark.parametrize("command, cause", [
    ("sig BOGUS 40001", "is no signal"), ("ps -n node1", "ps -nnode1"), ("spawn mpi-pi", "mpi-pi is an MPI program")])
def test_a_slip_is_explained(hopsim, command, cause):
    assert cause in hopsim("console", stdin=command, status=2).stderr
