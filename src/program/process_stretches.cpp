// When a process lets helper threads compute for it.
#include <unwind.h>

#include <algorithm>

#include "machine/machine.hpp"
#include "program/crew.hpp"
#include "program/process.hpp"
#include "program/threads.hpp"

namespace hopsim {
namespace {

// Each has two mappings of the 65,530 that Linux allows, and a share in the crew by which they are counted.
constexpr long most_stretches = 2048;
// Reports cut deeper stacks short, and not at the same call for a task that is set aside.
constexpr std::size_t most_calls = 56;

// There is no gate at a return, so all calls down from the runtime's `start` must be of counted code.
bool returns_only_to_counted_code(const CallStack& calls, const Globals& globals) {
  const auto is_counted = [&](const void* call) { return globals.is_counted(call); };
  const auto caller = std::find_if_not(std::ranges::find_if(calls, is_counted), calls.end(), is_counted);
  return caller != calls.end() && _Unwind_FindEnclosingFunction(const_cast<void*>(*caller)) ==
                                      reinterpret_cast<void*>(globals.entries().start);
}

}  // namespace

// A signal's handler would find the variables as they will be. Schedules are compared by what lies on stacks.
bool Process::could_compute_early() const {
  return surroundings_.threads > 1 && meter_.counts() && command_->program->suits_any_thread() &&
         !settings_ && task_->machine().chooser() == nullptr && !globals_->entries().catches_signals() &&
         !(attachment && attachment->lends_memory());
}

bool Process::prepare_stretch() try {
  std::shared_ptr<Crew>& crew = surroundings_.crew;
  if (!crew) {
    if (is_being_examined() || !stretches_can_move()) surroundings_.threads = 1;
    crew = std::make_shared<Crew>(surroundings_.threads - 1);
  }
  if (!could_compute_early() || (!stretch_ && crew.use_count() > most_stretches)) return false;
  CallStack place = current_call_stack();
  if (place.size() > most_calls || !returns_only_to_counted_code(place, *globals_)) return false;
  if (!stretch_) {
    if (!task_->fiber().keep_stack_to_itself()) return false;
    stretch_ = std::make_unique<Stretch>(*globals_, [this, crew] {
      crew->offer(*stretch_);
      pay_for_turn();
      crew->take_back(*stretch_);
    });
  }
  stretch_->prepare(std::move(place), meter_.allowance(), errno_);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

std::optional<CallStack> Process::call_stack() const {
  if (!stretch_ || stretch_->place().empty()) return {};
  return stretch_->place();
}

}  // namespace hopsim
