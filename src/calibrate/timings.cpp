#include "calibrate/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "calibrate/timings_number.hpp"
#include "calibrate/timings_sheet.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

constexpr std::string_view size_advice = "give --size-unit B, KiB or the size of an item, such as 8B";

// Where sizes and times are, and what is known of their units.
struct Layout {
  TimingColumns columns;
  std::string size_unit, time_unit;
};

// NetPIPE writes no header, but a throughput that agrees with the size and the time gives it away.
std::optional<Layout> netpipe_layout(const Sheet& sheet) {
  struct Version {
    std::size_t width, size, time;
    const char* time_unit;
    double bits_in_rate;  // the second column's unit, times that of the time
  };
  const Cells& row = sheet.rows.back().cells;
  const auto number = [&](std::size_t column) {
    const auto written = WrittenNumber::in(row[column]);
    return written ? written->value('.').value_or(written->value(',').value_or(0)) : 0;
  };
  for (const Version& version : {Version{5, 3, 0, "s", 1e6}, {3, 0, 2, "s", 1e6}, {5, 0, 4, "us", 1e3}})
    if (row.size() == version.width &&
        std::abs(number(1) * number(version.time) * version.bits_in_rate / (8 * number(version.size)) - 1) <
            0.1)
      return Layout{{version.size, version.time}, "B", version.time_unit};
  return {};
}

// The header's names, or else the units in the first row.
Cells labels_of(const Sheet& sheet) {
  Cells labels = sheet.header.cells;
  if (labels.empty())
    for (const std::string& cell : sheet.rows.front().cells)
      labels.push_back(WrittenNumber::in(cell).value_or(WrittenNumber{}).unit);
  return labels;
}

// The only column that qualifies, or the only average among several.
std::optional<std::size_t> find_column(const Cells& labels, bool (Label::*qualifies)() const) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < labels.size(); ++i)
    if ((Label(labels[i]).*qualifies)()) found.push_back(i);
  if (found.size() > 1)
    std::erase_if(found, [&](std::size_t i) {
      return !Label(labels[i]).has_any({"avg", "average", "mean"});
    });
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

TimingColumns find_columns(const Sheet& sheet, const Cells& labels) {
  const auto size = find_column(labels, &Label::names_size), time = find_column(labels, &Label::names_time);
  if (size && time && size != time) return {*size, *time};
  if (labels.size() == 2 && time) return {1 - *time, *time};
  if (labels.size() == 2 && sheet.header.cells.empty()) return {};
  sheet.refuse(sheet.header.cells.empty() ? sheet.rows.front().line : sheet.header.line,
               "it is not clear which columns hold the size and the time of a message; give their numbers, "
               "as in --columns 1,2");
}

Layout find_layout(const Sheet& sheet, const ReadingHints& hints) {
  if (sheet.header.cells.empty() && !hints.columns)
    if (const auto netpipe = netpipe_layout(sheet)) return *netpipe;
  Layout layout{hints.columns ? *hints.columns : find_columns(sheet, labels_of(sheet))};
  if (const Cells& names = sheet.header.cells;
      std::max(layout.columns.size, layout.columns.time) < names.size()) {
    layout.size_unit = Label(names[layout.columns.size]).size_unit();
    layout.time_unit = Label(names[layout.columns.time]).time_unit();
  }
  return layout;
}

// OSU's collective benchmarks print the same header as osu_latency.
void refuse_collective(const Sheet& sheet) {
  for (const std::string_view line : split(sheet.preamble, "\n"))
    for (const char* operation : {"broadcast", "reduce", "gather", "scatter", "all-to-all"})
      if (line.find("osu mpi") != line.npos && line.find(operation) != line.npos)
        throw Refusal(sheet.name + ": these are times of a collective operation; use those of osu_latency");
}

Label name_of(const Sheet& sheet, std::size_t column) {
  return Label(column < sheet.header.cells.size() ? sheet.header.cells[column] : "");
}

// Bare numbers under a line that could not be read as their header.
bool has_unclear_header(const Sheet& sheet, const Layout& layout) {
  return sheet.unclear_header != 0 && sheet.header.cells.empty() && layout.size_unit.empty() &&
         std::ranges::all_of(labels_of(sheet), &std::string::empty);
}

void refuse_unclear_sizes(const Sheet& sheet, const Layout& layout) {
  if (has_unclear_header(sheet, layout))
    sheet.refuse(sheet.unclear_header,
                 fmt::format("this line may say what the sizes count; {}", size_advice));
  if (const std::string word = name_of(sheet, layout.columns.size).unknown_size_word(); !word.empty())
    sheet.refuse(sheet.header.line,
                 fmt::format("{} may change what the sizes count; {}", in_quotes(word), size_advice));
}

// IMB's `t` is an average.
bool may_be_total(const Sheet& sheet, const Label& time) {
  const auto counts_repeats = [](const std::string& name) {
    return Label(name).has_any({"reps", "repeats", "repetitions", "iters", "iterations", "loops", "count"});
  };
  return std::ranges::any_of(sheet.header.cells, counts_repeats) &&
         !time.has_any({"t", "latency", "lat", "rtt", "avg", "average", "mean", "median", "min", "per"});
}

void refuse_unclear_times(const Sheet& sheet, const Layout& layout) {
  constexpr std::string_view advice =
      "give --round-trip or --one-way if each time is of one exchange, and divide totals by their "
      "repetitions first";
  const Label name = name_of(sheet, layout.columns.time);
  if (has_unclear_header(sheet, layout))
    sheet.refuse(sheet.unclear_header, fmt::format("this line may say what the times are of; {}", advice));
  if (const std::string word = name.unknown_time_word(); !word.empty())
    sheet.refuse(sheet.header.line,
                 fmt::format("{} may change what the times are of; {}", in_quotes(word), advice));
  if (may_be_total(sheet, name))
    sheet.refuse(sheet.header.line, fmt::format("the times may be totals of the repetitions; {}", advice));
}

bool has_round_trips(const Sheet& sheet, const Layout& layout) {
  refuse_unclear_times(sheet, layout);
  const Label name = name_of(sheet, layout.columns.time);
  const auto tells_round_trip = [](const Label& label) {
    return label.has_any({"rtt", "roundtrip", "trip", "twoway"});
  };
  if (name.has_any({"half", "oneway"})) return false;
  if (tells_round_trip(name)) return true;
  const bool in_doubt = name.has_any({"pingpong", "pong"}) ||
                        std::ranges::any_of(split(sheet.preamble, "\n"), [&](std::string_view line) {
                          return tells_round_trip(Label(line));
                        });
  if (in_doubt) throw Refusal(sheet.name + ": the times may be round trips; give --round-trip or --one-way");
  return false;
}

struct Reading {
  std::size_t line;
  WrittenNumber size, time;
};

WrittenNumber number_at(const Sheet& sheet, const SheetRow& row, std::size_t column, std::string_view what) {
  if (column >= row.cells.size() || row.cells[column].empty())
    sheet.refuse(row.line, fmt::format("there is no {} in column {}", what, column + 1));
  const std::optional<WrittenNumber> number = WrittenNumber::in(row.cells[column]);
  if (!number) sheet.refuse(row.line, fmt::format("{} is not a {}", in_quotes(row.cells[column]), what));
  return *number;
}

std::vector<Reading> readings_of(const Sheet& sheet, TimingColumns columns) {
  const std::size_t width = (sheet.header.cells.empty() ? sheet.rows.front() : sheet.header).cells.size();
  std::vector<Reading> readings;
  for (const SheetRow& row : sheet.rows) {
    if (row.cells.size() > width)
      sheet.refuse(row.line, fmt::format("{} cells where {} are expected; a number with the separator in it "
                                         "needs quotes",
                                         row.cells.size(), width));
    readings.push_back(
        {row.line, number_at(sheet, row, columns.size, "size"), number_at(sheet, row, columns.time, "time")});
  }
  return readings;
}

using Field = WrittenNumber Reading::*;

// The decimal mark that some number of the column leaves no doubt about.
std::optional<char> evident_mark(const std::vector<Reading>& readings, Field field, bool whole) {
  for (const Reading& reading : readings)
    if (const auto mark = (reading.*field).only_decimal_mark(whole && (reading.*field).unit.empty()))
      return mark;
  return {};
}

// Turns readings into measurements. Its functions throw a Refusal that has the cause but no place.
class Converter {
 public:
  Converter(const Sheet& sheet, const Layout& layout, const ReadingHints& hints,
            const std::vector<Reading>& all)
      : size_unit_(hints.size_unit.value_or(layout.size_unit)),
        time_unit_(hints.time_unit.value_or(layout.time_unit)),
        item_bytes_(hints.item_bytes),
        kilo_(hints.kilo),
        points_are_decimal_(sheet.separator == ',' || sheet.separator == ' ') {
    const bool in_bytes =
        item_bytes_ || size_unit_.empty() || size_unit_ == "B" || lower_case(size_unit_).starts_with("byte");
    const auto of_sizes = evident_mark(all, &Reading::size, in_bytes);
    const auto of_times = evident_mark(all, &Reading::time, false);
    size_mark_ = hints.decimal_mark ? hints.decimal_mark : of_sizes ? of_sizes : of_times;
    time_mark_ = hints.decimal_mark ? hints.decimal_mark : of_times ? of_times : of_sizes;
  }

  std::uint64_t bytes(const WrittenNumber& size) const {
    if (const bool is_prefix = Label(size.unit).has_any({"k", "m", "g"});
        item_bytes_ && (size.unit.empty() || is_prefix ||
                        Label(size.unit).has_any({"word", "words", "doubles", "floats", "ints"})))
      return parse_size(fmt::format("{} {}", value(size, size_mark_) * static_cast<double>(*item_bytes_),
                                    is_prefix ? plain_size_unit(size.unit) : "B"));
    const std::string& unit = size.unit.empty() ? size_unit_ : size.unit;
    return parse_size(
        fmt::format("{} {}", value(size, size_mark_), unit.empty() ? "B" : plain_size_unit(unit)));
  }

  double picoseconds(const WrittenNumber& time) const {
    const std::string& unit = time.unit.empty() ? time_unit_ : time.unit;
    if (unit.empty() || Label(unit).time_unit() != unit)
      throw Refusal(fmt::format("the time has {}; give --time-unit s, ms, us or ns",
                                unit.empty() ? "no unit" : "the unknown unit " + in_quotes(unit)));
    const Duration duration =
        parse_duration(fmt::format("{} {}", value(time, time_mark_), usual_time_unit(unit)));
    if (duration.ps == 0) throw Refusal("a time must be more than 0");
    return static_cast<double>(duration.ps);
  }

 private:
  double value(const WrittenNumber& number, std::optional<char> mark) const {
    const std::optional<double> by_mark = number.value(mark.value_or('.'));
    if (!by_mark) throw Refusal("this number has another decimal mark than the rest");
    const double by_comma = number.value(',').value_or(0);
    if (!mark && number.is_ambiguous() && !(points_are_decimal_ && *by_mark < by_comma))
      throw Refusal(fmt::format("the number could be {} or {}; give --decimal point or --decimal comma",
                                *by_mark, by_comma));
    return *by_mark;
  }

  std::string plain_size_unit(const std::string& unit) const {
    const std::string name = lower_case(unit);
    const bool has_prefix = name.find_first_of("kmg") == 0;
    const std::string rest = name.substr(has_prefix ? 1 : 0);
    if (has_prefix && (rest.empty() || rest == "b" || rest.starts_with("byte")) && (kilo_ || unit != "kB")) {
      if (!kilo_) throw Refusal(in_quotes(unit) + " has two meanings; give --kilo 1024 or --kilo 1000");
      return name.substr(0, 1) + (kilo_ == 1024 ? "iB" : "B");
    }
    if (Label(unit).size_unit() != unit || name.find("word") != name.npos)
      throw Refusal(fmt::format("the size has the unknown unit {}; {}", in_quotes(unit), size_advice));
    return name == "nbytes" || name == "b" ? "B" : name.ends_with("ib") ? name.substr(0, 2) + 'B' : unit;
  }

  std::string size_unit_, time_unit_;
  std::optional<std::uint64_t> item_bytes_;
  std::optional<unsigned> kilo_;
  bool points_are_decimal_;
  std::optional<char> size_mark_, time_mark_;
};

double median(std::vector<double>& values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Timings read_timings(const std::string& path, const ReadingHints& hints) {
  const Sheet sheet = read_sheet(path);
  refuse_collective(sheet);
  const Layout layout = find_layout(sheet, hints);
  const std::vector<Reading> readings = readings_of(sheet, layout.columns);
  if (!hints.size_unit && !hints.item_bytes) refuse_unclear_sizes(sheet, layout);
  const Converter converter(sheet, layout, hints, readings);
  std::map<std::uint64_t, std::vector<double>> times;
  for (const Reading& reading : readings) try {
      times[converter.bytes(reading.size)].push_back(converter.picoseconds(reading.time));
    } catch (const Refusal& refusal) {
      sheet.refuse(reading.line, refusal.what());
    }
  if (times.size() < 2) throw Refusal(path + ": ts and tw need times for at least two sizes");

  Timings all{.halved = hints.round_trip ? *hints.round_trip : has_round_trips(sheet, layout)};
  for (auto& [bytes, repeats] : times) all.points.push_back({bytes, median(repeats) / (all.halved ? 2 : 1)});
  return all;
}

}  // namespace hopsim
