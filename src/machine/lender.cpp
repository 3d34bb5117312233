#include "machine/lender.hpp"

#include <algorithm>

#include "kernel/pages.hpp"

namespace hopsim {
namespace {

// A buffer that is too short must crash its owner, and not the task that reads it.
void touch_pages(std::span<const std::byte> bytes) {
  constexpr std::size_t page = 4096;
  const volatile auto* first = reinterpret_cast<const volatile char*>(bytes.data());
  [[maybe_unused]] char seen = first[bytes.size() - 1];
  for (std::size_t offset = 0; offset < bytes.size(); offset += page) seen = first[offset];
}

// Looking at every page costs a tenth of the copy, and most programs use one buffer again and again. Its end
// tells whether it has been given back to the system since.
template <class Byte>
std::span<Byte> part_in_doubt(std::span<Byte> bytes, std::span<const std::byte> found_sound) {
  return bytes.data() == found_sound.data() && bytes.size() <= found_sound.size() ? bytes.last(1) : bytes;
}

}  // namespace

bool Lender::can_be_filled(std::span<std::byte> bytes) {
  if (!is_surely_writable(part_in_doubt(bytes, found_writable_))) return false;
  found_writable_ = bytes;
  return true;
}

void Lender::lend(std::span<const std::byte> bytes, Payload& payload, const Message* message) {
  static_assert(fewest_bytes > Payload::modest);
  constexpr std::size_t most_loans = 128;  // they are searched one by one
  std::erase_if(loans_, [](const Loan& loan) { return !loan.is_open(); });
  if (loans_.size() == most_loans) return payload.append(bytes.data(), bytes.size());
  touch_pages(part_in_doubt(bytes, found_readable_));
  found_readable_ = bytes;
  payload.extend(bytes.size());
  payload.block_->contents = bytes.data();
  loans_.push_back({bytes, message, payload});
}

bool Lender::is_lent(const Message* message) const {
  return std::ranges::any_of(loans_,
                             [&](const Loan& loan) { return loan.message == message && loan.is_open(); });
}

void Lender::Loan::recall(std::byte* place) const {
  if (place == nullptr) place = payload.block_->bytes();
  std::memmove(place, bytes.data(), bytes.size());
  payload.block_->contents = place;
}

template <class Predicate>
void Lender::recall_if(const Predicate& is_meant, std::byte* place) {
  for (const Loan& loan : loans_)
    if (is_meant(loan) && loan.is_open()) loan.recall(place);
  std::erase_if(loans_, is_meant);
}

void Lender::recall(const Message* message, std::byte* place) {
  recall_if([&](const Loan& loan) { return loan.message == message; }, place);
}

void Lender::recall_overlapping(std::span<const std::byte> bytes) {
  recall_if([&](const Loan& loan) {
    return std::max(bytes.data(), loan.bytes.data()) <
           std::min(bytes.data() + bytes.size(), loan.bytes.data() + loan.bytes.size());
  });
}

void Lender::recall_all() {
  recall_if([](const Loan&) { return true; });
}

}  // namespace hopsim
