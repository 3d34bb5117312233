#include <algorithm>

#include "compiler/abi.h"
#include "mpi/audit.hpp"

namespace hopsim::mpi::calls {
namespace {

// Buffered messages let a rank through a collective that others never call.
void require_whole_collectives(Rank& self) {
  const Round* round = self.world.rounds.unfinished();
  if (round == nullptr) return;
  self.abort_with(
      {MPI_ERR_OTHER,
       fmt::format("{} skipped a collective", list_ranks(round->missing())),
       {{fmt::format("rank {} called {}", round->witness->address, round->call.name), round->call.site}}});
}

}  // namespace

void Init(Rank& self, int*, char***) {
  require(self.stage == Rank::Stage::before_init, MPI_ERR_OTHER, "MPI can be initialised only once");
  self.stage = Rank::Stage::active;
}

void Init_thread(Rank& self, int* argc, char*** argv, int required, int& provided) {
  Init(self, argc, argv);
  provided = self.thread_support = std::clamp(required, MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED);
}

void Initialized(Rank& self, int& flag) { flag = self.stage != Rank::Stage::before_init; }

void Finalized(Rank& self, int& flag) { flag = self.stage == Rank::Stage::finalized; }

void Finalize(Rank& self) {
  delete_attributes(self, MPI_COMM_SELF);
  delete_attributes(self, MPI_COMM_WORLD);
  if (self.world.chooser != nullptr) audit_leftovers(self);
  self.requests.finish_background();
  self.lender.recall_all();
  if (++self.world.finalized == self.world_comm.size()) require_whole_collectives(self);
  self.stage = Rank::Stage::finalized;
}

void Abort(Rank& self, MPI_Comm, int code) {
  self.process.abandon(Outcome::failed,
                       {fmt::format("called MPI_Abort with code {}", code), current_call_stack()});
}

void Query_thread(Rank& self, int& provided) { provided = self.thread_support; }

void Is_thread_main(Rank&, int& flag) { flag = 1; }

void Get_version(Rank&, int& version, int& subversion) {
  version = MPI_VERSION;
  subversion = MPI_SUBVERSION;
}

void Get_library_version(Rank&, char* text, int& length) {
  length = give_string("hopsim " HOPSIM_VERSION, text, MPI_MAX_LIBRARY_VERSION_STRING - 1);
}

void Get_processor_name(Rank& self, char* name, int& length) {
  length = give_string(self.world.machine.platform().host_name(self.task.host()), name,
                       MPI_MAX_PROCESSOR_NAME - 1);
}

double Wtime(Rank& self) { return self.task.read_clock().since_start.seconds(); }

// The clock counts picoseconds, but a double cannot tell those apart in a long run.
double Wtick(Rank&) { return 1e-9; }

void Alloc_mem(Rank& self, MPI_Aint size, MPI_Info info, void* address) {
  self.info_or_none(info);
  require(size >= 0, MPI_ERR_ARG, "size is {}, and may not be negative", size);
  void* memory = hopsim_program_heap(nullptr)->allocate(std::max<MPI_Aint>(size, 1));
  require(memory != nullptr, MPI_ERR_NO_MEM, "there is no room for {} B", size);
  std::memcpy(address, &memory, sizeof memory);
}

void Free_mem(Rank&, void* memory) { hopsim_program_heap(memory)->release(memory); }

// It is there for profiling layers to replace.
void Pcontrol(Rank&, int) {}

}  // namespace hopsim::mpi::calls
