#pragma once

#include <manual_slop/plugin.hpp>

// Servers leave fields out, send null and add their own, so these readers answer a blank for whatever does not fit.
namespace providers {

using mslop::Json;

const Json& field(const Json& object, std::string_view key);
const Json& first(const Json& list);
const std::string& text(const Json& object, std::string_view key);
std::int64_t count(const Json& object, std::string_view key);

/// The text of the message's parts of one type, joined by blank lines.
std::string joined(const Json& message, std::string_view part_type);
std::string dataUrl(const Json& image_part);
/// The object's JSON with one more member, last, whose value is JSON text already.
std::string withRawMember(const Json& object, std::string_view key, std::string_view json);
std::string urlEncoded(std::string_view value, std::string_view keep = {});
bool contains(std::string_view whole, std::string_view piece);

} // namespace providers
