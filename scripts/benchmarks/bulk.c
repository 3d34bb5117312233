/* Long messages round a ring, and long collectives: MPI, or PVM with -DWITH_PVM.
 *
 *   bulk JOB TASKS DOUBLES ROUNDS
 *
 * With -DNATIVE one ordinary process does only the copying that the job requires, over the same buffers. */
#include <stdlib.h>
#include <string.h>

typedef struct {
  int me, tasks, count, *tids;
  double *out, *in;
} Task;

static const char* job;
static int is(const char* name) { return strcmp(job, name) == 0; }

/* The strided jobs move every other double. */
static int stride(void) { return is("vector") || is("strided") ? 2 : 1; }
static int last(const Task* t) { return (t->count - 1) * stride(); }

static Task make_task(int me, char** argv) {
  Task t = {me, atoi(argv[2]), atoi(argv[3])};
  const size_t bytes = sizeof(double) * t.count * stride();
  t.out = memset(malloc(bytes), 1, bytes), t.in = memset(malloc(bytes), 1, bytes);
  return t;
}

#ifdef NATIVE
static void copy(double* to, int to_stride, const double* from, int from_stride, int count) {
  if (to_stride == 1 && from_stride == 1) memcpy(to, from, count * sizeof *to);
  for (long i = 0; to_stride * from_stride > 1 && i < count; i++) to[i * to_stride] = from[i * from_stride];
}

static void add(double* restrict to, const double* restrict from, int count) {
  for (int i = 0; i < count; i++) to[i] += from[i];
}

static void collective(Task* all) {
  const int tasks = all->tasks, count = all->count, part = count / tasks;
  for (int i = 0; i < tasks; i++) {
    if (is("bcast") && i > 0) copy(all[i].in, 1, all[i & (i - 1)].in, 1, count);
    for (int j = 0; is("alltoall") && j < tasks; j++)
      copy(all[i].in + j * part, 1, all[j].out + i * part, 1, part);
    if (is("allreduce")) copy(all[i].in + i * part, 1, all[i].out + i * part, 1, part);
    for (int j = 0; is("allreduce") && j < tasks; j++)
      if (j != i) add(all[i].in + i * part, all[j].out + i * part, part);
  }
  for (int i = 0; is("allreduce") && i < tasks; i++)
    for (int j = 0; j < tasks; j++)
      if (j != i) copy(all[i].in + j * part, 1, all[j].in + j * part, 1, part);
}

/* A buffered or packed message lies somewhere while everybody else sends. */
static void ring(Task* all, double* const* buffers) {
  const int tasks = all->tasks, count = all->count;
  const int direct = is("sendrecv") || is("waitall");
  for (int i = 0; !direct && i < tasks; i++) copy(buffers[i], 1, all[i].out, stride(), count);
  for (int i = 0; i < tasks; i++)
    copy(all[(i + 1) % tasks].in, stride(), direct ? all[i].out : buffers[i], 1, count);
}

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  job = argv[1];
  const int tasks = atoi(argv[2]);
  Task all[tasks];
  double* buffers[tasks];
  for (int i = 0; i < tasks; i++)
    all[i] = make_task(i, argv), buffers[i] = malloc(all->count * sizeof(double));
  for (int round = atoi(argv[4]); round > 0; round--)
    is("bcast") || is("alltoall") || is("allreduce") ? collective(all) : ring(all, buffers);
  return all[1].in[0] == 0;
}
#else
static int neighbour(const Task* t, int step) { return (t->me + t->tasks + step) % t->tasks; }

#ifdef WITH_PVM
#include <pvm3.h>

static Task join(char** argv) {
  Task t = make_task(0, argv);
  pvm_siblings(&t.tids);
  while (t.tids[t.me] != pvm_mytid()) t.me++;
  return t;
}

/* Returns whose value it has at both ends. */
static double exchange(Task* t) {
  const int to = t->tids[neighbour(t, 1)];
  if (is("psend")) {
    pvm_psend(to, 0, t->out, t->count, PVM_DOUBLE);
    pvm_precv(-1, 0, t->in, t->count, PVM_DOUBLE, NULL, NULL, NULL);
  } else {
    pvm_initsend(is("in-place") ? PvmDataInPlace : is("raw") ? PvmDataRaw : PvmDataDefault);
    const int piece = is("pieces") ? 1024 : t->count;
    for (int i = 0; i < t->count; i += piece) pvm_pkdouble(t->out + i, piece, stride());
    pvm_send(to, 0);
    pvm_recv(-1, 0);
    for (int i = 0; i < t->count; i += piece) pvm_upkdouble(t->in + i, piece, stride());
  }
  return neighbour(t, -1);
}

static void leave(void) { pvm_exit(); }
#else
#include <mpi.h>

static MPI_Datatype whole;

static Task join(char** argv) {
  MPI_Init(NULL, NULL);
  Task t = make_task(0, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &t.me);
  MPI_Type_vector(t.count, 1, stride(), MPI_DOUBLE, &whole);
  MPI_Type_commit(&whole);
  return t;
}

static double exchange(Task* t) {
  const int to = neighbour(t, 1), from = neighbour(t, -1), part = t->count / t->tasks;
  if (is("bcast")) {
    t->in[0] = t->in[last(t)] = t->out[0];
    return MPI_Bcast(t->in, t->count, MPI_DOUBLE, 0, MPI_COMM_WORLD), 0;
  }
  if (is("allreduce")) {
    MPI_Allreduce(t->out, t->in, t->count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    t->in[0] /= t->tasks, t->in[last(t)] /= t->tasks;
    return (t->tasks - 1) / 2.0;
  }
  if (is("alltoall")) {
    for (int i = 0; i < t->count; i += part) t->out[i] = t->out[i + part - 1] = t->out[0];
    MPI_Alltoall(t->out, part, MPI_DOUBLE, t->in, part, MPI_DOUBLE, MPI_COMM_WORLD);
    return t->in[0] += t->tasks - 1, t->tasks - 1;
  }
  if (is("waitall")) {
    MPI_Request requests[2];
    MPI_Isend(t->out, 1, whole, to, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(t->in, 1, whole, from, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  } else {
    MPI_Sendrecv(t->out, 1, whole, to, 0, t->in, 1, whole, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return from;
}

static void leave(void) { MPI_Finalize(); }
#endif

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  job = argv[1];
  Task t = join(argv);
  for (int round = atoi(argv[4]); round > 0; round--) {
    t.out[0] = t.out[last(&t)] = round + t.me;
    const double sender = exchange(&t);
    if (t.in[0] != round + sender || t.in[last(&t)] != round + sender) abort();
  }
  leave();
  return 0;
}
#endif
