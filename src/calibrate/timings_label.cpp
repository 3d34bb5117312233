// What the words of a column's name say about it.
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "calibrate/timings_sheet.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, lower_case(word)) != words.end();
}

bool is_time_unit(const std::string& word) {
  return is_among(usual_time_unit(word), {"ps", "ns", "us", "ms", "s"});
}

bool is_size_unit(const std::string& word) {
  const std::string unit = lower_case(word);
  for (const char* ending : {"byte", "bytes", "bit", "bits", "word", "words"})
    if (unit.ends_with(ending)) return true;
  return is_among(unit, {"b", "kb", "mb", "gb", "kib", "mib", "gib"});
}

bool is_size_name(const std::string& word) {
  return is_among(word,
                  {"size", "sizes", "msgsize", "length", "len", "payload", "größe", "taille", "tamaño"});
}

bool is_time_name(const std::string& word) {
  return is_among(word, {"time", "times", "t", "latency", "lat", "rtt", "roundtrip", "trip", "duration",
                         "zeit", "temps", "tiempo"});
}

bool is_filler(const std::string& word) {
  return is_among(word,
                  {"message", "msg", "packet", "transfer", "mpi", "pvm", "in", "of", "per", "a", "the"});
}

bool is_known_of_sizes(const std::string& word) {
  return is_size_name(word) || is_size_unit(word) || is_filler(word) ||
         is_among(word, {"data", "buffer", "block", "num", "number"});
}

bool is_known_of_times(const std::string& word) {
  return is_time_name(word) || is_time_unit(word) || is_filler(word) ||
         is_among(word, {"avg", "average", "mean", "median", "min", "minimum", "max", "maximum", "best",
                         "measured", "half", "oneway", "twoway", "round", "ping", "pong", "pingpong"});
}

// "sizeKiB" becomes "size KiB".
std::string without_camel_case(std::string_view text) {
  std::string spaced;
  int lower_run = 0;
  for (const char c : text) {
    if (c >= 'A' && c <= 'Z' && lower_run > 1) spaced += ' ';
    lower_run = c >= 'a' && c <= 'z' ? lower_run + 1 : 0;
    spaced += c;
  }
  return spaced;
}

}  // namespace

std::string usual_time_unit(const std::string& unit) {
  std::string name = lower_case(unit);
  for (const auto& [from, to] : {std::pair{"pico", "p"},
                                 {"nano", "n"},
                                 {"micro", "u"},
                                 {"milli", "m"},
                                 {"\u00B5", "u"},
                                 {"\u03BC", "u"},
                                 {"seconds", "s"},
                                 {"second", "s"},
                                 {"secs", "s"},
                                 {"sec", "s"}})
    boost::replace_first(name, from, to);
  return name;
}

Label::Label(std::string_view text) {
  const std::string spaced = without_camel_case(text);
  for (const std::string_view word : split(spaced, " \t_-()[]#,.:;\"")) add_word(word);
  if (const std::size_t open = text.find_first_of("(["); open != text.npos)
    bracketed_ = trimmed(text.substr(open + 1, text.find_first_of(")]", open) - open - 1));
}

void Label::add_word(std::string_view word) {
  const Names parts = split(word, "/");
  const std::string before = words_.empty() ? "" : words_.back();
  if (word == "1/2") {
    words_.emplace_back("half");
  } else if (is_among(word, {"way", "ways"}) && is_among(before, {"1", "one", "2", "two", "both"})) {
    words_.back() = is_among(before, {"1", "one"}) ? "oneway" : "twoway";
  } else if (parts.size() == 2 && !is_size_unit(std::string(parts[0])) &&
             !is_time_unit(std::string(parts[0])) && parts[0] != "1") {
    words_.emplace_back(parts[0]);  // "t/us" and "rtt/2", but not the rate "MB/s"
    words_.emplace_back(parts[1] == "2" ? "half" : parts[1]);
  } else {
    words_.emplace_back(word);
  }
}

bool Label::has_any(std::initializer_list<std::string_view> lower_case_words) const {
  return std::ranges::any_of(words_,
                             [&](const std::string& word) { return is_among(word, lower_case_words); });
}

bool Label::names_size() const {
  return std::ranges::any_of(words_, is_size_name) || std::ranges::any_of(words_, is_size_unit);
}

bool Label::names_time() const {
  return std::ranges::any_of(words_, is_time_name) || std::ranges::any_of(words_, is_time_unit);
}

std::string Label::unknown_size_word() const {
  const auto found = std::ranges::find_if_not(words_, is_known_of_sizes);
  return found == words_.end() ? "" : *found;
}

std::string Label::unknown_time_word() const {
  const auto found = std::ranges::find_if_not(words_, is_known_of_times);
  return found == words_.end() ? "" : *found;
}

std::string Label::unit(bool (*is_unit)(const std::string&)) const {
  const auto found = std::find_if(words_.rbegin(), words_.rend(), is_unit);
  return found != words_.rend() ? *found : bracketed_;
}

std::string Label::size_unit() const { return unit(is_size_unit); }
std::string Label::time_unit() const { return unit(is_time_unit); }

}  // namespace hopsim
