// Long mailboxes and long lists of messages under way, which have indexes, against plain searches.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>

#include "machine/machine.hpp"

#include "scripted_task.hpp"

namespace hopsim {
namespace {

TEST(Mailbox, FindsWhatAPlainSearchFinds) {
  Machine machine(parse_platform("{topology: full, hosts: 2, ts: 1 ns, tw: 1 ns/B}"));
  for (int i = 0; i < 7; ++i) machine.start_task(0, "sender", std::make_unique<Scripted>([](Task&) {}));
  std::mt19937 chance(1);
  const auto below = [&](int limit) { return static_cast<int>(chance() % limit); };
  const auto or_any = [&](int limit) { return below(3) == 0 ? Pattern::any : below(limit); };
  std::deque<Message> messages;
  Mailbox mailbox;
  for (int step = 0; step < 6000; ++step) {
    if (below(10) < (step / 1000 % 2 == 0 ? 9 : 1)) {
      Message& message = messages.emplace_back();
      message.envelope = {below(2), below(5), below(40)};
      message.sender = &machine.tasks()[below(7)];
      mailbox.add(message);
    }
    const Pattern pattern{{below(2), or_any(5), or_any(40)}};
    const Task& sender = machine.tasks()[below(7)];
    std::map<const Task*, Message*> oldest, latest;
    Message *first = nullptr, *before_first = nullptr;
    for (Message& message : mailbox.messages()) {
      if (message.envelope.context != pattern.context) continue;
      Message* const before = std::exchange(latest[message.sender], &message);
      if (!pattern.matches(message.envelope)) continue;
      oldest.emplace(message.sender, &message);
      if (first == nullptr) first = &message, before_first = before;
    }
    const std::vector<Message*> each = mailbox.find_from_each_sender(pattern);
    ASSERT_EQ(each.size(), oldest.size());
    ASSERT_TRUE(std::ranges::is_sorted(each, {}, [](Message* message) { return message->sender->id(); }));
    for (Message* message : each) ASSERT_EQ(message, oldest[message->sender]);
    ASSERT_EQ(mailbox.find_from(sender, pattern), oldest[&sender]);
    ASSERT_EQ(mailbox.find(pattern), first);
    if (first == nullptr) continue;
    ASSERT_EQ(mailbox.find_before(*first), before_first);
    if (step / 1000 % 2 == 1 || below(3) == 0) mailbox.remove(*first);
  }
}

// Local messages take the longer, the longer they are, so they arrive in any order.
TEST(Mailbox, HundredsOfMessagesUnderWayBecomeVisibleInTheirSendersOrder) {
  constexpr int senders = 100, each = 6;
  Machine machine(parse_platform("{topology: full, hosts: 2, ts: 1 ns, tw: 1 ns/B, local: {tw: 1 ns/B}}"));
  machine.start_task(0, "receiver", std::make_unique<Scripted>([](Task& task) {
                       std::map<int, std::pair<int, std::uint64_t>> seen;  // how many, and the most bytes
                       for (int i = 0; i < senders * each; ++i) {
                         const MessagePtr message = task.receive({{0, Pattern::any, Pattern::any}});
                         auto& [count, longest] = seen[message->envelope.source];
                         longest = std::max(longest, message->bytes);
                         EXPECT_EQ(message->envelope.tag, count++);
                         EXPECT_EQ(task.machine().now().since_start, nanoseconds(longest));
                       }
                     }));
  std::mt19937 chance(1);
  for (int sender = 0; sender < senders; ++sender)
    machine.start_task(0, "sender", std::make_unique<Scripted>([&, sender](Task& task) {
                         for (int tag = 0; tag < each; ++tag) {
                           MessagePtr message = machine.new_message(machine.tasks()[0]);
                           message->envelope = {0, sender, tag};
                           message->bytes = 1 + chance() % 1000;
                           task.send(std::move(message), Sending::background);
                         }
                       }));
  machine.alarms().set(Instant{nanoseconds(500)}, [&] { machine.fail(1); });  // which looks through them all
  EXPECT_EQ(machine.run(), Machine::End::all_ended);
}

}  // namespace
}  // namespace hopsim
