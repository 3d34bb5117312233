#include "machine/lender.hpp"

#include <algorithm>

namespace hopsim {
namespace {

// A buffer that is too short must crash its owner, and not the task that reads it.
void touch_pages(std::span<const std::byte> bytes) {
  constexpr std::size_t page = 4096;
  const volatile auto* first = reinterpret_cast<const volatile char*>(bytes.data());
  [[maybe_unused]] char seen = first[bytes.size() - 1];
  for (std::size_t offset = 0; offset < bytes.size(); offset += page) seen = first[offset];
}

}  // namespace

void Lender::lend(std::span<const std::byte> bytes, Payload& payload, const Message* message) {
  static_assert(fewest_bytes > Payload::modest);
  constexpr std::size_t most_loans = 128;  // they are searched one by one
  std::erase_if(loans_, [](const Loan& loan) { return !loan.is_open(); });
  if (loans_.size() == most_loans) return payload.append(bytes.data(), bytes.size());
  touch_pages(bytes);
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
