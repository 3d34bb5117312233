/* long_tuples DOUBLES ROUNDS: long arrays round a ring of a task for each host, as in bulk.c. */
#include <linda.h>
#include <stdlib.h>
#include <string.h>

static int pass_round(int me) {
  int count, rounds;
  rd("size", &count, &rounds);
  const int before = (me + linda_hosts() - 1) % linda_hosts();
  const size_t bytes = count * sizeof(double);
  double *own = memset(malloc(bytes), 1, bytes), *other = memset(malloc(bytes), 1, bytes);
  for (int round = 0; round < rounds; round++) {
    own[count - 1] = round + me;
    out(me, round, linda_array(own, count));
    in(before, round, linda_array_into(other, count, NULL));
    if (other[count - 1] != round + before) abort();
  }
  return me;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  out("size", atoi(argv[1]), atoi(argv[2]));
  for (int i = 0; i < linda_hosts(); i++) eval("done", linda_call(pass_round, i));
  for (int i = 0; i < linda_hosts(); i++) in("done", i);
  return 0;
}
