"""Long MPI messages, which refer to the sender's buffer until they are received."""
import pytest

from test_mpi import ALGORITHMS, play

CHOICES = {call: ALGORITHMS[call].split() for call in ("bcast", "allgather", "alltoall", "allreduce", "reduce-scatter")}


@pytest.mark.parametrize("scene", ["buffers_lie_anywhere", "one_buffer_is_replaced", "very_many_are_under_way",
                                   "a_send_is_freed_and_another_forgotten", "a_late_receive_truncates"])
def test_the_receiver_gets_what_was_sent(hopsim, scene):
    assert play(hopsim, "long", scene, "-n", 5).result["tasks"] == 5


@pytest.mark.parametrize("items", [2500, 50_000])
def test_neighbours_get_what_was_sent(hopsim, items):
    assert play(hopsim, "long", "neighbours", "-n", 5, number=items).result["tasks"] == 5


def test_a_message_that_has_arrived_outlives_its_senders_host(hopsim):
    done = play(hopsim, "long", "the_senders_host_fails", "-n", 2, "--set", "failures=[{host: 0, at: 1 s}]",
                status=None)
    assert done.stdout.startswith("whole\n")


@pytest.mark.parametrize("rank", [0, 1])
@pytest.mark.parametrize("scene", ["a_buffer_is_not_all_there", "a_buffer_is_there_no_more"])
def test_a_bad_buffer_crashes_its_owner(hopsim, scene, rank):
    done = play(hopsim, "long", scene, "-n", 2, number=rank, status=1)
    assert f"rank {rank} (long on node{rank}) crashed" in done.stderr


@pytest.mark.parametrize("items", [2500, 20_000])
@pytest.mark.parametrize("turn", range(max(map(len, CHOICES.values()))))
def test_collectives_by_every_algorithm(hopsim, turn, items):
    settings = [word for call, names in CHOICES.items() for word in ("--set", f"mpi.{call}={names[turn % len(names)]}")]
    for hosts in (4, 6):
        play(hopsim, "long", "collectives", "-p", "torus", "--hosts", hosts, *settings, number=items)
