#pragma once

#include <map>
#include <memory>
#include <utility>

#include "machine/lender.hpp"
#include "mpi/attributes.hpp"
#include "mpi/request.hpp"
#include "mpi/world.hpp"

namespace hopsim::mpi {

using Info = std::vector<std::pair<std::string, std::string>>;

struct Op {
  MPI_Op handle = MPI_OP_NULL;            // if it is predefined
  MPI_User_function* function = nullptr;  // if it is not
  bool commutes = true;
};

// A message that a matched probe has taken out of the mailbox.
struct Probed {
  Message* message = nullptr;
  Ref<Comm> comm;
};

// The state that many programs never need.
struct Objects {
  Ref<Comm> self_comm;
  Table<Ref<Comm>, MPI_COMM_NULL> comms;
  Table<Ref<Group>, MPI_GROUP_NULL> groups;
  Table<Ref<Datatype>, MPI_DATATYPE_NULL> types;
  Table<Op, MPI_OP_NULL> ops;
  Table<Probed, MPI_MESSAGE_NULL> messages;
  Table<Info, MPI_INFO_NULL> infos;
  // These two are never removed, as communicators and attributes may still use them.
  Table<MPI_Comm_errhandler_function*, MPI_ERRHANDLER_NULL> errhandlers;
  Table<Keyval, MPI_KEYVAL_INVALID> keyvals;
  std::map<int, Labels> labels;  // by handle

  std::span<std::byte> attached;  // for buffered sends
  std::vector<std::pair<int, std::string>>
      added_errors;                      // the class and text of each code after MPI_ERR_LASTCODE
  std::map<int, Attribute> environment;  // the predefined attributes that were asked for
  std::map<std::vector<int>, MPI_Datatype> fortran_kinds;  // by MPI_Type_create_f90_real and the like
  std::map<int, MPI_Aint> fortran_addresses;  // from MPI_ADDRESS, by the lower half that Fortran was given

  // Under a Chooser.
  std::map<int, Call> origins;                             // by handle
  std::vector<std::pair<int, const Request*>> candidates;  // of a wait or test, with their indices
};

// One process as MPI sees it. What a message touches lies in its first three cache lines, which are
// prefetched.
class alignas(cache_line) Rank final : public Process::Attachment {
 public:
  enum class Stage : std::uint8_t { before_init, active, finalized };

  Rank(World& its_world, Process& owner);
  Rank(const Rank&) = delete;

  static Rank& of(Process& process) { return static_cast<Rank&>(*process.attachment); }
  // The task must not have ended.
  static Rank& of(const Task& task) { return of(static_cast<Process&>(*task.body())); }

  // The first step of every MPI_ function.
  static Rank& calling(const char* name, const void* site) {
    Rank& self = of(Process::running());
    self.in_fortran = self.fortran_site != nullptr;
    Process::calling({name, self.in_fortran ? std::exchange(self.fortran_site, nullptr) : site});
    return self;
  }
  void require_active() const {
    if (stage != Stage::active) [[unlikely]]
      fail_for_stage();
  }

  // Runs a function of the program's, which may make calls of its own.
  template <class Function>
  void call_back(const Function& function) {
    const Call call = task.call;
    const bool was_in_fortran = in_fortran;
    function();
    in_fortran = was_in_fortran;
    Process::calling(call);
  }

  // An entry point holds the Error that it has caught, and raises it once the exception is over, since other
  // tasks may run meanwhile. raise() returns the code for the program, unless the handler ends the run.
  void hold(Error& error);
  int raise(MPI_Comm handle);
  // Ends the run, whatever the handler.
  [[noreturn]] void abort_with(Error error);

  // The objects behind handles. These throw an Error if there is none.
  Comm& comm(MPI_Comm handle) { return handle == MPI_COMM_WORLD ? world_comm : other_comm(handle); }
  Datatype& type(MPI_Datatype handle) {
    const unsigned index = static_cast<unsigned>(handle) - MPI_DATATYPE_NULL;
    return index < first_made && world.types[index] ? *world.types[index] : derived_type(handle);
  }
  Group& group(MPI_Group handle);
  Op op(MPI_Op handle);
  Info info_or_none(MPI_Info handle);

  MPI_Comm add(const Round::Seat& seat, const Comm& parent);
  MPI_Group add(const Ref<Group>& made);
  MPI_Datatype add(const Ref<Datatype>& made);
  // Returns the handle, which the present call has made.
  int note_origin(int handle);
  Objects& objects();
  // None if nothing has been attached to the object.
  Labels* labels_of(int handle);

  void exiting(int status) override;
  void dying() override { lender.recall_all(); }
  bool lends_memory() override;

  World& world;
  Task& task;
  Process& process;
  const void* fortran_site = nullptr;  // of the next call
  bool in_fortran = false;             // of the present one
  Stage stage = Stage::before_init;
  std::uint8_t thread_support = MPI_THREAD_SINGLE;
  Comm world_comm;
  Awaited awaited;
  Requests requests{*this};
  Lender lender;

 private:
  [[noreturn]] void fail_for_stage() const;
  Comm* find_comm(MPI_Comm handle);
  Comm& other_comm(MPI_Comm handle);
  Datatype& derived_type(MPI_Datatype handle);

  std::unique_ptr<Objects> objects_;
  std::unique_ptr<Error> held_;
};

}  // namespace hopsim::mpi
