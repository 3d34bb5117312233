// The spans and messages that a report shows one by one.
#pragma once

#include "html/html_page.hpp"
#include "recording/recording.hpp"

namespace hopsim::html {

inline constexpr std::size_t most_tasks = 20'000;

// What the first `most_tasks` tasks began before `until`, which is as late as the size of a report allows.
class Detail {
 public:
  Detail(const Result& result, const Recording& recording);

  bool is_everything() const {
    return until_ == MessageRecord::never && recording_.tasks.size() <= most_tasks;
  }
  Json json() const;

 private:
  void fit_messages();
  void fit_spans();
  Json spans_json() const;
  Json messages_json() const;
  Json phases_json() const;

  const Result& result_;
  const Recording& recording_;
  std::span<const Recording::Timeline> tasks_;
  Instant until_;
  std::vector<MessageRecord> messages_;
};

}  // namespace hopsim::html
