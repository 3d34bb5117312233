"""hopsim generate: which variants there are, and that each is right."""
import json
import re

import pytest

from mpich import mpiexec, needs_mpich, succeed
from specifications import descriptions, random_case, save, specification

STRICT = ["-std=c99", "-O1", "-Wall", "-Wextra", "-pedantic", "-Wshadow"]
CHAIN = specification(["x", "y"], "z", ["add x y s", "next s z", "next x needless"])


def generate(hopsim, spec, ranks, *options, functions=None):
    done = hopsim("generate", save(hopsim, spec, functions), "--ranks", ranks, "--out", "out", "--json", "-", *options)
    rows = json.loads(done.stdout)["rows"]
    assert [row["file"] for row in rows] == sorted(path.name for path in hopsim.folder.glob("out/*"))
    return rows


def build(hopsim, row, *compiler):
    succeed(*compiler, *STRICT, f"out/{row['file']}", "code.c", "-o", "program", folder=hopsim.folder)
    return "./program"


def plain_program(hopsim, spec, functions=None):
    (row,) = generate(hopsim, spec, 1, functions=functions)
    return build(hopsim, row, "gcc")


def test_one_rank_is_plain_c_with_only_what_is_needed(hopsim):
    assert succeed(plain_program(hopsim, CHAIN), 1, 2, folder=hopsim.folder) == "3.500000\n"
    assert not re.search("MPI|mpi|needless", (hopsim.folder / "out/variant-1.c").read_text())


@pytest.mark.parametrize("operations, ranks, count", [(2, 2, 4), (2, 3, 5), (2, 1024, 5), (4, 3, 41), (4, 5, 52)])
def test_renamed_ranks_count_once(hopsim, operations, ranks, count):
    """The partitions of the operations and the printing into at most `ranks` sets."""
    chain = specification(["v0"], f"v{operations}", [f"next v{i} v{i + 1}" for i in range(operations)])
    assert len({row["placement"] for row in generate(hopsim, chain, ranks)}) == count


def test_producers_vary_and_cycles_among_them_are_avoided(hopsim):
    spec = specification(["x", "y"], "z", ["next x a", "next y b", "next b a", "next a b", "add a b z"])
    rows = generate(hopsim, spec, 1)
    assert sorted(row["placement"] for row in rows) == ["0: op0, op1, op4", "0: op0, op3, op4", "0: op1, op2, op4"]
    outputs = {succeed(build(hopsim, row, "gcc"), 1, 5, folder=hopsim.folder) for row in rows}
    assert outputs == {"5.000000\n", "3.500000\n", "7.500000\n"}


def test_a_result_that_another_operation_is_chosen_for_is_dropped(hopsim):
    spec = specification(["x"], ["rest", "whole"], ["halves x whole rest", "next x rest"])
    outputs = {succeed(build(hopsim, row, "gcc"), 2.25, folder=hopsim.folder) for row in generate(hopsim, spec, 1)}
    assert outputs == {"0.250000\n2\n", "3.250000\n2\n"}


def test_a_value_goes_once_to_each_rank(hopsim):
    spec = specification(["x"], ["a", "c"], ["next x a", "add a a b", "add a b c"])
    row = next(row for row in generate(hopsim, spec, 3) if row["placement"] == "1: op0; 2: op1, op2")
    program = build(hopsim, row, hopsim.executable, "cc")
    assert hopsim.run("-n", 5, program, 1).result["messages"] == row["messages"] == 3
    assert hopsim.run("-n", 2, program, 1, status=1).stderr.count("needs at least 3 ranks") == 1


def cases(hopsim, seed):
    """Every variant of a small specification, or what a search finds for a large one."""
    spec, expected = random_case(seed, 40 if seed % 2 else 2)
    return generate(hopsim, spec, 4 if seed % 2 else 2, "--budget", 500), expected


@pytest.mark.parametrize("seed", range(4))
def test_random_specifications_without_buffering_and_under_check(hopsim, seed):
    rows, expected = cases(hopsim, seed)
    for row in rows:
        program = ["-n", row["ranks_needed"], build(hopsim, row, hopsim.executable, "cc"), 2.5, 9000]
        done = hopsim.run("--set", "mpi.eager-limit=0", *program)
        assert (done.stdout, done.result["messages"], done.result["unmatched_count"]) == (expected, row["messages"], 0)
        assert json.loads(hopsim("check", "--json", "-", *program).stdout)["complete"]


@needs_mpich
@pytest.mark.parametrize("seed", [4, 5])
def test_random_specifications_under_mpich(hopsim, seed):
    rows, expected = cases(hopsim, seed)
    for row in rows:
        program = build(hopsim, row, "mpicc.mpich")
        assert mpiexec(row["ranks_needed"], program, 2.5, 9000, folder=hopsim.folder) == expected


@pytest.mark.parametrize("c_type", ["float", "unsigned int", "long int", "long long", "size_t", "int32_t", "int64_t"])
def test_other_c_types(hopsim, c_type):
    kind = "real" if c_type == "float" else "integer"
    functions = {"copy": {"source": "copy.c", "id": "copy", "parameters": [
        {"name": "a", "ctype": f"{c_type} const *", "type": f"{kind}[2]", "access": "input"},
        {"name": "r", "ctype": f"{c_type}*", "type": kind, "access": "output"}]}}
    spec = {"using": "functions.json", "interface": {"inputs": ["a"], "outputs": ["r", "a"], "digits": 9},
            "operations": {"op": {"code": "copy", "arguments": {"a": "a", "r": "r"}}},
            "variables": {"a": f"{kind}[2]", "r": kind}}
    hopsim.write("copy.c", f"#include <stdint.h>\n#include <stdlib.h>\n"
                           f"void copy({c_type}* a, {c_type}* r) {{ *r = a[1]; }}")
    generate(hopsim, spec, 2, functions=functions)
    succeed(hopsim.executable, "cc", *STRICT, "out/variant-2.c", "copy.c", folder=hopsim.folder)
    assert hopsim.run("-n", 2, "./a.out", "7,123456").stdout == "123456\n7 123456\n"


def test_the_arguments_of_a_program(hopsim):
    program = plain_program(hopsim, specification(["a", "n", "x"], ["r", "x"], ["ends n a r"]))
    assert succeed(program, "-3,4, 5", 3, "1e-9", folder=hopsim.folder) == "-3 5\n1.00000e-09\n"
    for words, message in [(["1"], "number of arguments"), (["1,2", 3, 1], "a has the wrong number"),
                           (["1", "1.0", 1], "n is not a whole"), (["1", -1, 1], "n is out of range"),
                           (["1", 1, "1,5"], "x is not a number"), (["one", 1, 1], "a is not a number")]:
        with pytest.raises(AssertionError, match=message + r".*\s+usage: PROGRAM a n x"):
            succeed(program, *words, folder=hopsim.folder)


def test_names_stay_text(hopsim):
    names = ["int", "errno", "my_rank", "a b", "a_b", "площадь", '"); exit(9); /*', "*/ x %n %s \\", "??/", "\u202e"]
    spec = specification(names[:-1], names[-1], [["add", names[6], names[7], "v_next"], ["next", "v_next", names[-1]]])
    spec["operations"] = dict(zip(["*/ exit(9); /* \\", "??/ \u202e"], spec["operations"].values()))
    assert succeed(plain_program(hopsim, spec), *range(9), folder=hopsim.folder) == "8.500000\n"
    hopsim("generate", "spec.json", "--simulate", "-n", 1, "-o", "out", "--", *range(9))
    succeed("dot", "-Tsvg", "out/best.dot", folder=hopsim.folder)


@pytest.mark.parametrize("name", ["it's $(x) & `y`; (é) \\", "-a*/*b??", "@line \u202e"])
def test_the_commands_in_the_first_comment_can_be_pasted(hopsim, name):
    functions = descriptions()
    functions["next"].update(source=f"{name}/more")
    hopsim.write(f"{name}/more.c", "void f_next(double a, double* r) { *r = -a; }")
    spec = save(hopsim, specification(["x"], "y", ["next x y"]), functions)
    hopsim("generate", spec, "--simulate", "-n", 1, "-o", ".", "--", 2)
    commands = (hopsim.folder / "variant-1.c").read_text().split("\n\n")[1].split("\n */")[0]
    assert succeed("bash", "-ec", commands.replace("cc", "cc -Wall -Werror", 1), folder=hopsim.folder) == "-2.000000\n"


def test_a_function_may_have_a_variables_name_in_c(hopsim):
    functions = descriptions()
    functions["next"].update(id="v_x", source="more")
    hopsim.write("more.c", "void v_x(double a, double* r) { *r = -a; }")
    generate(hopsim, specification(["x"], "y", ["next x y"]), 1, functions=functions)
    succeed("gcc", *STRICT, "out/variant-1.c", "more.c", folder=hopsim.folder)
    assert succeed("./a.out", 2, folder=hopsim.folder) == "-2.000000\n"


def test_files_as_people_save_them(hopsim):
    text = json.dumps(CHAIN, indent="\t").replace('"real"', '" Real"').replace('"using"', '// note\n"Using"')
    save(hopsim, CHAIN)
    hopsim.write("spec.json", "\ufeff" + text.replace("\n", "\r\n"))
    assert hopsim("generate", "spec.json", "--ranks", 2, "--out", "out").stdout.count("variant-") == 4


def test_only_its_own_files_are_replaced(hopsim):
    generate(hopsim, CHAIN, 3)
    assert len(generate(hopsim, CHAIN, 2)) == 4
    edited = hopsim.folder / "out/variant-3.c"
    edited.write_text(text := edited.read_text() + "/* mine */\n")
    assert "variant-3.c: this is not as" in hopsim("generate", "spec.json", "--out", "out", status=2).stderr
    assert edited.read_text() == text and len(list(hopsim.folder.glob("out/*"))) == 4
    assert "is an input" in hopsim("generate", "spec.json", "-o", "new", "--json", "functions.json", status=2).stderr
