#include "study/shared_input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "hopsim/refusal.hpp"
#include "platform/file_errors.hpp"
#include "study/descriptor.hpp"
#include "study/say.hpp"

namespace hopsim {

SharedInput::SharedInput() : ended_(isatty(STDIN_FILENO) != 0 || errno == EBADF) {}

void SharedInput::read_more() {
  char block[1 << 16];
  const ssize_t size = read(STDIN_FILENO, block, sizeof block);
  ended_ = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
  text_.append(block, std::max<ssize_t>(size, 0));
  if (text_.size() > 1 << 30)
    throw Refusal("standard input is longer than the limit of 1 GiB; use --stdin FILE");
}

void SharedInput::read_up_to(std::size_t size, std::string_view why) {
  pollfd input{STDIN_FILENO, POLLIN};
  for (bool has_told = false; !ended_ && text_.size() < size;) {
    if (poll(&input, 1, has_told ? -1 : 1500) != 0)
      read_more();
    else if (!std::exchange(has_told, true))
      say(fmt::format("waiting for standard input, {}; if there is none, add </dev/null", why));
  }
}

InputPart SharedInput::first(std::size_t size, bool is_all) const {
  return {size, is_all, digest_of(std::string_view(text_).substr(0, size))};
}

bool SharedInput::begins_with(const InputPart& part) {
  read_up_to(part.size + (part.is_all ? 1 : 0), "to compare it with that of the saved rows");
  return first(part.size, part.is_all).digest == part.digest && (!part.is_all || text_.size() == part.size);
}

void share_input(const std::optional<std::string>& file_name) {
  if (!file_name || *file_name == "-") return;
  const char* name = file_name->c_str();
  const Descriptor file(open(name, O_RDONLY | O_CLOEXEC));
  if (!file.is_open() || std::filesystem::is_directory(name))
    throw cannot_open(name, file.is_open() ? EISDIR : errno);
  dup2(change_time(name) ? Descriptor(open("/dev/null", O_RDONLY)).number() : file.number(), STDIN_FILENO);
}

}  // namespace hopsim
