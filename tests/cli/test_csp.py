"""CSP models: what they compute, how long they take and where they run."""
import csv
import json
import re
from textwrap import dedent

import pytest

from conftest import ROOT

# An operation, a byte and a timer's tick each take 1 us.
PLATFORM = "topology: full\nhosts: 4\nts: 100 us\ntw: 1 us/B\nspeed: 1 Mop/s\nquantum: 1 ms\n"
LANGUAGE = (ROOT / "tests/cli/csp/language.occ").read_text()
EXAMPLE = re.search(r"```occam\n(.*?)```", (ROOT / "docs/csp.md").read_text(), re.S)[1]


@pytest.fixture
def run(hopsim):
    def run_model(text, *options, status=0):
        return hopsim.run("-p", hopsim.write("p.yaml", PLATFORM), *options, hopsim.write("m.occ", dedent(text)),
                          status=status)
    return run_model


def microseconds(done):
    return done.result["time_ps"] / 1e6


def states(done):
    return {process["name"]: {state: round(time * 1e6) for state, time in process["states_s"].items() if time}
            for process in done.result["processes"]}


def hosts(done):
    return {process["name"]: int(process["host"][4:]) for process in done.result["processes"]}


@pytest.mark.parametrize("saved", [
    LANGUAGE, LANGUAGE.replace("\n", "\r\n"), "\ufeff" + LANGUAGE, LANGUAGE.replace("\n", " \t \n"),
    LANGUAGE.rstrip()], ids=["plain", "crlf", "bom", "trailing blanks", "no last line end"])
def test_the_language(hopsim, saved):
    done = hopsim.run(hopsim.write("M.OCC", saved))
    assert done.stdout.splitlines() == re.findall(r"-- => (.*)", LANGUAGE)


def test_the_example_of_the_docs(run):
    done = run(EXAMPLE, "--var", "jobs=2")
    assert done.stdout == "1 squared is 1\n2 squared is 4\n"
    assert microseconds(done) == 2 * (1100 + 40000 + 104)
    assert done.result["channels"][0] == {
        "name": "work", "from": 0, "to": 1, "external": True, "messages": 2, "bytes": 2000, "busy_s": 0.0022}
    assert re.search(r"worker +node1 +80 ms +- +- +- +- +- +2.408 ms", done.stderr)
    assert re.search(r"work +farmer +worker +external +2 +2000 +2.2 ms", done.stderr)


def test_each_state(run):
    done = run("""
        CHAN OF ANY far, near:
        PAR
          SEQ | p
            WAIT(300)
            far ! [1.0, 2.0, 3.0]
          [3]REAL x:
          SEQ | q
            ALT
              far ? x
                near ! TRUE | 50
          BOOL b:
          SEQ | r
            near ? b
            SERV(20)
        MAP one: p
        MAP two: q, r
        """, "--set", "local.ts=7us", "--set", "local.tw=1us/B")
    assert states(done) == {"p": {"S-TIM": 300, "IOEXT": 124}, "q": {"S-ALT": 300, "IOEXT": 124, "IOINT": 57},
                            "r": {"S-COM": 424, "IOINT": 57, "EXEC": 20}}
    assert [channel["external"] for channel in done.result["channels"]] == [True, False]


def test_the_overhead_of_a_send_comes_before_the_meeting(run):
    done = run("""
        CHAN OF INT c:
        PLACED PAR
          c ! 1
          INT x:
          SEQ
            WAIT(50)
            c ? x
        """, "--set", "overhead.send=30us", "--set", "overhead.receive=5us")
    assert microseconds(done) == 50 + 104 + 5


def test_low_priority_is_sliced_and_high_priority_is_not(run):
    done = run("""
        PRI PAR
          PAR i = 0 FOR 2
            SEQ | high
              WAIT(500)
              SERV(3000)
              PRINT("high", i)
          PAR i = 0 FOR 2
            SEQ | low
              SERV(2000)
              PRINT("low", i)
          SEQ | idle
            WAIT(600)
            PRINT("idle")
        """)
    assert done.stdout.split("\n")[:3] == ["high 0", "high 1", "idle"]
    ends = {task["program"]: round(task["end_s"] * 1e6) for task in done.result["per_task"]}
    assert [ends[name] for name in ("high[0]", "high[1]", "low[0]", "low[1]")] == [3500, 6500, 9000, 10000]
    assert states(done)["high[1]"] == {"S-TIM": 500, "RQ": 3000, "EXEC": 3000}


MERGE = """
    [3]CHAN OF INT c:
    PAR
      SEQ round = 0 FOR 3
        INT x:
        ALT i = 0 FOR 3
          c[i] ? x
            PRINT(x)
      PAR i = 0 FOR 3
        c[2 - i] ! 2 - i
    """


def test_alt_picks_by_the_seed_and_pri_alt_in_order(run):
    orders = [run(MERGE, "--seed", seed).stdout for seed in range(16)]
    assert {order[0] for order in orders} == {"0", "1", "2"}
    assert run(MERGE, "--seed", 5).stdout == orders[5]
    assert {run(MERGE.replace("ALT", "PRI ALT"), "--seed", seed).stdout for seed in range(4)} == {"0\n1\n2\n"}


@pytest.mark.parametrize("delay, printed, time", [(40, "1", 40), (60, "late\n1", 60)])
def test_a_time_out(run, delay, printed, time):
    done = run(f"""
        CHAN OF INT c:
        PAR
          SEQ
            WAIT({delay})
            c ! 1
          INT x:
          SEQ
            ALT
              c ? x
                SKIP
              clock ? AFTER 50
                SEQ
                  PRINT("late")
                  c ? x
            PRINT(x)
        """)
    assert (done.stdout.strip(), microseconds(done)) == (printed, time)


def test_polling(run):
    done = run("""
        CHAN OF BOOL done:
        PLACED PAR
          SEQ
            WAIT(95)
            done ! TRUE
          BOOL ended:
          INT polls:
          SEQ
            WHILE NOT ended
              PRI ALT
                done ? ended
                  SKIP
                TRUE & SKIP
                  SEQ
                    polls := polls + 1
                    SERV(10)
            PRINT(polls)
        """)
    assert done.stdout == "10\n"


def test_a_par_in_a_loop_keeps_its_tasks(run):
    done = run("""
        SEQ round = 0 FOR 1000
          PLACED PAR i = 0 FOR 2
            PAR
              WAIT(1 + i)
              SERV(1)
        """)
    assert (done.result["tasks"], microseconds(done)) == (5, 2000)


def test_servers_finish_their_work_and_their_timers_stop(run):
    done = run("""
        CHAN OF INT c:
        PAR
          SEQ
            WAIT(25)
            c ! 1
          SERVER WHILE TRUE
            INT x, now:
            SEQ
              clock ? now
              ALT
                c ? x
                  SEQ
                    SERV(5)
                    PRINT("served")
                clock ? AFTER now PLUS 10
                  PRINT("tick")
        """)
    assert (done.stdout.split(), microseconds(done)) == (["tick", "tick", "served"], 30)


NODES = """
    PLACED PAR i = 0 FOR 3
      PLACED PAR j = 0 FOR 2
        SEQ | node
          SKIP
    """


@pytest.mark.parametrize("lines, expected", [
    ([], [0, 1, 2, 3, 0, 1]),
    (["MAP a: node"], [0] * 6),
    (["MAP", "MAP a: node[0], node[2][1]", "MAP NODE0: node[1]", "MAP 3: node[2][0]"], [1, 1, 0, 0, 3, 1]),
    (["MAP", "  MAP a: node[1][1]", "  MAP b: node"], [1, 1, 1, 0, 1, 1]),
    (["MAP node1: node[0]"], [1, 1, 2, 3, 0, 2])])
def test_placement(run, lines, expected):
    assert list(hosts(run(dedent(NODES) + "\n".join(lines))).values()) == expected


def test_placed_pars_in_sequence_use_the_same_hosts(hopsim, run):
    done = run("""
        SEQ
          PLACED PAR i = 0 FOR 2
            SEQ | first
          PLACED PAR i = 0 FOR 2
            SEQ | second
        """, "--map", hopsim.write("hosts.txt", "3 2"))
    assert hosts(done) == {"main": 3, "first[0]": 3, "first[1]": 2, "second[0]": 3, "second[1]": 2}


def test_var_sets_a_val_of_any_type(run):
    model = """
        VAL INT block.size IS 1:
        VAL REAL r IS 1:
        VAL b IS FALSE:
        [block.size]INT a:
        PRINT(SIZE a, r, b)
        """
    assert run(model, "--var", "block_size=1e2", "--var", "r=0.25", "--var", "b=true").stdout == "100 0.25 TRUE\n"
    assert "it has b, block_size, r" in run(model, "--var", "size=2", status=2).stderr
    assert "m.occ:2:9: --var gives" in run(model, "--var", "block_size=2.5", status=2).stderr


def test_sweep_has_a_serial_run_for_each_value(hopsim):
    model = hopsim.write("m.occ", "VAL work IS 1:\nPLACED PAR i = 0 FOR hosts\n  SERV(work / hosts)\n")
    hopsim("sweep", "--hosts", "2,4", "--var", "work=4000,8000", "--baseline", "serial", "--csv", "rows.csv", model)
    rows = list(csv.DictReader((hopsim.folder / "rows.csv").open()))
    assert [(float(row["time_s"]), float(row["speedup"])) for row in rows] == [
        (5e-5, 2), (2.5e-5, 4), (1e-4, 2), (5e-5, 4)]


def test_a_scenario_names_a_bundled_model(hopsim):
    assert hopsim.run(hopsim.write("s.yaml", "program: oab.occ\nhosts: 4\n")).result["messages"] == 3


def test_trace_and_profile(hopsim, run):
    done = run(EXAMPLE, "--trace", "trace.json", "--profile")
    assert re.search(r"120 ms .* SERV at m.occ:17:9", done.stderr)
    assert "farmer" in json.dumps(json.loads((hopsim.folder / "trace.json").read_text()))


@pytest.mark.parametrize("option, model", [
    ("--until=1ms", "WHILE TRUE\n  SERV(1)\n"),
    ("--timeout=0.5", "WHILE TRUE\n  SEQ\n    SEQ i = 0 FOR 100000000\n      SKIP\n    WAIT(1)\n")])
def test_a_stopped_run_says_where(run, option, model):
    assert re.search(r"process 0 \(main on node0\) is computing at m.occ:[23]:", run(model, option, status=4).stderr)


def test_a_writer_vanishes_with_its_host(run):
    done = run("""
        CHAN OF INT c, idle:
        INT x, y:
        PLACED PAR
          SEQ
            WAIT(20)
            PRI ALT
              c ? x
                PRINT("got it")
              clock ? AFTER 30
                PRINT("gave up")
          c ! 1
          SERVER idle ? y
        """, "--set", "failures=[{host: node1, at: 10us}, {host: node3, at: 1s}]")
    assert (done.stdout, microseconds(done)) == ("gave up\n", 30)
    assert states(done)["main.2"] == {"S-COM": 10}
