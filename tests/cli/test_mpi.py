"""MPI programs: their results, their times and the reports on their mistakes. The programs are in mpi/."""
import re
import subprocess
import sys

import pytest
from conftest import SANITIZED

from conftest import ROOT

SOURCES = ROOT / "tests/cli/mpi"
TS, TW, TH = 95e-6, 0.4e-6, 10e-6  # of the default platform
ALGORITHMS = {
    "barrier": "doubling dissemination flat",
    "bcast": "binomial all-port neighbours halving flat scatter-allgather pipeline",
    "gather": "binomial flat",
    "scatter": "binomial flat",
    "allgather": "doubling ring rows-columns bruck turns",
    "alltoall": "combining pairwise all-port ring rows-columns bruck turns",
    "reduce": "binomial flat",
    "allreduce": "doubling rabenseifner ring flat",
    "reduce-scatter": "halving ring shifts",
    "scan": "doubling chain",
    "exscan": "doubling chain",
}
COLLECTIVES = ["moving", "unequal_blocks", "reducing_in_rank_order", "summing",
               "collectives_go_on_in_other_calls"]
MACHINES = [("hypercube", 1), ("hypercube", 16), ("torus", 12), ("ring", 5), ("bus", 7), ("mesh", 9)]


def play(hopsim, program, scene, *options, number=1, status=0):
    return hopsim.run(*options, SOURCES / f"{program}.c", scene, number, status=status)


def line_of(comment):
    lines = (SOURCES / "mistakes.c").read_text().splitlines()
    return next(f"mistakes.c:{i}" for i, line in enumerate(lines, 1) if f"/* {comment} */" in line)


@pytest.mark.parametrize("scene", [
    "every_send_mode", "persistent_requests", "probes_and_cancels", "a_freed_receive_still_delivers",
    "a_matrix_is_transposed_by_its_type", "part_of_a_struct", "subarrays_and_dealt_arrays", "external32",
    "attributes", "error_handlers", "a_profiling_layer", "a_constant_is_broadcast", "each_pair_has_its_own_type",
    "bytes_and_equal_representations_match"])
def test_correct_program(hopsim, scene):
    result = play(hopsim, "messages", scene).result
    assert result["tasks"] == result["hosts"] == 16


@pytest.mark.parametrize("scene", ["one_array_is_sent_and_received", "blocks_interleave", "ready_sends",
                                   "a_late_ready_send", "memory_is_from_the_programs_heap"])
def test_correct_use_of_buffers(hopsim, scene):
    if SANITIZED and scene == "memory_is_from_the_programs_heap":
        pytest.skip("ASan does not hand a freed block out again")
    assert play(hopsim, "buffers", scene, "-n", 4).result["tasks"] == 4


def test_check_knows_whether_a_ready_send_has_its_receive(hopsim):
    hopsim("check", "-n", 2, SOURCES / "buffers.c", "ready_sends")
    done = hopsim("check", "-n", 2, SOURCES / "mistakes.c", "not_ready", status=1)
    assert "a ready send needs its receive" in done.stdout + done.stderr


def test_check_finds_overlapping_blocks_in_any_collective(hopsim):
    done = hopsim("check", "-n", 2, SOURCES / "mistakes.c", "items_for_bytes", status=1)
    assert "blocks of the receive buffer overlap" in done.stdout + done.stderr


def test_a_padded_reduction_pays_for_packing_once(hopsim):
    def times(ranks):
        network = ["--set", "ts=0 s", "--set", "tw=0 ns/B", "--set", "th=0 s"]
        done = play(hopsim, "buffers", "padded_reduction", "-n", ranks, *network, number=100_000)
        return map(float, done.stdout.split())

    (alone, local), (together, _) = times(1), times(4)
    assert together == pytest.approx(alone, rel=0.01)
    assert local < alone / 100


@pytest.mark.parametrize("limit", ["0", "64 KiB"])
def test_many_requests_in_the_background(hopsim, limit):
    play(hopsim, "collectives", "many_under_way", "-n", 5, "--set", f"mpi.eager-limit={limit}", number=2000)
    assert play(hopsim, "messages", "many_freed_receives", "-n", 2, "--set", f"mpi.eager-limit={limit}",
                number=100_000).result["messages"] > 100_000


def test_long_queues(hopsim):
    assert play(hopsim, "messages", "long_queues", "-n", 2, number=100_000).result["messages"] >= 200_000


@pytest.mark.parametrize("platform, hosts", MACHINES)
@pytest.mark.parametrize("number", [1, 5000])
def test_default_collectives(hopsim, platform, hosts, number):
    for scene in COLLECTIVES:
        play(hopsim, "collectives", scene, "-p", platform, "--hosts", hosts, number=number)


@pytest.mark.parametrize("platform, hosts", MACHINES)
@pytest.mark.parametrize("choice", range(7))
def test_every_algorithm_without_buffering(hopsim, platform, hosts, choice):
    options = ["-p", platform, "--hosts", hosts, "--set", "mpi.eager-limit=0"]
    for name, algorithms in ALGORITHMS.items():
        options += ["--set", f"mpi.{name}={(algorithms.split() * 7)[choice]}"]
    for scene in COLLECTIVES:
        play(hopsim, "collectives", scene, *options, number=33)


@pytest.mark.parametrize("scene", ["intercommunicators", "making_communicators", "distributed_graph"])
@pytest.mark.parametrize("ranks", [3, 16, 21])
def test_communicators(hopsim, scene, ranks):
    play(hopsim, "collectives", scene, "-n", ranks, number=3)


def test_communicators_of_many_ranks(hopsim):
    assert play(hopsim, "collectives", "making_communicators", "--hosts", 16384).result["tasks"] == 16384


@pytest.mark.parametrize("mapping", ["default", "random"])
def test_reorder_makes_neighbours_adjacent(hopsim, mapping):
    def pairs(*options, rows):
        output = play(hopsim, "collectives", "reordered_grid", "--map", mapping, *options, number=rows).stdout
        return [tuple(map(int, line.split())) for line in output.splitlines()]

    assert [bin(a ^ b).count("1") for a, b in pairs("--hosts", 32, rows=4)] == [1] * 128
    for rows in 3, 5:
        hosts = pairs("-p", "torus", "--set", "shape=[3,5]", rows=rows)
        steps = {((a - b) % 3, (a // 3 - b // 3) % 5) for a, b in hosts}
        assert steps == {(0, 1), (0, 4), (1, 0), (2, 0)}


def test_reorder_embeds_in_any_subcube(hopsim):
    output = play(hopsim, "collectives", "reordered_subcubes", number=2).stdout
    pairs = [map(int, line.split()) for line in output.splitlines()]
    assert [bin(a ^ b).count("1") for a, b in pairs] == [1] * 4 * 16 * 4


@pytest.mark.parametrize("size, setting, expected", [
    (65536, [], TS + 65536 * TW),
    (65537, [], 1 + TS + TH + 65537 * TW),
    (100, ["--set", "mpi.eager-limit=99 B"], 1 + TS + TH + 100 * TW),
])
def test_a_long_send_waits_for_its_receive(hopsim, size, setting, expected):
    done = play(hopsim, "messages", "time_of_a_send", "-n", 2, "--compute", "declared", *setting, number=size)
    assert float(done.stdout) == pytest.approx(expected)


@pytest.mark.parametrize("scene, setting, expected", [
    ("one_broadcast", [], 4 * (TS + TH + 1000 * TW)),
    ("one_alltoall", [], 15 * (TS + 1000 * TW) + TH * 4 * 8),
    ("one_alltoall", ["--set", "mpi.alltoall=combining"], 4 * (TS + TH + 8 * 1000 * TW)),
    ("one_dup", [], 4 * (TS + TH + 4 * TW)),
])
def test_collectives_take_the_time_of_their_formulas(hopsim, scene, setting, expected):
    done = play(hopsim, "collectives", scene, "--compute", "declared", *setting, number=1000)
    assert done.result["time_s"] == pytest.approx(expected)


def test_an_algorithm_that_cannot_run_is_noted(hopsim):
    done = play(hopsim, "collectives", "one_alltoall", "-n", 6, "--set", "mpi.alltoall=combining")
    assert "mpi.alltoall is combining, but the default algorithm ran where the number of ranks" in done.stderr


@pytest.mark.parametrize("setting, words", [("mpi.bcast=tree", "binomial"), ("mpi.broadcast=flat", "bcast"),
                                            ("mpi.eager-limit=5", "unit")])
def test_bad_settings_are_refused(hopsim, setting, words):
    errors = hopsim("run", "--set", setting, "mpi-pi", status=2).stderr
    assert setting in errors and words in errors


@pytest.mark.parametrize("scene, words", [
    ("both_receive", "rank 0 .* waits in MPI_Recv at .* for tag 7 from rank 1"),
    ("both_send_much", r"for rank 1 to receive tag 0\n.*above mpi.eager-limit"),
    ("wrong_tag", "for tag 9 from rank 1\n.*rank 1 has ended\n"
                  f".*MPI_Irecv at .*{line_of('posted')}\n.*tag 8 from rank 1"),
    ("wrong_communicator", "rank 0 sent tag 3 on another communicator"),
    ("broadcast_received", r"part of a collective from rank 0, 4 B, sent at \S*\n"),
    ("one_stays_away", "for rank 2 to call MPI_Barrier"),
    ("polls_for_ever", "keeps polling with MPI_Iprobe"),
])
def test_deadlock(hopsim, scene, words):
    errors = play(hopsim, "mistakes", scene, "-n", 4, status=3).stderr
    assert line_of(scene) in errors
    assert re.search(words, errors)


def test_equal_calls_keep_their_own_lines(hopsim):
    result = play(hopsim, "mistakes", "a_receive_in_each_branch", "-n", 2, status=3).result
    lines = [f"mistakes.c:{state['line']}" for state in result["blocked"]]
    assert lines == [line_of("first_branch"), line_of("second_branch")]


def test_ranks_in_the_same_trouble_are_told_once(hopsim):
    done = play(hopsim, "mistakes", "both_receive", "--hosts", 1024, status=3)
    assert "1,024 ranks (0-1023) are alike" in done.stderr
    assert done.result["blocked"][5]["waits_for"] == [4]
    assert len(done.result["cycle"]) == 2


@pytest.mark.parametrize("scene, words", [
    ("other_collective", f"(?s)in MPI_Bcast.*rank 0 called MPI_Barrier at \\S*{line_of('barrier')}"),
    ("other_root", "disagree on the root: this one has root 1\n.*rank 0 had root 0"),
    ("other_op", "has MPI_SUM\n.*rank 0 had MPI_MAX"),
    ("other_count", "has 8 B\n.*rank 0 had 4 B"),
    ("other_type", "has MPI_INT\n.*rank 0 had MPI_FLOAT"),
    ("other_block", "rank 3 sent 8 B where this one expects 4 B"),
    ("other_type_in_pairs", "rank . sent MPI_(FLOAT|INT) where this one expects MPI_(INT|FLOAT)"),
    ("other_type_from_a_neighbour", "rank 1 sent MPI_FLOAT where this one expects MPI_INT"),
    ("skipped_collective", "ranks 1, 2 and 3 skipped a collective"),
    ("truncated", f"truncated: it has 12 B, and the buffer holds 8 B\n.*rank 0 sent it .*{line_of('sent')}"),
    ("mistyped", "a message of MPI_INT is received as MPI_DOUBLE"),
    ("fields_swapped", "datatype mismatch"),
    ("rank_below_zero", "the source rank is -1, but the ranks are 0 to 3"),
    ("negative_count", "count is -1"),
    ("null_buffer", "the buffer is a null pointer"),
    ("swapped_arguments", "stands where a (datatype|communicator) belongs"),
    ("not_committed", "MPI_Type_commit"),
    ("freed_communicator", "the communicator has been freed"),
    ("bits_of_a_real", "MPI_BOR on MPI_FLOAT"),
    ("same_buffer", "MPI_IN_PLACE"),
    ("same_buffer_in_sendrecv", "buffers overlap.*MPI_Sendrecv_replace"),
    ("alias_in_gather", "buffers overlap"),
    ("alias_in_scatter", "rank 2 .*\n.*buffers overlap"),
    ("alias_in_allgather", "buffers overlap"),
    ("blocks_overlap", "blocks of the receive buffer overlap"),
    ("total_received", "the receive count is per rank"),
    ("total_sent", "the send count is per rank"),
    ("not_ready", "rank 1 has none for tag 5"),
    ("ready_for_another_tag", "rank 1 has none for tag 5"),
    ("one_for_an_address", "address is 1: a value where its address belongs"),
    ("value_for_an_address", "address is 42: a value where its address belongs"),
    ("op_for_a_type", r"an operation \(MPI_SUM\) stands where a datatype belongs"),
    ("nothing_attached", "0 B are attached"),
    ("after_finalize", "after MPI_Finalize"),
    ("no_finalize", "rank 2 .* without calling MPI_Finalize"),
    ("aborts", "rank 1 .* called MPI_Abort with code 5"),
])
def test_mistake(hopsim, scene, words):
    errors = play(hopsim, "mistakes", scene, "-n", 4, "--compute", "declared", status=1).stderr
    assert line_of(scene) in errors
    assert re.search(words, errors)


def test_mpi_and_pvm_do_not_mix(hopsim):
    source = "#include <mpi.h>\n#include <pvm3.h>\nint main() { MPI_Init(0, 0); pvm_mytid(); }"
    both = hopsim.write("both.c", source)
    assert "calls both MPI and PVM" in hopsim("run", both, status=2).stderr


def test_the_manual_lists_the_calls():
    script = ROOT / "src/mpi/generate/coverage.py"
    table = subprocess.run([sys.executable, "-B", script], capture_output=True, text=True, check=True).stdout
    assert "`Comm_split`" in table
    assert table in (ROOT / "docs/mpi.md").read_text()
