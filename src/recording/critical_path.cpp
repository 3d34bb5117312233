#include "recording/critical_path.hpp"

#include <algorithm>
#include <map>

namespace hopsim {

void Chains::add(Chain& chain, Instant end, const Step& step) {
  if (chain == nullptr || chain->users > 1) make_own(chain);
  sum_for(*chain, step) += end - chain->end;
  if (most_links_ > 0) add_link(*chain, end, step);
  chain->end = end;
}

void Chains::add_link(Head& head, Instant end, const Step& step) {
  if (head.last != nullptr && head.last->users == 1 && head.last->step == step) {
    head.last->end = end;
    return;
  }
  if (links_.free.empty() && links_.all.size() >= most_links_)
    for (Head& each : heads_.all) forget_steps(each);
  Link& link = links_.take();
  link = {.before = head.last, .start = head.end, .end = end, .step = step, .users = 1};
  head.last = &link;
}

void Chains::make_own(Chain& chain) {
  static const Head empty;
  Head& copy = heads_.take();
  copy = chain != nullptr ? *chain : empty;
  copy.users = 0;
  if (copy.last != nullptr) ++copy.last->users;
  assign(chain, &copy);
}

Duration& Chains::sum_for(Head& head, const Step& step) {
  const std::size_t key = step.site * CriticalPath::parts + static_cast<std::size_t>(step.part);
  if (key >= key_numbers_.size()) key_numbers_.resize(key + 1);
  std::uint32_t& number = key_numbers_[key];
  if (number == 0) {
    keys_.emplace_back(step.site, step.part);
    number = keys_.size();
  }
  if (number > head.sums.size()) head.sums.resize(number);
  return head.sums[number - 1];
}

void Chains::recycle(Head& head) {
  forget_steps(head);
  heads_.free.push_back(&head);
}

void Chains::forget_steps(Head& head) {
  for (Link* link = std::exchange(head.last, nullptr); link != nullptr && --link->users == 0;
       link = link->before)
    links_.free.push_back(link);
}

CriticalPath Chains::path(const Head* chain) const {
  CriticalPath path;
  if (chain == nullptr) return path;
  for (const Link* link = chain->last; link != nullptr; link = link->before) {
    const auto& [from, to, site, part, in_flight] = link->step;
    path.segments.push_back({link->start, link->end, from, to, site, part, in_flight});
  }
  std::ranges::reverse(path.segments);

  std::map<SiteId, CriticalPath::Line> lines;
  for (std::size_t i = 0; i < chain->sums.size(); ++i) {
    const auto [site, part] = keys_[i];
    const Duration time = chain->sums[i];
    lines[site].site = site;
    lines[site].by_part[static_cast<int>(part)] = time;
    lines[site].time += time;
    path.length += time;
  }
  for (const auto& [site, line] : lines)
    if (line.time > Duration{}) path.lines.push_back(line);
  std::ranges::stable_sort(path.lines, std::greater(), &CriticalPath::Line::time);
  return path;
}

}  // namespace hopsim
