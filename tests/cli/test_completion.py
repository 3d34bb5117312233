"""Completion: what hopsim offers, and what the Tab key makes of it in real shells."""
import pytest
from terminal import Terminal

TYPED_AND_COMPLETED = [
    ("sw", "sweep"), ("run --comp", "run --compute"), ("run --compute me", "run --compute measured"),
    ("run --compute=de", "run --compute=declared"), ("run -p ipsc8", "run -p ipsc860"),
    ("run -p my", "run -p my machine.yaml"), ("run --platform=my", "run --platform=my machine.yaml"),
    ("run --set topo\tto", "run --set topology=torus"), ("sweep -p bus,fug", "sweep -p bus,fugaku"),
    ("run -n 4 gates-", "run -n 4 gates-buffered.occ"), ("run pi --js", "run pi --js"),
    ("compare oab:bino", "compare oab:binomial"), ("check --save s", "check --save saved/"),
    ("cc saved/so", "cc saved/some.c")]
SHELLS = {
    "bash": (["--norc"], "source /usr/share/bash-completion/bash_completion; XDG_DATA_DIRS={share}"),
    "zsh": (["-f"], "bindkey -e; fpath+=({share}/zsh/site-functions); autoload compinit; compinit -uD; "
                    "unsetopt auto_remove_slash"),
    "fish": (["--no-config", "--private"], "source {share}/fish/vendor_completions.d/hopsim.fish")}


def offered(hopsim, line):
    paths, *lines = hopsim("--complete", *line.split(" ")).stdout.splitlines()
    return paths, [each.split("\t")[0] for each in lines]


@pytest.mark.parametrize("shell", SHELLS)
def test_the_tab_key(hopsim, shell):
    for name in "my machine.yaml", "saved/some.c", "some.c":
        hopsim.write(name, "")
    options, setup = SHELLS[shell]
    hopsim.environment["PATH"] = f"{hopsim.executable.parent}:{hopsim.environment['PATH']}"
    hopsim.environment["HOME"] = str(hopsim.folder)
    hopsim.executable = shell
    with Terminal(hopsim, *options) as terminal:
        terminal.type(setup.format(share=hopsim.build / "share") + "; echo set' 'up\n")
        terminal.expect("set up")
        for typed, completed in TYPED_AND_COMPLETED:
            # Ctrl-A and Ctrl-E go to the ends of the line, to make it a command that shows the words.
            terminal.type(f"hopsim {typed}\t\x01echo be''gin \x05 e''nd\n")
            terminal.expect("begin hopsim ")
            assert terminal.expect(" end") == completed
        terminal.type("exit 0\n")


@pytest.mark.parametrize("line, paths, words", [
    ("help ca", "none", ["calibrate"]), ("--v", "none", ["--version"]), ("nothing ", "none", []),
    ("run --seed ", "none", []), ("run --nothing=", "none", []), ("run pi --", "files", []),
    ("run -np 4 --pl", "none", ["--platform"]), ("run -q -- -", "files", []), ("check --rep", "none", []),
    ("run --trace-events states,m", "none", ["states,messages"]), ("run --map g", "files", ["grid"]),
    ("platform --route 0 ", "none", []), ("platform --route 0 1 fu", "files", ["fugaku", "full"]),
    ("calibrate --decimal ", "none", ["point", "comma"]), ("calibrate --speed-of pi -", "files", []),
    ("generate -o ", "folders", []), ("mpiexec -genv A B -pp", "none", ["-ppn"]),
    ("mpiexec -n 2 --compute c", "none", ["counted"]), ("sweep --set ports=one,a", "none", ["ports=one,all"])])
def test_offers(hopsim, line, paths, words):
    assert offered(hopsim, line) == (paths, words)


@pytest.mark.parametrize("start", [
    "run --compute ", "run --map ", "run --trace-events ", "sweep --baseline ", "sweep --scaling ",
    "compare --permutation ", "calibrate --kilo ", "platform -p "])
def test_what_is_offered_is_accepted(hopsim, start):
    rest = {"run": "--trace t.csv hello", "sweep": "--hosts 1 hello", "compare": "--size 8 permutation",
            "calibrate": hopsim.write("times.csv", "bytes,us\n1,10\n1000,20\n2000,30\n") + " --one-way", "platform": ""}
    _, words = offered(hopsim, start)
    assert len(words) > 1
    for word in words:
        hopsim(*start.split(), word, *rest[start.split()[0]].split())
