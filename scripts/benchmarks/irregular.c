/* Irregular traffic of 8 B to 4 kB among any number of tasks: MPI, or PVM with -DWITH_PVM.
 *
 *   irregular shuffle|sparse|hotspot|flood ROUNDS
 *
 * Each message's length and contents follow from its sender and round, and are checked on arrival. */
#include <stdlib.h>
#include <string.h>

enum { ANY = -1, MOST_WORDS = 1024, PARTNERS = 6, SERVERS = 3 };

#ifndef GLOBAL_KB
#define GLOBAL_KB 0
#endif
volatile char globals[GLOBAL_KB * 1024 + 1];

typedef struct {
  int me, count, *tids;
  int (*out)[MOST_WORDS], (*in)[MOST_WORDS]; /* a row for each partner */
} World;

static unsigned mix(unsigned a, unsigned b) {
  const unsigned mixed = (a * 0x9E3779B1u ^ b) * 0x85EBCA6Bu;
  return mixed ^ mixed >> 15;
}

/* About as many of each order of magnitude. */
static int words_of(int sender, int round) {
  const unsigned chance = mix(sender, round);
  return 2 + ((chance >> 8) % (MOST_WORDS - 1) >> chance % 10);
}

static int write_message(int* data, int sender, int round) {
  const int words = words_of(sender, round);
  data[0] = sender, data[words - 1] = round;
  return words;
}

static void expect(const int* data, int words, int round) {
  if (words != words_of(data[0], round) || data[words - 1] != round) abort();
}

static int partner(const World* w, int k, int sign) {
  return (w->me + w->count + sign * (1 + (int)(mix(k, 7) % (w->count - 1)))) % w->count;
}

#ifdef WITH_PVM
#include <pvm3.h>

static void join(World* w) {
  w->count = pvm_siblings(&w->tids);
  while (w->tids[w->me] != pvm_mytid()) w->me++;
}
static void put(const World* w, int to, int round) {
  pvm_initsend(PvmDataDefault);
  pvm_pkint(*w->out, write_message(*w->out, w->me, round), 1);
  pvm_send(w->tids[to], round);
}
static int get(const World* w, int from, int round) {
  int bytes;
  pvm_bufinfo(pvm_recv(from == ANY ? -1 : w->tids[from], round), &bytes, NULL, NULL);
  pvm_upkint(*w->in, bytes / 4, 1);
  expect(*w->in, bytes / 4, round);
  return **w->in;
}
static void sparse(const World* w, int round) {
  for (int k = 0; k < PARTNERS; k++) put(w, partner(w, k, 1), round);
  for (int k = 0; k < PARTNERS; k++) get(w, partner(w, k, -1), round);
}
static void leave(void) { pvm_exit(); }
#else
#include <mpi.h>

static void join(World* w) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &w->me);
  MPI_Comm_size(MPI_COMM_WORLD, &w->count);
}
static int words_in(MPI_Status* status) {
  int words;
  MPI_Get_count(status, MPI_INT, &words);
  return words;
}
static void put(const World* w, int to, int round) {
  MPI_Send(*w->out, write_message(*w->out, w->me, round), MPI_INT, to, round, MPI_COMM_WORLD);
}
static int get(const World* w, int from, int round) {
  MPI_Status status;
  MPI_Recv(*w->in, MOST_WORDS, MPI_INT, from == ANY ? MPI_ANY_SOURCE : from, round, MPI_COMM_WORLD, &status);
  expect(*w->in, words_in(&status), round);
  return **w->in;
}
static void sparse(const World* w, int round) {
  MPI_Request requests[2 * PARTNERS];
  MPI_Status statuses[2 * PARTNERS];
  for (int k = 0; k < PARTNERS; k++)
    MPI_Irecv(w->in[k], MOST_WORDS, MPI_INT, partner(w, k, -1), round, MPI_COMM_WORLD, &requests[k]);
  for (int k = 0; k < PARTNERS; k++)
    MPI_Isend(w->out[k], write_message(w->out[k], w->me, round), MPI_INT, partner(w, k, 1), round,
              MPI_COMM_WORLD, &requests[PARTNERS + k]);
  MPI_Waitall(2 * PARTNERS, requests, statuses);
  for (int k = 0; k < PARTNERS; k++) expect(w->in[k], words_in(&statuses[k]), round);
}
static void leave(void) { MPI_Finalize(); }
#endif

/* New partners in each round, after unequal work. */
static void shuffle(const World* w, int round) {
  for (unsigned work = mix(round, w->me) % 32; work > 0; work--) globals[work % sizeof globals]++;
  put(w, partner(w, round, 1), round);
  get(w, partner(w, round, -1), round);
}

static int server_of(int client, int round) { return mix(round, client) % SERVERS; }

/* A few servers answer everybody else. */
static void hotspot(const World* w, int round) {
  if (w->me >= SERVERS) {
    put(w, server_of(w->me, round), round);
    get(w, ANY, round);
    return;
  }
  for (int client = SERVERS; client < w->count; client++)
    if (server_of(client, round) == w->me) put(w, get(w, ANY, round), round);
}

/* Everybody sends to one task, as fast as it can. */
static void flood(const World* w, int round) {
  if (w->me > 0) put(w, 0, round);
  for (int i = 1; w->me == 0 && i < w->count; i++) get(w, ANY, round);
}

int main(int argc, char** argv) {
  World w = {.out = calloc(PARTNERS, sizeof *w.out), .in = calloc(PARTNERS, sizeof *w.in)};
  join(&w);
  if (argc != 3) return 2;
  void (*job)(const World*, int) = strcmp(argv[1], "shuffle") == 0   ? shuffle
                                   : strcmp(argv[1], "sparse") == 0  ? sparse
                                   : strcmp(argv[1], "hotspot") == 0 ? hotspot
                                                                     : flood;
  for (int round = 0, rounds = atoi(argv[2]); round < rounds; round++) job(&w, round);
  leave();
  return 0;
}
