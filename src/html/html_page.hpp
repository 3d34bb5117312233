// What all reports share. page/data.d.ts describes their data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hopsim/platform.hpp"
#include "output/json.hpp"

namespace hopsim::html {

// The page with this data in it. Bytes that are not UTF-8 become U+FFFD.
std::string page_with(const Json& data);

// A command without the folder of its program.
std::string title_of(std::vector<std::string> command);

template <class Item>
std::span<const Item> at_most(std::size_t count, const std::vector<Item>& items) {
  return {items.data(), std::min(items.size(), count)};
}

std::string base64(std::span<const std::byte> bytes);

// A field of each item, for a typed array.
template <class Number>
std::string column(const auto& items, const auto& field) {
  std::vector<Number> numbers;
  numbers.reserve(items.size());
  for (const auto& item : items) numbers.push_back(static_cast<Number>(std::invoke(field, item)));
  return base64(std::as_bytes(std::span(numbers)));
}

// Shares from 0 to 1, in a byte each.
std::string shares(std::span<const float> values);

constexpr std::size_t divided_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

// The hosts, and the links if there are few enough to draw.
Json machine_json(const Platform& platform);

// Where a channel is in the picture of the machine, if anywhere.
std::optional<ChannelEnds> drawn_ends(const Platform& platform, ChannelId channel);

}  // namespace hopsim::html
