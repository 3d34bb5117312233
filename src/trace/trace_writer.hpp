// What the formats of traces have in common.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "recording/listener.hpp"
#include "trace/trace_text.hpp"

namespace hopsim {

class TraceWriter : public Listener {
 public:
  explicit TraceWriter(TraceText& text) : text_(text) {}

  void run_began(const Machine& machine, const std::vector<Site>& sites) final;
  // Called when the machine is gone.
  virtual void finish() {}

 protected:
  virtual void write_header() = 0;

  const Site& site(SiteId id) const { return (*sites_)[id]; }
  Instant now() const;
  HostId hosts() const;
  HostId host_of(TaskId task) const;
  std::string host_name(HostId host) const;
  // Such as "task 3 (ring)".
  std::string task_name(TaskId task) const;
  // Such as "waiting in pvm_recv at ring.c:21".
  std::string state_name(Activity activity, SiteId id) const;

  // A small number for each state_name().
  static std::size_t state_number(Activity activity, SiteId id) {
    return id * (static_cast<std::size_t>(Activity::sleeping) + 1) + static_cast<std::size_t>(activity);
  }

  TraceText& text_;

 private:
  const Machine* machine_ = nullptr;
  const std::vector<Site>* sites_ = nullptr;
};

// Texts by number, each made when it is first needed.
class TextCache {
 public:
  const std::string& get(std::size_t number, const auto& make) {
    if (number >= texts_.size() || texts_[number].empty()) [[unlikely]] {
      std::string text = make();
      texts_.resize(std::max(texts_.size(), number + 1));
      texts_[number] = std::move(text);
    }
    return texts_[number];
  }

 private:
  std::vector<std::string> texts_;
};

std::unique_ptr<TraceWriter> perfetto_writer(TraceText& text);
std::unique_ptr<TraceWriter> paje_writer(TraceText& text);
std::unique_ptr<TraceWriter> csv_writer(TraceText& text);

}  // namespace hopsim
