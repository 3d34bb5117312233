#include "kernel/event_queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>

#include "kernel/random.hpp"

namespace hopsim {
namespace {

struct Note : Event {
  Note(std::vector<int>& fired, int own_number) : log(fired), number(own_number) {
    handler = [](Event& event) {
      auto& note = static_cast<Note&>(event);
      note.log.push_back(note.number);
    };
  }
  std::vector<int>& log;
  int number;
};

TEST(EventQueue, OrdersByInstantThenReleasesThenSchedulingAndSkipsWhatIsCancelled) {
  for (const std::uint64_t instants : {3, 300, 100'000}) {
    Random random(instants);
    EventQueue queue;
    std::vector<int> fired, expected;
    std::deque<Note> notes;
    std::vector<std::tuple<Instant, bool, int>> order;
    for (int number = 0; number < 10'000; ++number) {
      const Instant at{picoseconds(random.below(instants))};
      const bool release = random.below(2) == 0;
      Note& note = notes.emplace_back(fired, number);
      release ? queue.schedule_release(note, at) : queue.schedule(note, at);
      random.below(3) == 0 ? queue.cancel(note) : order.push_back({at, !release, number});
    }
    std::ranges::sort(order);
    for (const auto& entry : order) expected.push_back(std::get<int>(entry));
    EXPECT_EQ(queue.run(end_of_time), EventQueue::End::drained);
    EXPECT_EQ(fired, expected);
  }
}

// Events that schedule themselves again, and now and then move another, beside a set that says who is next.
class Churn {
 public:
  Churn(int events, int delays) : random_(events + delays), items_(events), delays_(delays) {
    for (Item& item : items_) {
      item.churn = this;
      item.handler = [](Event& event) { static_cast<Item&>(event).churn->fire(static_cast<Item&>(event)); };
      schedule(item);
    }
  }

  bool runs_in_order() {
    return queue_.run(end_of_time) == EventQueue::End::drained && in_order_ && due_.empty();
  }

 private:
  using Place = std::tuple<Instant, bool, int>;
  struct Item : Event {
    Churn* churn = nullptr;
    Place place;
  };
  static constexpr Duration usual = picoseconds(7);

  void schedule(Item& item) {
    const int longest =
        scheduled_ / 5000 % 2 == 0 ? delays_ : 1 + delays_ / 1000;  // so that the wheel misfits
    const Duration delay = random_.below(2) == 0 ? usual : picoseconds(random_.below(longest));
    const bool release = delay > Duration{} && random_.below(8) == 0;
    const Instant at = queue_.now() + delay;
    if (release)
      queue_.schedule_release(item, at);
    else
      random_.below(2) == 0 ? queue_.schedule(item, at) : queue_.schedule_soon(item, at);
    due_.insert(item.place = {at, !release, ++scheduled_});
  }

  void fire(Item& item) {
    in_order_ &= item.place == *due_.begin() && queue_.now() == std::get<Instant>(item.place);
    due_.erase(item.place);
    if (scheduled_ > 20'000) return;
    schedule(item);
    if (random_.below(8) != 0) return;
    Item& other = items_[random_.below(items_.size())];
    queue_.cancel(other);
    due_.erase(other.place);
    schedule(other);
  }

  Random random_;
  EventQueue queue_;
  std::vector<Item> items_;
  std::set<Place> due_;
  int delays_, scheduled_ = 0;
  bool in_order_ = true;
};

TEST(EventQueue, KeepsTheOrderWhileEventsScheduleAndCancelOthers) {
  for (const int events : {3, 20, 300, 3000})
    for (const int delays : {2, 30, 10'000, 1'000'000'000})
      EXPECT_TRUE(Churn(events, delays).runs_in_order()) << events << " events, " << delays << " delays";
}

TEST(EventQueue, KeepsAnEventThatIsNeverDue) {
  EventQueue queue;
  std::vector<int> fired;
  Note never(fired, 1);
  queue.schedule(never, {Duration::forever()});
  EXPECT_EQ(queue.run(end_of_time), EventQueue::End::limit_reached);
  EXPECT_TRUE(fired.empty());
}

TEST(EventQueue, StopsAtTheLimitUnlessOnlyCancelledEventsLieBeyond) {
  EventQueue queue;
  std::vector<int> fired;
  Note early(fired, 1), late(fired, 2);
  queue.schedule(early, {seconds(1)});
  queue.schedule(late, {seconds(3)});
  EXPECT_EQ(queue.run({seconds(1)}), EventQueue::End::limit_reached);
  EXPECT_EQ(fired, std::vector{1});
  queue.cancel(late);
  EXPECT_EQ(queue.run({seconds(2)}), EventQueue::End::drained);
  EXPECT_EQ(queue.now(), Instant{seconds(1)});
}

}  // namespace
}  // namespace hopsim
