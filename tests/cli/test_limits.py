"""Input past a limit of docs/limits.md is turned down under a cap on memory and CPU time. Large input below is not."""
import subprocess

import pytest
from conftest import SANITIZED

MIB = 1 << 20
COSTS = "--set ts=1us --set tw=1ns/B"
needs_address_cap = pytest.mark.not_sanitized("ASan's shadow memory does not fit under a cap on address space")


def capped(hopsim, line, files, caps=()):
    """Runs a line of bash. Files are made by functions, so that only a test that runs pays for them."""
    for name, text in files.items():
        hopsim.write(name, text())
    usual = ["--cpu=60"] if SANITIZED else ["--cpu=10", f"--as={1024 * MIB}"]
    environment = {**hopsim.environment, "PATH": f"{hopsim.executable.parent}:{hopsim.environment['PATH']}"}
    return subprocess.run(["prlimit", *usual, "prlimit", *caps, "bash", "-c", line], cwd=hopsim.folder, env=environment,
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=120)


def each(count, form):
    return "".join(form.format(i, i + 1) for i in range(count))


def command(line):
    return f"hopsim {line}", {}


def reads(line, name, text):
    return f"hopsim {line} {name}", {name: text}


def yaml(text):
    return reads(f"platform {COSTS}", "p.yaml", text)


def dot(text):
    return reads(f"platform {COSTS}", "p.dot", lambda: f"graph {{ {text()} }}")


def xml(text):
    return reads("platform", "p.xml", lambda: f'<?xml version="1.0"?><platform version="4.1">{text()}</platform>')


def cluster(radical, more=""):
    costs = 'speed="1Gf" bw="1GBps" lat="1us"'
    return xml(lambda: f'<cluster id="c" prefix="n" suffix="" radical="{radical}" {costs} {more}/>')


def csp(text):
    return reads("run", "m.occ", text)


def hostfile(text):
    return reads("platform -p full --hosts 50000 --hostfile", "hosts", text)


def program(header, body, options=""):
    return reads(f"run {options}", "p.c", lambda: f"""#include <hopsim.h>
        #include <limits.h>
        #include <stdlib.h>
        #include <time.h>
        #include <{header}>
        int same(int n) {{ return n; }}
        int main(int argc, char **argv) {{ {body} }}""")


def pvm(body, options=""):
    return program("pvm3.h", body, options)


def mpi(body):
    return program("mpi.h", f"""int x; MPI_Request r; MPI_Datatype t = MPI_INT; MPI_Comm world = MPI_COMM_WORLD;
        MPI_Init(0, 0); {body} MPI_Finalize();""", "-n 2")


def linda(body):
    return program("linda.h", body)


def only_sends(size):
    return pvm(f"char *data = calloc({size}, 1); for (;;) pvm_psend(pvm_mytid(), 1, data, {size}, PVM_BYTE);")


def cases(table):
    return [pytest.param(*case, *rest, id=name) for name, (case, *rest) in table.items()]


HUGE_TYPE = "MPI_Type_create_hvector(INT_MAX, 1, 0, t, &t); MPI_Type_commit(&t);"
ALIASES = "a0: &a0 [x, x]\n" + each(25, "a{1}: &a{1} [*a{0}, *a{0}]\n")
DOUBLING_PROCS = "PROC p0()\n  SKIP\n:\n" + each(60, "PROC p{1}()\n  SEQ\n    p{0}()\n    p{0}()\n:\n") + "p60()\n"

READERS = ["platform p.yaml", "platform p.dot", "platform p.xml", "run s.yaml", "sweep s.yaml", "run m.occ",
           "calibrate t.csv", "platform --hostfile hosts", "generate -o out s.json", "run --replay s.schedule"]
ENDLESS = {f"endless {line}": ((f"ln -s /dev/zero {line.split()[-1]}; hopsim {line}", {}), "limit of 8 MiB")
           for line in READERS}

REFUSED = ENDLESS | {
    "endless map": (command("run --map /dev/zero pi"), "limit of 8 MiB"),
    "endless machine file": (command("mpiexec -f /dev/zero mpi-pi"), "limit of 8 MiB"),
    "endless FIFO": (("mkfifo p.yaml; yes > p.yaml & hopsim platform p.yaml", {}), "limit of 8 MiB"),
    "endless pipe": (("yes 1 2 | hopsim calibrate -", {}), "limit of 8 MiB"),
    "endless console line": (command("console /dev/zero"), "a line has at most 1 MiB"),
    "endless console script": (("yes | hopsim console", {}), "100 commands refused"),

    "hosts": (command("run --hosts 4194305 pi"), "from 1 to 4194304"),
    "shape": (command("platform torus --set shape=[4194304,4194304,4194304]"), "limit of 4194304 hosts"),
    "tasks": (command("run -n 4194305 pi"), "from 1 to 4194304"),
    "tasks of several programs": (command("mpiexec -n 4194304 mpi-pi : -n 1 mpi-pi"), "at most 4194304 tasks"),
    "spawn in the console": (("echo spawn -4194305 pi | hopsim console", {}), "from 1 to 4194304"),
    "time in the console": (("yes run for 2000h | hopsim console", {}), "no run can last over 100 days"),
    "time": (command("run --set ts=2401h pi"), "limit of 100 days"),
    "size": (command("compare --size 2TiB"), "limit of 1 TiB"),
    "jobs": (command("sweep -j 4097 pi"), "from 1 to 4096"),
    "list": (command("sweep --var a=1..1e18 pi"), "limit of 100000"),
    "points": (command("sweep --var a=1..1000 --var b=1..1000 pi"), "limit of 100000"),
    "points in a scenario": (reads("sweep", "s.yaml", lambda: "program: pi\nsweep: {hosts: 1..4000000}"),
                             "limit of 100000"),
    "rows of compare": (command("compare -p full --size 1..1000 --hosts 2..1000"), "at most 100000 points"),
    "links drawn": (command("platform full --hosts 4194304 --dot -"), "the limit is 100000"),
    "files of arguments": (("hopsim cc @0", {str(i): lambda i=i: f"@{i + 1} @{i + 1}" for i in range(30)}),
                           "over 2,000"),

    "YAML brackets": (yaml(lambda: "hosts: " + "[" * MIB), "nested more than 32 levels"),
    "YAML indentation": (yaml(lambda: "hosts:\n" + "- " * MIB), "nested more than 32 levels"),
    "YAML values": (yaml(lambda: "hosts: [" + "a," * MIB + "]"), "limit of a million values"),
    "YAML aliases": (yaml(lambda: ALIASES), "with aliases expanded"),
    "YAML keys": (yaml(lambda: each(101, "k{0}: 1\n")), "more than 100 keys"),
    "scenario aliases": (reads("run", "s.yaml", lambda: ALIASES), "with aliases expanded"),
    "failures": (yaml(lambda: "topology: full\nhosts: 20000\nfailures:\n" + each(10_001, "- {{host: {0}, at: 1s}}\n")),
                 "failures: more than the limit of 10,000"),
    "graph routes": (dot(lambda: each(17_000, "h{0} -- h{1};")), "past the limits for routing"),
    "DOT nesting": (dot(lambda: "{" * 1500 + each(50_000, "a{0} ") + "}" * 1500),
                    "p.dot:1: nested more than 32 levels"),
    "DOT links": (dot(lambda: "a -- b;" * MIB), "a million names and links"),
    "DOT all to all": (dot(lambda: f"{{{each(20_000, 'a{0} ')}}} -- subgraph b {{{each(20_000, 'b{0} ')}}}"),
                       "a million names and links"),
    "DOT attributes": (dot(lambda: each(50_000, "a{0} [k{0}=1]\n")), "p.dot:101: more than the limit of 100 different"),
    "DOT name": (dot(lambda: f'"{"a" * 7 * MIB}" -- b'), "at most 1 MiB"),
    "XML hosts": (cluster("0-2000000000"), "limit of 1,048,576 hosts"),
    "XML fat tree": (cluster("0-3", 'topology="FAT_TREE" topo_parameters="2;2,2;1,100000000;1,1"'),
                     "links in fat trees"),
    "XML nesting": (xml(lambda: each(50_000, '<zone id="z{0}" routing="Full">') + "</zone>" * 50_000), "32 levels"),
    "XML zone": (xml(lambda: '<zone id="z" routing="Floyd">' + each(9000, '<host id="h{0}" speed="1f"/>') + "</zone>"),
                 "limit of 4,096 members"),
    "XML entities": (reads("platform", "p.xml", lambda: '<!DOCTYPE platform [<!ENTITY e0 "aaaa">' + each(
        30, '<!ENTITY e{1} "&e{0};&e{0};">') + ']><platform version="&e30;"/>'), "amplification"),
    "hostfile hosts": (hostfile(lambda: each(50_001, "h{0}\n")), "the platform has 50000"),
    "hostfile option": (hostfile(lambda: "* ep=" + "a" * MIB + each(50_000, "\nh{0}")), "hosts:1: ep= is longer"),
    "machine name": (("hopsim mpiexec -f m mpi-pi", {"m": lambda: "a" * 100_000 + ":4000000"}), "up to 255 bytes"),
    "machine slots": (command("mpiexec -host a,b:4194304 mpi-pi"), "limit of 4,194,304 slots"),
    "calibration line": (reads("calibrate", "t.csv", lambda: "1," * MIB), "t.csv:1: a line has at most 64 KiB"),
    "specification nesting": (reads("generate -o out", "s.json", lambda: "[" * MIB), "nested more than 32 levels"),
    "specification values": (reads("generate -o out", "s.json", lambda: "[" + "1," * MIB + "1]"), "a million values"),
    "schedule nesting": (reads("run --replay", "s", lambda: '{"a":' + "[" * MIB + "]" * MIB + ',"b":1,"c":1}'),
                         "32 levels"),
    "schedule keys": (reads("run --replay", "s", lambda: "{" + each(500_000, '"{0}":1,') + '"a":1}'),
                      "more than 100 keys"),
    "CSP nesting": (csp(lambda: "INT x:\nx := " + "- " * 100_000 + "1\n"), "limit of 500 levels"),
    "CSP processes": (csp(lambda: "PAR i = 0 FOR 100000\n  PAR j = 0 FOR 100000\n    SKIP\n"), "2,000,000 processes"),
    "CSP variables": (csp(lambda: "[2000000000][2000000000]INT a:\nSKIP\n"), "limit of 1 GiB"),
    "CSP words": (csp(lambda: DOUBLING_PROCS), "limit of 2,000,000 words"),
}

ENDED = {
    "sleep": (pvm("struct timespec t = {LONG_MAX}; nanosleep(&t, 0);"), 4, "no run can last over 100 days"),
    "compute": (pvm("hopsim_compute(1e308); hopsim_compute(1e308);"), 4, "no run can last over 100 days"),
    "ts": (command("run --set ts=2400h matmul 8"), 4, "no run can last over 100 days"),
    "CSP time": (reads("run --set ts=2400h", "m.occ", lambda: (
        "[2]CHAN OF INT c:\nPLACED PAR i = 0 FOR 2\n  INT x:\n  SEQ k = 0 FOR 2\n"
        "    PAR\n      c[i] ! 1\n      c[1 - i] ? x\n")),
        4, "no run can last over 100 days"),
    "spawn count": (pvm("return pvm_spawn(argv[0], 0, 0, 0, INT_MAX, 0) == PvmOutOfRes ? 7 : 0;"), 1, "status 7"),
    "MPI count": (mpi(HUGE_TYPE + "MPI_Send(&x, INT_MAX, t, 0, 0, world);"), 1, "more bytes than can be counted"),
    "MPI nesting": (mpi("for (;;) MPI_Type_vector(1, 1, 1, t, &t);"), 1, "deeper than the limit of 10000"),
    "Linda field": (linda("out(linda_array(&argc, INT_MAX));"), 1, "has more than 1 GiB"),
}

GROWING = {
    "spawn loop": pvm("for (;;) pvm_spawn(argv[0], 0, 0, 0, 2, 0);"),
    "spawn chain": pvm("pvm_spawn(argv[0], 0, 0, 0, 1, 0);"),
    "packing": pvm("static char b[1 << 20]; pvm_initsend(0); for (;;) pvm_pkbyte(b, sizeof b, 1);"),
    "receives": mpi("for (;;) MPI_Irecv(&x, 0, MPI_INT, 0, 0, world, &r);"),
    "collectives": mpi("for (;;) MPI_Ibarrier(world, &r);"),
    "tuples": linda('for (int i = 0;; i++) out("a", i);'),
    "CSP processes": csp(lambda: "[400000]CHAN OF INT c:\nPAR i = 0 FOR 400000\n  c[i] ! 1\n"),
}

TOO_MUCH_AT_ONCE = {
    "PVM message": pvm("double d = 0; pvm_initsend(0); pvm_pkdouble(&d, INT_MAX, 0);"),
    "MPI message": mpi(HUGE_TYPE + "MPI_Bcast(&x, 1000, t, 0, world);"),
    "launch": command("run -n 4194304 pi"),
}

ACCEPTED = {
    "hosts": (command("platform torus --hosts 4194304"), "torus"),
    "listed hosts": (yaml(lambda: "topology: full\nhosts:\n" + each(50_000, "- h{0}\n")), "full network"),
    "DOT": (dot(lambda: "s [shape=box]" + each(20_000, 'h{0} -- s [th="1 us"] /* {{ */ // {{\n')), "and 1 switch"),
    "XML": (cluster("0-16383"), "SimGrid"),
    "hostfile": (hostfile(lambda: each(49_999, "&h{0} sp=500\n")), "full network"),
    "calibration": (reads("calibrate", "t.csv", lambda: "bytes,time_us\n" + each(20_000, "{0},{1}\n")), "ts:"),
}


@pytest.mark.parametrize("line, files, cause", cases(REFUSED))
def test_input_past_a_limit_is_refused(hopsim, line, files, cause):
    done = capped(hopsim, line, files)
    assert done.returncode == 2 and cause in done.stderr, done.stderr[-1000:]


@pytest.mark.parametrize("line, files, status, cause", cases(ENDED))
def test_a_run_that_passes_a_limit_ends_there(hopsim, line, files, status, cause):
    done = capped(hopsim, line, files)
    assert done.returncode == status and cause in done.stderr, done.stderr[-1000:]


@pytest.mark.parametrize("size", [0, 1000, 3_000_000])
def test_a_task_that_only_sends_is_refused_before_memory_runs_out(hopsim, size):
    done = capped(hopsim, *only_sends(size), caps=[f"--rss={400 * MIB}"])
    assert done.returncode == 2 and "sends too much that is not received at p.c:7" in done.stderr, done.stderr


def test_one_message_that_is_too_long_is_called_that(hopsim):
    done = capped(hopsim, *only_sends(250 * MIB), caps=[f"--rss={480 * MIB}"])
    assert done.returncode == 2 and "sends too long a message at p.c:7" in done.stderr, done.stderr
    assert "takes 256 MiB, and the limit is half of the memory: there are 480 MiB under `ulimit -m`" in done.stderr


@needs_address_cap
@pytest.mark.parametrize("cap, option", [("--as", "-v"), ("--data", "-d")])
def test_the_limit_that_leaves_no_room_for_stacks_is_named(hopsim, cap, option):
    done = capped(hopsim, *command("run -n 100 mpi-pi 1000"), caps=[f"--rss={200 * MIB}", f"{cap}={300 * MIB}"])
    assert done.returncode == 4 and f"300 MiB under `ulimit {option}`, which counts whole stacks" in done.stderr


@pytest.mark.parametrize("name", GROWING)
def test_a_run_is_stopped_before_it_fills_the_memory(hopsim, name):
    done = capped(hopsim, *GROWING[name], caps=[f"--rss={100 * MIB}"])
    assert done.returncode == 4 and "out of memory: there are 100 MiB under `ulimit -m`" in done.stderr, done.stderr


@needs_address_cap
@pytest.mark.parametrize("size", [16, 1000, 4000])
def test_a_task_that_only_allocates_is_stopped_soon_and_outside_malloc(hopsim, size):
    growing = pvm(f"for (;;) *(volatile char *)malloc({size}) = 1;")
    done = capped(hopsim, *growing, caps=[f"--rss={100 * MIB}", f"--as={600 * MIB}"])
    assert done.returncode == 4 and "out of memory: there are 100 MiB under `ulimit -m`" in done.stderr, done.stderr


@needs_address_cap
@pytest.mark.parametrize("name", GROWING | TOO_MUCH_AT_ONCE)
def test_an_allocation_that_fails_stops_the_run(hopsim, name):
    done = capped(hopsim, *(GROWING | TOO_MUCH_AT_ONCE)[name], caps=[f"--as={250 * MIB}"])
    assert done.returncode == 4 and "out of memory: there are 250 MiB under `ulimit -v`" in done.stderr, done.stderr
    assert "message" not in name or "p.c:" in done.stderr


@pytest.mark.parametrize("line, files, shown", cases(ACCEPTED))
def test_large_input_within_the_limits_is_read(hopsim, line, files, shown):
    done = capped(hopsim, line, files)
    assert done.returncode == 0 and shown in done.stdout, done.stderr
