#include "check/conductor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace hopsim::check {
namespace {

bool is_poll(const Question& question) { return question.patience < short_patience; }

bool leaves_no_choice(const Question& question, const Offer& offer) {
  return offer.options.size() == 1 && offer.more == Offer::More::never &&
         (offer.certain || !is_poll(question));
}

}  // namespace

Conductor::Conductor(Machine& machine, Departures departures)
    : machine_(machine), script_(std::move(departures)) {
  machine.set_chooser(this);
}

Conductor::~Conductor() { machine_.set_chooser(nullptr); }

Conductor::Memory& Conductor::memory(const Task& task) {
  if (task.id() >= memories_.size()) memories_.resize(task.id() + 1);
  Memory& own = memories_[task.id()];
  if (std::exchange(own.messages, task.messages_sent_and_received()) != task.messages_sent_and_received()) {
    own.fruitless.clear();
    own.may_pass_over = true;
  }
  return own;
}

void Conductor::order(const Task& earlier, const Task& later) {
  if (causality_) causality_->order(earlier, later);
}

// Opening choices.

std::size_t Conductor::pick(Task& whose, const char* noun, std::size_t count) {
  std::vector<int> options(count);
  std::iota(options.begin(), options.end(), 0);
  const int option = script_.decide(whose, whose.call, options);
  script_.tell({whose.id(), whose.call, {fmt::format("takes {} {} of {}", noun, option + 1, count)}},
               !script_.departed());
  return option;
}

Conductor::PointKey Conductor::open(Point point) {
  note_progress();
  point.call = point.task->call;
  point.opened_at = machine_.now();
  const PointKey key{!point.is_forced, script_.steps(), point.task->id(), opened_++};
  if (!point.task->ended()) points_.emplace(key, std::move(point));
  return key;
}

void Conductor::ask(Task& whose, Question question, std::function<void(int)> answer) {
  open({&whose, std::move(question), std::move(answer)});
}

int Conductor::choose(Task& task, Question question) { return await({&task, std::move(question)}); }

int Conductor::await(Point point) {
  Task& task = *point.task;
  task.pay();
  if (const Offer offer = point.question.offer(); leaves_no_choice(point.question, offer))
    return offer.options.front();
  const Duration patience = point.question.patience;
  const Instant began = machine_.now();

  const auto option = std::make_shared<std::optional<int>>();
  if (repeats_poll(point)) {
    *option = Question::nothing;
  } else {
    point.answer = [option, &task](int chosen) {
      *option = chosen;
      task.nudge();
    };
    open(std::move(point));
  }
  while (!*option) {
    machine_.front_end().go_on_meanwhile(task);
    task.pay();
    if (!*option) task.hold();
  }
  if (**option == Question::nothing) task.sleep(patience - (machine_.now() - began));
  return **option;
}

// An access has one option, which is named by the number of accesses before it that it conflicts with. So
// putting it off means letting another go first.
void Conductor::take_one_turn(Task& task, std::vector<Touch> touches) {
  const auto place_in_line = [this, touches] {
    int conflicting = 0;
    for (const auto& [object, access] : touches)
      for (const Access kind : all_accesses)
        if (conflict(kind, access)) conflicting += accesses_[object][static_cast<int>(kind)];
    return conflicting;
  };
  task.pay();
  const PollKey key{task.call.site, touches.back().object};
  const auto& fruitless = memory(task).fruitless;
  if (const auto vain = fruitless.find(key);
      vain != fruitless.end() && vain->second == std::vector{place_in_line()}) {
    uncounted_looks_[{task.id(), key}] = std::move(touches);
    return;
  }
  const int place = await({
      .task = &task,
      .question = {.offer = [place_in_line] { return Offer{{place_in_line()}}; }},
      .describe = [](int) { return Remark{"lets another task go first"}; },
      .record =
          [this, &task, touches](std::uint32_t step, const Offer&, int) {
            for (const auto& [object, access] : touches) {
              ++accesses_[object][static_cast<int>(access)];
              if (causality_) causality_->add_access(task, step, object, access);
            }
          },
  });
  if (touches.back().access == Access::look) memory(task).latest_look = {key, place};
}

// Making them.

// A task that computes or sleeps for long does not hold up the choices of others, one of whom may be about to
// end it. What it sends afterwards is found to be a further option.
EventQueue::End Conductor::run(Instant limit) {
  constexpr Duration usual_slice = seconds(1), shortest_slice = milliseconds(1);
  using End = EventQueue::End;
  for (Duration slice = usual_slice;;) {
    const End end = machine_.events().run(std::min(limit, machine_.now() + slice));
    if (end == End::halted || (end == End::limit_reached && machine_.now() >= limit)) return end;
    const bool at_rest = end == End::drained;
    const bool moved =
        (is_starved(pollers_ran_) && let_pollers_run()) || decide_any(at_rest) || go_on(at_rest);
    if (at_rest && !moved) return end;
    slice = at_rest ? usual_slice
            : moved ? std::max(picoseconds(slice.ps / 2), shortest_slice)
                    : slice + slice;
    slice = std::min(slice, end_of_time.since_start - machine_.now().since_start + picoseconds(1));
  }
}

// The option that the task has not taken for longest is the usual one, so that no sender starves.
std::vector<int> Conductor::options_of(const Point& point, const Offer& offer) {
  std::vector<int> options = offer.options;
  std::erase_if(options, [&](int option) { return std::ranges::count(point.declined, option) > 0; });
  if (options.empty()) return options;
  Memory& own = memory(*point.task);
  const auto usual = std::ranges::min_element(options, {}, [&](int option) { return own.served[option]; });
  std::rotate(options.begin(), usual, usual + 1);
  if (is_poll(point.question) && !offer.certain && !point.put_off && own.may_pass_over)
    options.push_back(Question::nothing);
  return options;
}

// Others may go on choosing for ever, until this one has had its turn.
bool Conductor::is_starved(std::uint32_t since) const {
  constexpr std::size_t steps_for_each_task = 256;
  return script_.steps() - since > steps_for_each_task * machine_.live_tasks();
}

bool Conductor::may_come_to_nothing(const Point& point, bool at_rest) const {
  const Duration patience = point.question.patience;
  if (patience == Duration::forever() || point.put_off) return false;
  if (is_poll(point.question)) return true;
  const bool is_due = (at_rest && pollers_.empty()) || machine_.now() - point.opened_at >= patience;
  return is_due && !is_any_put_off();  // a long wait does not run out because of our own delay
}

// A poll comes to nothing only when no other choice could give it an option.
bool Conductor::decide_any(bool at_rest) {
  auto hopeless = points_.end();
  if (const std::size_t ended = machine_.tasks().size() - machine_.live_tasks();
      std::exchange(ended_tasks_, ended) != ended)
    std::erase_if(points_, [](const auto& entry) { return entry.second.task->ended(); });
  for (auto place = points_.begin(); place != points_.end(); ++place) {
    const Point& point = place->second;
    const Offer offer = point.question.offer();
    if (std::vector<int> options = options_of(point, offer); !options.empty()) {
      decide(place, offer, std::move(options), at_rest);
      return true;
    }
    if (!may_come_to_nothing(point, at_rest)) continue;
    if (hopeless == points_.end() || point.question.patience < hopeless->second.question.patience)
      hopeless = place;
    if (hopeless == place && is_starved(std::get<1>(place->first))) break;
  }
  if (hopeless == points_.end()) return false;
  decide(hopeless, hopeless->second.question.offer(), {Question::nothing}, at_rest);
  return true;
}

void Conductor::decide(Points::iterator place, const Offer& offer, std::vector<int> options, bool at_rest) {
  Point& point = place->second;
  note_progress();
  if (!point.put_off && leaves_no_choice(point.question, offer)) return close(place, offer, options.front());

  const int option = script_.decide(*point.task, point.call, options);
  if (option == Decision::later) {
    point.put_off = true;
    point.declined = offer.options;
    return;
  }
  if (const bool is_usual = !script_.departed() && !point.put_off; !is_usual || options.size() > 1) {
    const Remark deed = option == Question::nothing ? Remark{"finds nothing yet"}
                        : point.describe            ? point.describe(option)
                                         : Remark{fmt::format("takes {} {}", point.question.noun, option)};
    script_.tell({point.task->id(), point.call, deed}, is_usual);
  }
  watch_for_more(point, offer, option, at_rest);
  close(place, offer, option);
}

void Conductor::watch_for_more(const Point& point, const Offer& offer, int option, bool at_rest) {
  const std::uint32_t step = script_.steps() - 1;
  const bool is_under_way = offer.more == Offer::More::by_message && machine_.messages_under_way() > 0;
  const bool others_may_act = !at_rest || points_.size() > 1 || !pollers_.empty();
  if (point.record) point.record(step, offer, option);
  if (!causality_) return;
  if (is_under_way) script_.add_later(step);
  if (point.record) return;
  if (offer.more == Offer::More::by_message)
    causality_->add_match(*point.task, {step, Pattern::any, offer.senders}, nullptr);
  if (offer.more == Offer::More::somehow && (others_may_act || !all_slack().empty())) script_.add_later(step);
}

void Conductor::close(Points::iterator place, const Offer& offer, int option) {
  const Point point = std::move(points_.extract(place).mapped());
  Memory& own = memory(*point.task);
  if (option == Question::nothing) {
    own.fruitless[{point.call.site, point.question.subject}] = offer.options;
    longest_round_ = std::max(longest_round_, own.fruitless.size());
  } else if (!point.is_forced) {
    own.served[option] = script_.steps();
  }
  point.answer(option);
}

}  // namespace hopsim::check
