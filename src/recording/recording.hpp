// What happened in a run, instant by instant, as plain data for pictures.
// Texts are the bytes that the program gave, and need not be UTF-8.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "hopsim/result.hpp"

namespace hopsim {

inline constexpr TaskId no_task = std::numeric_limits<TaskId>::max();

// An index into Recording::sites. 0 is the unknown site, with no call and no place.
using SiteId = std::uint32_t;

// A call in the program.
struct Site {
  std::string call;  // such as "pvm_recv"
  SourceLine place;
};

// Ready is queued for a core; control is waiting for the answer of a service.
enum class Activity : std::uint8_t { computing, ready, sending, waiting, control, sleeping };

// Never empty. A task's spans follow each other without a gap from its start to its end.
struct Span {
  Instant start, end;
  SiteId site = 0;  // the call that it is in; for computing and ready, the call that the work leads up to
  Activity activity = Activity::computing;
};

// From `start` until the task's next phase or its end.
struct Phase {
  Instant start;
  std::string name;
};

struct OutputLine {
  Instant at;
  TaskId task = 0;
  bool is_error = false;  // it went to standard error
  std::string text;       // without its line end
};

// Its route is route(topology, from, to).
struct MessageRecord {
  static constexpr Instant never{Duration::forever()};

  Instant sent;  // for a synchronous send, when it was matched and began to leave
  Instant arrived = never, received = never;
  Duration startup, transfer, contention;  // the rest of arrived - sent is spent on hops
  std::uint64_t bytes = 0;
  TaskId sender = no_task, receiver = no_task;  // a control message may lack either
  HostId from = 0, to = 0;
  int tag = 0;
  SiteId site = 0, receive_site = 0;  // of the send, and of the call that took it
  bool control = false;
};

// How long each channel was held in each of a row of equal intervals, the first of which starts at 0.
struct ChannelOccupancy {
  struct Channel {
    ChannelId id = 0;         // a half-duplex link goes by the lower of its two
    std::vector<float> held;  // from 0 to 1; intervals after the last one here are idle
  };

  Duration interval;
  std::vector<Channel> channels;  // those that were used, by id
};

// The chain of work and messages that ends with the run, each link of which had to wait for the one before.
struct CriticalPath {
  // `hops` is th, and storing and forwarding on the way; `control` is the whole flight of a control message;
  // `waiting` is a wait that a time-out or the end of the run ended.
  enum class Part : std::uint8_t {
    computing,
    ready,
    startup,
    transfer,
    hops,
    contention,
    control,
    sleeping,
    waiting
  };
  static constexpr std::size_t parts = 9;

  // Time that `from` spent, or if `in_flight`, a message on its way from that task to `to`.
  struct Segment {
    Instant start, end;
    TaskId from = no_task, to = no_task;  // either may be missing for a control message
    SiteId site = 0;
    Part part = Part::computing;
    bool in_flight = false;
  };

  struct Line {
    SiteId site = 0;
    Duration time;
    Duration by_part[parts];  // NOLINT(*-c-arrays)
  };

  Duration length;
  std::vector<Line> lines;  // longest first; they add up to the length
  // In order and without a gap, up to the end. They start later than 0 only if the path is too long to keep.
  std::vector<Segment> segments;
};

struct Recording {
  // When one of these is reached, all but the critical path and the channels stop at `cut_at`.
  static constexpr std::size_t most_messages = 4'000'000, most_spans = 16'000'000, most_phases = 1'000'000;
  static constexpr std::size_t longest_phase_name = 200;
  // Of all chains that may yet become the critical path. Past it, they keep only their sums.
  static constexpr std::size_t most_path_links = 8'000'000;
  // Later output is only counted.
  static constexpr std::size_t most_output_bytes = 16 << 20;

  struct Timeline {
    std::vector<Span> spans;
    std::vector<Phase> phases;
  };

  std::vector<Site> sites;
  std::vector<Timeline> tasks;          // by TaskId, as in Result::tasks
  std::vector<MessageRecord> messages;  // in the order of sending
  std::vector<OutputLine> output;       // in the order of time
  std::uint64_t output_lines_dropped = 0;
  ChannelOccupancy occupancy;
  CriticalPath critical_path;
  std::optional<Instant> cut_at;
};

class Listener;

// What to observe of a run: see run_program().
struct Observation {
  bool wants_recording = false;      // all of it
  bool wants_critical_path = false;  // only `sites` and `critical_path`
  Listener* trace = nullptr;

  Recording recording;                // filled in by the run
  std::vector<std::string> programs;  // likewise: the source or executable of each that ran
};

}  // namespace hopsim
