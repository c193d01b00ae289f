#pragma once

#include "protocol/json.h"

namespace slop::store {

/// Leads from the top of a file to a value. An element of a list is named by its index.
using KeyPath = std::vector<std::string>;

/// Where a value is written, in bytes from the start of the file.
struct TomlPlace {
    enum class Form {
        /// `key = value` on lines of its own; the region is the value's.
        Pair,
        /// Inside a list or an inline table.
        Nested,
        /// A table under a [header] of its own, where the region begins.
        Header,
        /// A table or a list of tables that only other keys and headers imply.
        Implied,
    };
    Form form = Form::Implied;
    int line = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct TomlDocument {
    /// Dates and times become strings.
    Json value = Json::object();
    std::map<KeyPath, TomlPlace> places;

    /// The line of the value, or of the nearest table around it that is written.
    int lineOf(KeyPath path) const;
    /// Null if there is no such value.
    const Json* find(const KeyPath& path) const;
};

class TomlFailure : public Failure {
public:
    TomlFailure(int line, const std::string& problem) : Failure(ErrorCode::Invalid, problem), line(line) {}
    int line;
};

constexpr int max_toml_nesting = 16;

/// Throws a TomlFailure.
TomlDocument parseToml(std::string_view text);

/// The path as TOML writes it, such as prices."work/model".input.
std::string tomlKey(std::span<const std::string> path);

/// `text` with the value at `path` set, or removed if `value` is null, and every other byte kept. Throws a Failure.
std::string spliceToml(std::string text, const KeyPath& path, const Json& value);

} // namespace slop::store
