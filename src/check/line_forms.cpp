#include "check/line_forms.hpp"

#include <cctype>
#include <cmath>

namespace hopsim::check {
namespace {

constexpr char id_mark = '\1', number_mark = '\2';
constexpr long double exact_in_a_float = 1 << 23;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

// Takes one line apart into its form, its numbers and the ids in it.
class LineReader {
 public:
  LineReader(const Printout& printout, const Printout::Line& line)
      : printout_(printout), task_(line.task), line_(line.text), row{.line = &line} {
    while (at_ < line_.size())
      if (!take_name() && !take_number()) take_character();
  }

 private:
  char at(std::size_t place) const { return place < line_.size() ? line_[place] : '\0'; }
  bool begins_word() const { return at_ == 0 || !is_in_word(line_[at_ - 1]); }
  std::size_t end_of(std::size_t from, bool (*belongs)(char)) const {
    while (belongs(at(from))) ++from;
    return from;
  }

  bool take_name() {
    if (!begins_word()) return false;
    const std::size_t end = end_of(at_, is_in_word);
    const std::string word = line_.substr(at_, end - at_);
    if (word == "inf" || word == "nan") return add_number({std::stold(word)}, end);
    return printout_.names.contains(word) && add_id(end);
  }

  bool take_number() {
    const std::size_t first = at_ + (at(at_) == '-' && begins_word() ? 1 : 0);
    const std::size_t end_of_whole = end_of(first, is_digit);
    if (end_of_whole == first) return false;
    const std::size_t end_of_fraction = at(end_of_whole) == '.' && is_digit(at(end_of_whole + 1))
                                            ? end_of(end_of_whole + 1, is_digit)
                                            : end_of_whole;
    const bool has_exponent = std::tolower(at(end_of_fraction)) == 'e' &&
                              (at(end_of_fraction + 1) == '+' || at(end_of_fraction + 1) == '-');
    const std::size_t end = has_exponent ? end_of(end_of_fraction + 2, is_digit) : end_of_fraction;
    const long double value = std::strtold(line_.substr(at_, end - at_).c_str(), nullptr);
    if (end == end_of_whole && is_id(value)) return add_id(end);
    if (end_of_whole - first > 19 && end == end_of_whole)
      form += line_.substr(at_, end - at_);  // past its precision
    const bool is_exact = end == end_of_whole || std::abs(value) < exact_in_a_float;
    return add_number({value, is_exact && !has_exponent && value == std::floor(value)}, end);
  }

  // As in "from 3" and "rank=3", or a task's own id at the start of its line.
  bool is_id(long double value) const {
    static const std::set<std::string, std::less<>> before_ids{
        "by",    "child",  "client", "cpu",  "from", "host",      "id",    "inst",   "instance",
        "me",    "node",   "p",      "pe",   "proc", "process",   "rank",  "sender", "server",
        "slave", "source", "src",    "task", "to",   "processor", "worker"};
    if (word_ == "pid") return true;
    if (value < 0 || value > static_cast<long double>(printout_.highest_id)) return false;
    return before_ids.contains(word_) ||
           (value == task_ && form.find_first_not_of("[(<") == std::string::npos);
  }

  bool add_id(std::size_t end) {
    row.ids.push_back(line_.substr(at_, end - at_));
    return add_mark(id_mark, end);
  }
  bool add_number(Number number, std::size_t end) {
    row.numbers.push_back(number);
    return add_mark(number_mark, end);
  }
  bool add_mark(char mark, std::size_t end) {
    form += mark;
    word_.clear();
    at_ = end;
    return true;
  }

  // As in "1 job" and "2 jobs".
  bool ends_a_plural() const {
    const std::size_t mark = form.size() - word_.size();
    return at(at_) == 's' && !is_in_word(at(at_ + 1)) && word_.size() > 3 && mark < form.size() &&
           (form[mark] == number_mark || form[mark] == id_mark);
  }

  // Blanks are left out, since they pad numbers.
  void take_character() {
    const char c = line_[at_];
    if (is_in_word(c) && begins_word()) word_.clear();
    if (is_in_word(c)) word_ += static_cast<char>(std::tolower(c));
    if (c == id_mark || c == number_mark)
      form += std::to_string(c);
    else if (c != ' ' && c != '\t' && !ends_a_plural())
      form += c;
    ++at_;
  }

  const Printout& printout_;
  TaskId task_;
  const std::string& line_;
  std::size_t at_ = 0;
  std::string word_;  // the latest

 public:
  std::string form;
  Row row;
};

}  // namespace

Forms by_form(const Printout& printout) {
  Forms forms;
  for (const Printout::Line& line : printout.lines) {
    LineReader reader(printout, line);
    forms[reader.form].push_back(std::move(reader.row));
  }
  return forms;
}

}  // namespace hopsim::check
