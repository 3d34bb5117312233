"""Long arrays in CSP models, which are lent to messages and watched a page at a time."""
import pytest

HALVES = """[2000]INT a:
INT cut:
SEQ
  cut := 1024
  PAR
    [a FROM 0 FOR cut] := [a FROM 0 FOR cut]
    [a FROM cut + ({shift}) FOR 600] := [a FROM cut + ({shift}) FOR 600]
"""

SPOILT = """CHAN OF ANY c:
PLACED PAR
  [5000]INT out:
  SEQ
    out[4999] := 7
    c ! out
    out[4999] := 8
  [5000]INT in:
  SEQ
    c ? in
    PRINT(in[4999])
"""


@pytest.mark.parametrize("shift", [0, 5])
def test_branches_may_use_parts_that_lie_apart(hopsim, shift):
    assert hopsim.run(hopsim.write("model.occ", HALVES.format(shift=shift))).result["outcome"] == "finished"


@pytest.mark.parametrize("shift", [-1, -256, -300])
def test_the_first_shared_element_is_named(hopsim, shift):
    done = hopsim("run", hopsim.write("model.occ", HALVES.format(shift=shift)), status=None)
    assert done.returncode != 0 and f"a[{1024 + shift}] is shared between branches" in done.stderr


@pytest.mark.parametrize("overhead", ["0 s", "1 ms"])
def test_a_writer_may_change_its_array_at_once(hopsim, overhead):
    assert hopsim.run("--set", f"overhead.receive={overhead}", hopsim.write("model.occ", SPOILT)).stdout == "7\n"
