#pragma once

#include <nlohmann/json.hpp>

namespace hopsim {

using Json = nlohmann::ordered_json;

Json list_of(const auto& items, const auto& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace hopsim
