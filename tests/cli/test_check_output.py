"""Which differences in output `hopsim check` calls a race."""
import pytest

FARM = """#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
  int me, job = 0, done = 0, answer[2] = {0}, total = 0, all[4], sent = 0;
  MPI_Status status;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  while (me == 0 && sent < 5) {
    MPI_Recv(answer, 2, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
    const int who = status.MPI_SOURCE, next = ++sent <= 3 ? sent : 0, value = answer[1];
    if ((job = answer[0])) { total += all[done++] = value; ON_ANSWER; }
    MPI_Send(&next, 1, MPI_INT, who, 0, MPI_COMM_WORLD);
  }
  for (; me > 0; done++) {
    MPI_Send(answer, 2, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Recv(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);
    if (job == 0) break;
    answer[0] = job, answer[1] = 100 * job;
    ON_JOB;
  }
  if (me == 0) { AT_END; } else { ON_LEAVING; }
  return MPI_Finalize();
}
"""


def check_farm(hopsim, place, statement, status):
    text = FARM.replace(place, statement)
    for other in ("ON_ANSWER", "ON_JOB", "AT_END", "ON_LEAVING"):
        text = text.replace(other, "")
    return hopsim("check", "-n", 3, hopsim.write("farm.c", text), status=status).stderr


@pytest.mark.parametrize("place, statement", [
    ("ON_ANSWER", r'printf("%d gave %d for %d\n", who, value, job)'),
    ("ON_ANSWER", r'printf("[%d/3] %5d, %d so far, t=%.3e\n", done, value, total, MPI_Wtime())'),
    ("ON_JOB", r'printf("job %d is on #%d\n", job, me - 1)'),
    ("ON_LEAVING", r'if (done) printf("I am %d and did %d jobs\n", me, done)'),
    ("ON_ANSWER", r'printf("an answer from rank %d\n", who)'),
    ("ON_JOB", r'printf("worker %d has a job\n", me)'),
])
def test_the_same_results_in_another_order(hopsim, place, statement):
    assert "the search is complete" in check_farm(hopsim, place, statement, 0)


@pytest.mark.parametrize("place, statement", [
    ("AT_END", r'for (int i = 0; i < 3; i++) printf("all[%d] = %d\n", i, all[i])'),
    ("AT_END", r'printf("the last is %d\n", status.MPI_SOURCE)'),
    ("AT_END", r'printf("%d, and the last came from rank %d\n", total, status.MPI_SOURCE)'),
    ("AT_END", r'puts(all[0] == 100 ? "right" : "wrong")'),
    ("AT_END", r'printf("%f after %f s\n", all[0] / 7.0, MPI_Wtime())'),
    ("ON_ANSWER", r'printf("%d: %d\n", done, value * done)'),
    ("ON_LEAVING", r'printf("rank %d ends with %d\n", me, answer[1])'),
])
def test_other_results(hopsim, place, statement):
    assert "the output depends on the schedule" in check_farm(hopsim, place, statement, 1)
