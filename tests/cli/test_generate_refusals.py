"""hopsim generate names each mistake with its place."""
import pytest

from specifications import save, specification

CALLS = ["add x y s", "ramp n s a", "peak n a p", "halves p w q", "join w q z"]


def line_of(hopsim, name, text):
    whole = (hopsim.folder / name).read_text()
    return f"{name}:{whole[:whole.index(text)].count(chr(10)) + 1}: "


def refusal(hopsim, *options):
    errors = hopsim("generate", "spec.json", "--out", "out", *options, status=2).stderr
    assert not list(hopsim.folder.glob("out/*"))
    return errors


@pytest.mark.parametrize("name, old, new, blamed, cause", [
    ("spec.json", '"code": "peak"', '"code": "peek"', "", "unknown function 'peek'; did you mean peak?"),
    ("spec.json", '"b": "y"', '"b": "why"', "", "unknown variable 'why'"),
    ("spec.json", '"b": "y"', '"c": "y"', "", "unknown parameter 'c'"),
    ("spec.json", '"b": "y",', "", '"arguments"', "the parameter 'b' of add has no variable"),
    ("spec.json", '"b": "y"', '"b": "n"', "", "type mismatch: n is integer, but add wants real"),
    ("spec.json", '"b": "y"', '"b": "x"', '"inputs": [\n    "x', "give y to no input"),
    ("spec.json", '"b": "y"', '"b": "s"', '"op0"', "a cycle: s is both"),
    ("spec.json", '"b": "y"', '"a": "y"', "", "repeated key"),
    ("spec.json", '"whole": "w",\n    "rest": "q",', '"whole": "n", "rest": "q",', "", "n is used as int at"),
    ("spec.json", '"a": "real[n]"', '"a": "real[5]"', '"r": "a"', "is told that its length is n"),
    ("spec.json", '"a": "real[n]"', '"a": "real[w]"', "", "an integer among the interface's inputs"),
    ("spec.json", '"a": "real[n]"', '"a": "complex"', "", "unknown type 'complex'"),
    ("spec.json", '"output": "z"', '"output": []', "", "at least one"),
    ("spec.json", '"cli1",', '"cli1",,', "", "not valid JSON"),
    ("spec.json", '"op3"', '"op\\n3"', "", "is no name"),
    ("spec.json", '"variables"', '"varaibles"', "", "did you mean variables?"),
    ("spec.json", '"functions.json"', '"lost.json"', "", "there is no file 'lost.json'"),
    ("functions.json", '"name": "a"', '"name": "\\u001b[32ma"', "", "is no name"),
    ("functions.json", '"f_add"', '"f_add(0); exit"', "", "is not the name of a C function"),
    ("functions.json", '"f_add"', '"f_sum"', "", "unknown function: code.c has no f_sum"),
    ("functions.json", '"f_add"', '"f_next"', "", "f_next is not void f_next(double, double, double*)"),
    ("functions.json", '"f_join"', '"while"', "", "its own use for the name while"),
    ("functions.json", '"f_add"', '"div"', "", "its own use for the name div"),
    ("functions.json", '"f_add"', '"sends"', "", "its own use for the name sends"),
    ("functions.json", '"long*"', '"long* x); evil(long*"', "", "unknown C type"),
    ("functions.json", '"long*"', '"const long*"', "", "an output needs the type long*"),
    ("functions.json", '"long*"', '"float*"', "", "type mismatch: float* does not hold"),
    ("functions.json", '"code"', '"lost"', "", "there is no file lost.c")])
def test_a_mistake(hopsim, name, old, new, blamed, cause):
    save(hopsim, specification(["x", "y", "n"], "z", CALLS))
    place = line_of(hopsim, name, blamed or old)
    hopsim.write(name, (hopsim.folder / name).read_text().replace(old, new, 1))
    errors = refusal(hopsim)
    assert errors.startswith("hopsim: " + place) and cause in errors


@pytest.mark.parametrize("code, cause", [
    ("static void f_next(double a, double* r) { *r = a; }", "f_next is static"),
    ("void f_next(double a, double* r);", "only declared"),
    ("void f_next(double a, double* r) { *r = a; } int main(void) {}", "code.c has a main function")])
def test_a_source_that_would_not_link(hopsim, code, cause):
    save(hopsim, specification(["x"], "y", ["next x y"]))
    hopsim.write("code.c", code)
    errors = refusal(hopsim)
    assert errors.startswith("hopsim: functions.json:") and cause in errors


def test_a_cycle(hopsim):
    save(hopsim, specification(["x"], "z", ["next b z", "add x b a", "next a b"]))
    errors = refusal(hopsim)
    assert line_of(hopsim, "spec.json", '"op2"') + "a cycle" in errors and "b (op2) -> a (op1) -> b (op2)" in errors


def test_a_variable_that_nothing_computes(hopsim):
    save(hopsim, specification(["x"], "z", ["next a z", "add x lost a"]))
    assert line_of(hopsim, "spec.json", '"op1"') + "nothing computes lost" in refusal(hopsim)
    save(hopsim, specification(["x"], "z", ["next x z", "add x lost z"]))
    assert "no variant uses op1" in hopsim("generate", "spec.json", "--out", "out").stderr


@pytest.mark.parametrize("text, cause", [
    ("", "not valid JSON"), ("[]", "expected an object"), ("[" * 100000, "nested more than"), ("{}", "is missing"),
    ('{"variables": {' + ",".join(f'"v{i}": "real"' for i in range(30001)) + "}}", "limit of 30,000")], ids=range(5))
def test_no_specification(hopsim, text, cause):
    hopsim.write("spec.json", text)
    assert cause in refusal(hopsim)


@pytest.mark.parametrize("options, cause", [
    (["--ranks", 0], "--ranks"), (["-p", "torus"], "without --simulate"), (["--simulate", 1], "go after --"),
    (["--simulate", "--", 1], "needs 3 values after --, not 1; the inputs are: x y n"),
    (["--simulate", "--", 1, "two", 3], "after --: y is not a number")])
def test_the_command_line(hopsim, options, cause):
    save(hopsim, specification(["x", "y", "n"], "z", CALLS))
    assert cause in refusal(hopsim, *options)


def test_a_fragment_that_does_not_compile(hopsim):
    save(hopsim, specification(["x"], "z", ["next x z"]))
    hopsim.write("code.c", "\nvoid f_next(double a, double* r) { *r = a }")
    assert "code.c:2:" in refusal(hopsim)
