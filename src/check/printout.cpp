#include "check/printout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "check/line_forms.hpp"
#include "platform/text.hpp"

namespace hopsim::check {
namespace {

using Rows = std::vector<Row>;

// Sums in another order round differently, and in single precision by this much.
bool is_near(const Number& a, const Number& b) {
  constexpr long double relative = 1e-5, absolute = 1e-12;
  if (a == b || (a.is_whole && b.is_whole)) return a == b;
  return std::abs(a.value - b.value) <=
         std::max(absolute, relative * std::min(std::abs(a.value), std::abs(b.value)));
}

bool are_near(const Row& a, const Row& b) { return std::ranges::equal(a.numbers, b.numbers, is_near); }

std::vector<Number> column(const Rows& rows, std::size_t index) {
  std::vector<Number> numbers;
  for (const Row& row : rows) numbers.push_back(row.numbers[index]);
  return numbers;
}

std::vector<Number> sorted(std::vector<Number> numbers) {
  std::ranges::sort(numbers);
  return numbers;
}

// Whether the number always goes with the task that prints it, or with the one that this has just heard from.
bool names_a_task(const Rows& some, const Rows& others, std::size_t index) {
  if (some.size() < 2 || some.front().numbers.size() < 2) return false;
  return std::ranges::any_of(std::array{&Printout::Line::task, &Printout::Line::informant}, [&](auto task) {
    const auto offset = [&](const Row& row) { return row.numbers[index].value - row.line->*task; };
    const auto fits = [&](const Row& row) {
      return row.line->*task != Printout::nobody && offset(row) == offset(some.front());
    };
    return std::abs(offset(some.front())) <= 1 && std::ranges::all_of(some, fits) &&
           std::ranges::all_of(others, fits);
  });
}

// One task prints a line for each message as it comes.
bool is_a_log(const Rows& rows) {
  const auto breaks_it = [](const Row& row, const Row& next) {
    return row.line->task != next.line->task || row.line->received == next.line->received;
  };
  return rows.size() > 1 && std::ranges::adjacent_find(rows, breaks_it) == rows.end();
}

// A count, total or best so far, which ends the same.
bool is_running(const Rows& some, const Rows& others, std::size_t index) {
  if (some.size() != others.size() || some.front().numbers.size() < 2 || !is_a_log(some) || !is_a_log(others))
    return false;
  const std::vector<Number> one = column(some, index), other = column(others, index);
  const auto both_go = [&](auto order) {
    return std::ranges::is_sorted(one, order) && std::ranges::is_sorted(other, order);
  };
  return is_near(one.back(), other.back()) && (both_go(std::less()) || both_go(std::greater()));
}

// Blanks out the numbers that are no results.
void keep_results(Rows& some, Rows& others, const std::set<std::size_t>& timed) {
  for (std::size_t index = 0; index < some.front().numbers.size(); ++index) {
    const bool is_id = names_a_task(some, others, index);
    if (!is_id && !timed.contains(index) && !is_running(some, others, index)) continue;
    for (Rows* side : {&some, &others})
      for (Row& row : *side) {
        if (is_id) row.ids.push_back(std::to_string(row.numbers[index].value));
        row.numbers[index] = {};
      }
  }
}

std::set<TaskId> printers(const Rows& rows) {
  std::set<TaskId> tasks;
  for (const Row& row : rows) tasks.insert(row.line->task);
  return tasks;
}

// As in "winner: rank 2", from one task or from each: an id is the result, and another in the other run. If
// the line has moved to another task, that has only signed it.
bool name_different_tasks(const Rows& some, const Rows& others) {
  const auto is_one_statement = [](const Rows& rows) {
    return !is_a_log(rows) &&
           std::ranges::all_of(rows, [&](const Row& row) { return are_near(row, rows.front()); });
  };
  if (!is_one_statement(some) || !is_one_statement(others) || printers(some) != printers(others))
    return false;
  for (std::size_t index = 0; index < some.front().ids.size(); ++index) {
    const auto agree = [&](const Rows& rows) {
      return std::ranges::all_of(rows,
                                 [&](const Row& row) { return row.ids[index] == rows.front().ids[index]; });
    };
    if (some.front().ids[index] != others.front().ids[index] && agree(some) && agree(others)) return true;
  }
  return false;
}

// Lines such as "worker 3 did 17 jobs", one for each worker, with the same totals.
bool are_shares(const Rows& some, const Rows& others) {
  const auto is_one_each = [](const Rows& rows) {
    std::set<std::vector<std::string>> ids;
    for (const Row& row : rows) ids.insert(row.ids);
    return ids.size() == rows.size();
  };
  const auto total = [](const std::vector<Number>& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), Number{}, [](Number sum, const Number& number) {
      return Number{sum.value + number.value, sum.is_whole && number.is_whole};
    });
  };
  if (some.size() + others.size() <= 2 || !is_one_each(some) || !is_one_each(others)) return false;
  for (std::size_t index = 0; index < some.front().numbers.size(); ++index)
    if (!is_near(total(column(some, index)), total(column(others, index)))) return false;
  return true;
}

void add_difference(Rows& some, Rows& others, Difference& difference) {
  std::ranges::sort(some, {}, &Row::numbers);
  std::ranges::sort(others, {}, &Row::numbers);
  auto one = some.begin(), other = others.begin();
  while (one != some.end() || other != others.end()) {
    if (one != some.end() && other != others.end() && are_near(*one, *other)) {
      ++one;
      ++other;
    } else if (other == others.end() || (one != some.end() && one->numbers < other->numbers)) {
      difference.missing.push_back(one++->line->text);
    } else {
      difference.extra.push_back(other++->line->text);
    }
  }
}

}  // namespace

std::string shown(const std::string& line) {
  constexpr std::size_t longest = 200;
  return is_printable(line) && line.size() <= longest ? line : in_quotes(line);
}

void Printout::add(Line line) {
  bytes += line.text.size() + 1;
  if (is_whole()) return lines.push_back(std::move(line));
  lines = {};
}

void Baseline::learn_timings(const Printout& again) {
  Forms forms = by_form(first_), other_forms = by_form(again);
  for (const auto& [form, rows] : other_forms) forms.try_emplace(form);
  for (const auto& [form, rows] : forms) {
    const Rows& other_rows = other_forms[form];
    if (rows.size() != other_rows.size()) {
      timed_lines_.insert(form);
      continue;
    }
    for (std::size_t index = 0; index < rows.front().numbers.size(); ++index)
      if (sorted(column(rows, index)) != sorted(column(other_rows, index)))
        timed_numbers_[form].insert(index);
  }
}

Difference Baseline::compare(const Printout& other) const {
  if (other.lines == first_.lines) return {};
  Forms forms = by_form(first_), other_forms = by_form(other);
  for (const auto& [form, rows] : other_forms) forms.try_emplace(form);
  Difference difference;
  for (auto& [form, rows] : forms) {
    if (timed_lines_.contains(form)) continue;
    Rows& other_rows = other_forms[form];
    if (!rows.empty() && !other_rows.empty()) {
      const auto timed = timed_numbers_.find(form);
      keep_results(rows, other_rows, timed != timed_numbers_.end() ? timed->second : std::set<std::size_t>());
      if (name_different_tasks(rows, other_rows)) {
        difference.missing.push_back(rows.front().line->text);
        difference.extra.push_back(other_rows.front().line->text);
        continue;
      }
      if (are_shares(rows, other_rows)) continue;
    }
    add_difference(rows, other_rows, difference);
  }
  return difference;
}

}  // namespace hopsim::check
