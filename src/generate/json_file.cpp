// Builds entries from the events of nlohmann's parser.
#include "generate/json_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_map>

namespace hopsim::generate {
namespace {

class JsonReader : public nlohmann::json::json_sax_t {
 public:
  explicit JsonReader(const std::filesystem::path& path)
      : name_(path), stream_(plain_text(read_file(path), name_)) {}

  Entry read() {
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() override { return add(start(Entry::Kind::nothing)); }
  bool boolean(bool value) override { return add_text(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add_text(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add_text(std::to_string(value)); }
  bool number_float(number_float_t, const string_t& text) override { return add_text(text); }
  bool string(string_t& text) override { return add_text(text); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Entry::Kind::map); }
  bool start_array(std::size_t) override { return open(Entry::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& text) override {
    key_ = {.kind = Entry::Kind::text, .place = place(), .text = std::string(trimmed(text))};
    key_.key = key_.parse(parse_name);
    const auto [first, is_new] = open_.back().places.emplace(key_.key, key_.place);
    if (!is_new) key_.refuse("repeated key, first at " + first->second);
    return true;
  }

  // The library's text is like "... column 3: syntax error while parsing value - CAUSE; last read: '...'".
  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) override {
    std::string_view cause = error.what();
    cause = cause.substr(0, std::min(cause.find("; last read"), std::size_t{200}));
    const std::size_t dash = cause.find(" - ");
    throw Refusal(fmt::format("{}: not valid JSON: {}", place(),
                              dash == cause.npos ? "a number is too large" : cause.substr(dash + 3)));
  }

 private:
  struct Open {
    Entry entry;
    std::unordered_map<std::string, std::string> places;  // of its keys
  };

  // The parser may have read one character past the value.
  std::string place() {
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    for (; counted_ + 1 < read; ++counted_) line_ += stream_.view()[counted_] == '\n';
    return fmt::format("{}:{}", name_, line_);
  }

  Entry start(Entry::Kind kind) {
    if (++values_ > 1'000'000) throw Refusal(place() + ": more than the limit of a million values");
    if (open_.empty()) return {kind, place()};
    const Entry& parent = open_.back().entry;
    return parent.kind == Entry::Kind::map ? Entry{kind, key_.place, key_.key}
                                           : Entry{kind, place(), parent.key};
  }

  bool add(Entry entry) {
    (open_.empty() ? root_ : open_.back().entry.items.emplace_back()) = std::move(entry);
    return true;
  }

  bool add_text(std::string_view text) {
    Entry entry = start(Entry::Kind::text);
    entry.text = trimmed(text);
    return add(std::move(entry));
  }

  bool open(Entry::Kind kind) {
    if (open_.size() == 32) throw Refusal(place() + ": nested more than 32 levels deep");
    open_.push_back({start(kind)});
    return true;
  }

  bool close() {
    Entry done = std::move(open_.back().entry);
    open_.pop_back();
    return add(std::move(done));
  }

  std::string name_;
  std::istringstream stream_;
  std::streamoff counted_ = 0;
  std::size_t line_ = 1, values_ = 0;
  std::vector<Open> open_;
  Entry key_, root_;
};

}  // namespace

Entry read_json(const std::filesystem::path& path) {
  Entry root = JsonReader(path).read();
  members_of(root);
  return root;
}

std::string parse_name(std::string_view text) {
  if (!is_key(text))
    throw Refusal(in_quotes(text) + " is no name: a name is 1 to 100 bytes of printable text");
  return std::string(text);
}

const std::vector<Entry>& members_of(const Entry& object) {
  if (object.kind != Entry::Kind::map) object.refuse("expected an object, in {braces}");
  return object.items;
}

std::span<const Entry> items_of(const Entry* entry) {
  if (entry == nullptr) return {};
  return entry->kind == Entry::Kind::list ? std::span(entry->items) : std::span(entry, 1);
}

const Entry& member_of(const Entry& object, std::string_view name) {
  const Entry* found = object.find(name);
  if (found == nullptr) object.refuse(fmt::format("\"{}\" is missing", name));
  return *found;
}

void allow_members(const Entry& object, Names names) {
  names.emplace_back("comment");
  const std::vector<Entry>& members = members_of(object);
  object.allow_keys(names);
  for (const Entry& member : members)
    if (const Entry* first = object.find(member.key); first != &member)
      member.refuse("repeated key, first at " + first->place);
}

}  // namespace hopsim::generate
