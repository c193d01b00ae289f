#pragma once

#include <manual_slop/tools.hpp>

namespace files {

using mslop::Host;
using mslop::Json;

std::string readFile(const Json& arguments, const Host& host);
std::string listDirectory(const Json& arguments, const Host& host);
std::string findFiles(const Json& arguments, const Host& host);
std::string searchFiles(const Json& arguments, const Host& host);

Json planWrite(const Json& arguments, const Host& host);
Json planEdit(const Json& arguments, const Host& host);
Json planSlice(const Json& arguments, const Host& host);
Json planDelete(const Json& arguments, const Host& host);
Json planMove(const Json& arguments, const Host& host);

/// An argument that may be absent or null.
template <class Value>
Value argumentOr(const Json& arguments, const char* name, Value fallback) {
    const auto found = arguments.find(name);
    return found == arguments.end() || found->is_null() ? fallback : found->template get<Value>();
}

} // namespace files
