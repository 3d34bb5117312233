/* Messages that are long enough to be copied straight from the sender's buffer to the receiver's. */
#include <sys/mman.h>
#include <unistd.h>

#include "scenes.h"

enum { LONG = 50000 };

static int* filled(int* items, int count, int seed) {
  for (int i = 0; i < count; i++) items[i] = seed * 7 + i;
  return items;
}

static int* made(int seed) { return filled(malloc(LONG * sizeof(int)), LONG, seed); }

static int holds(const int* items, int count, int seed) {
  for (int i = 0; i < count; i++)
    if (items[i] != seed * 7 + i) return 0;
  return 1;
}

static int neighbour(int step) { return (rank + size + step) % size; }

/* Each sender spoils its buffer as soon as it may, and odd ranks look at theirs much later. */
static void pass_round(int* out, int* in, int count) {
  for (int round = 0; round < 3; round++) {
    MPI_Request send, receive;
    MPI_Irecv(in, count, MPI_INT, neighbour(-1), 0, WORLD, &receive);
    MPI_Issend(filled(out, count, rank + round), count, MPI_INT, neighbour(1), 0, WORLD, &send);
    MPI_Wait(&send, IGNORE);
    filled(out, count, -1);
    sleep(rank % 2);
    MPI_Wait(&receive, IGNORE);
    CHECK(holds(in, count, neighbour(-1) + round));
  }
}

SCENE(buffers_lie_anywhere) {
  enum { FEW = 3000 }; /* so that the globals take turns in one place */
  static int global[FEW];
  static _Thread_local int threads_own[FEW];
  int local[FEW];
  int* places[] = {global, threads_own, local, made(0)};
  for (int from = 0; from < 4; from++)
    for (int to = 0; to < 4; to++)
      if (from != to) pass_round(places[from], places[to], FEW);
  pass_round(made(0), made(0), LONG);
}

SCENE(one_buffer_is_replaced) {
  int* items = made(rank);
  MPI_Sendrecv_replace(items, LONG, MPI_INT, neighbour(1), 0, neighbour(-1), 0, WORLD, IGNORE);
  CHECK(holds(items, LONG, neighbour(-1)));
}

SCENE(a_send_is_freed_and_another_forgotten) {
  MPI_Request request;
  for (int tag = 0; rank == 0 && tag < 2; tag++) {
    MPI_Isend(made(tag), LONG, MPI_INT, 1, tag, WORLD, &request);
    if (tag == 0) MPI_Request_free(&request);
  }
  if (rank != 1) return;
  sleep(1); /* until the sender is gone, and its heap */
  int* in = made(-1);
  for (int tag = 0; tag < 2; tag++) {
    MPI_Recv(in, LONG, MPI_INT, 0, tag, WORLD, IGNORE);
    CHECK(holds(in, LONG, tag));
  }
}

SCENE(the_senders_host_fails) {
  MPI_Request request;
  int* items = made(rank);
  if (rank == 0) MPI_Isend(items, LONG, MPI_INT, 1, 0, WORLD, &request);
  if (rank == 1) MPI_Irecv(items, LONG, MPI_INT, 0, 0, WORLD, &request);
  sleep(2);
  MPI_Wait(&request, IGNORE);
  printf("%s\n", holds(items, LONG, 0) ? "whole" : "spoilt");
  fflush(stdout);
}

SCENE(very_many_are_under_way) {
  enum { MANY = 300, PART = 2500 };
  int *out = filled(malloc(MANY * PART * sizeof(int)), MANY * PART, rank),
      *in = calloc(MANY * PART, sizeof(int));
  MPI_Request requests[2 * MANY];
  for (int i = 0; i < MANY; i++) {
    MPI_Issend(out + i * PART, PART, MPI_INT, neighbour(1), i, WORLD, &requests[i]);
    MPI_Irecv(in + i * PART, PART, MPI_INT, neighbour(-1), i, WORLD, &requests[MANY + i]);
  }
  MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
  filled(out, MANY * PART, -1);
  MPI_Waitall(MANY, requests + MANY, MPI_STATUSES_IGNORE);
  CHECK(holds(in, MANY * PART, neighbour(-1)));
}

SCENE(a_late_receive_truncates) {
  int* items = made(rank);
  MPI_Request request;
  if (rank == 0) MPI_Send(items, LONG, MPI_INT, 1, 0, WORLD);
  if (rank != 1) return;
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Irecv(items, LONG - 1, MPI_INT, 0, 0, WORLD, &request);
  sleep(1);
  CHECK(MPI_Wait(&request, IGNORE) == MPI_ERR_TRUNCATE);
  CHECK(holds(items, LONG - 1, 0) && items[LONG - 1] == 7 + LONG - 1);
}

/* Rank `number` has a hole in its buffer. */
static void pass_megabyte(char* bytes) {
  MPI_Request request;
  if (rank == 0) MPI_Send(bytes, 1 << 20, MPI_BYTE, 1, 0, WORLD);
  if (rank != 1) return;
  MPI_Irecv(bytes, 1 << 20, MPI_BYTE, 0, 0, WORLD, &request);
  sleep(1);
  MPI_Wait(&request, IGNORE);
}

SCENE(a_buffer_is_not_all_there) {
  char* bytes = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (rank == number) mprotect(bytes + (1 << 19), 1 << 16, PROT_NONE);
  pass_megabyte(bytes);
}

SCENE(a_buffer_is_there_no_more) {
  char* bytes = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pass_megabyte(bytes);
  if (rank == number) mprotect(bytes, 1 << 20, PROT_NONE);
  pass_megabyte(bytes);
}

SCENE(neighbours) {
  MPI_Comm ring;
  MPI_Cart_create(WORLD, 1, &size, (int[]){1}, 0, &ring);
  int *out = made(rank), *in = malloc(2 * LONG * sizeof(int));
  MPI_Request request;
  MPI_Ineighbor_allgather(out, number, MPI_INT, in, number, MPI_INT, ring, &request);
  sleep(rank % 2);
  MPI_Wait(&request, IGNORE);
  filled(out, LONG, -1);
  CHECK(holds(in, number, neighbour(-1)) && holds(in + number, number, neighbour(1)));
}

/* Ranks come late by turns, and spoil their input when they leave. Blocks have `number` items. */
SCENE(collectives) {
  const int all = number * size, sum = 7 * size * (size - 1) / 2;
  int *out = malloc(all * sizeof(int)), *in = malloc(all * sizeof(int));
  for (int call = 0; call < 12; call++) {
    MPI_Request request;
    filled(out, all, rank);
    sleep((rank + call) % 3);
    switch (call / 2) {
      case 0: MPI_Bcast(out, all, MPI_INT, 1, WORLD), memcpy(in, out, all * sizeof(int)); break;
      case 1: MPI_Allgather(out, number, MPI_INT, in, number, MPI_INT, WORLD); break;
      case 2: MPI_Alltoall(out, number, MPI_INT, in, number, MPI_INT, WORLD); break;
      case 3: MPI_Allreduce(out, in, all, MPI_INT, MPI_SUM, WORLD); break;
      case 4: MPI_Reduce_scatter_block(out, in, number, MPI_INT, MPI_SUM, WORLD); break;
      default: MPI_Iallreduce(out, in, all, MPI_INT, MPI_SUM, WORLD, &request), MPI_Wait(&request, IGNORE);
    }
    for (int i = 0; i < (call / 2 == 4 ? number : all); i++) {
      const int from = 7 * (i / number) + i % number;
      const int wanted[] = {
          7 + i,         from, from + rank * number, sum + size * i, sum + size * (rank * number + i),
          sum + size * i};
      CHECK(in[i] == wanted[call / 2]);
    }
    filled(out, all, -1), filled(in, all, -1);
  }
}
