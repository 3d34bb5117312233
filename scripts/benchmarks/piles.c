/* Very many messages for one task, which checks that each sender's keep their order.
 *
 *   piles late|tags|notices COUNT */
#include <pvm3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int take(int from, int tag) {
  int value;
  if (pvm_precv(from, tag, &value, 1, PVM_INT, NULL, NULL, NULL) != PvmOk) abort();
  return value;
}

/* Two tasks send, and the third looks only when all has come. */
static void late(const int* tids, int count) {
  if (pvm_mytid() == tids[0]) sleep(100);
  int next[2] = {0, 1};
  for (int i = 0; i < count; i++) {
    if (pvm_mytid() == tids[1 + i % 2]) pvm_psend(tids[0], 0, &i, 1, PVM_INT);
    if (pvm_mytid() != tids[0]) continue;
    const int value = take(-1, -1);
    if (value != next[value % 2]) abort();
    next[value % 2] += 2;
  }
}

/* Each job has a tag of its own. */
static void tags(const int* tids, int count) {
  for (int job = 0; job < count; job++) {
    if (pvm_mytid() == tids[0]) pvm_psend(tids[1], job, &job, 1, PVM_INT);
    if (take(-1, -1) != job) abort();
    if (pvm_mytid() == tids[1]) pvm_psend(tids[0], job, &job, 1, PVM_INT);
  }
}

/* Each task ends while its message is under way, and the notice of that must not overtake it. */
static void notices(int* tids, int count) {
  int me = pvm_mytid();
  if (me != tids[0]) {
    sleep(1);
    pvm_psend(tids[0], 1, &me, 1, PVM_INT);
    return;
  }
  pvm_notify(PvmTaskExit, 2, count - 1, tids + 1);
  for (int i = 1, gone; i < count; i++) {
    pvm_recv(-1, 2), pvm_upkint(&gone, 1, 1);
    if (pvm_nrecv(gone, 1) <= 0) abort();
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  int* tids;
  pvm_siblings(&tids);
  if (strcmp(argv[1], "late") == 0) late(tids, atoi(argv[2]));
  if (strcmp(argv[1], "tags") == 0) tags(tids, atoi(argv[2]));
  if (strcmp(argv[1], "notices") == 0) notices(tids, atoi(argv[2]));
  return pvm_exit();
}
