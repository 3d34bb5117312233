#pragma once

#include <filesystem>

#include "platform/entry.hpp"

namespace hopsim::generate {

// Reads a JSON object, with comments allowed. Places are "file:line". Throws Refusal.
Entry read_json(const std::filesystem::path& path);

// Refuses what could not be a key.
std::string parse_name(std::string_view text);

// The members of an object. Refuses anything else.
const std::vector<Entry>& members_of(const Entry& object);

// The items of a list, or one value as a list of one. None for no entry.
std::span<const Entry> items_of(const Entry* entry);

// Refuses an object that lacks the member.
const Entry& member_of(const Entry& object, std::string_view name);

// Refuses other members than these and "comment", and one of them twice in different spellings.
void allow_members(const Entry& object, Names names);

}  // namespace hopsim::generate
