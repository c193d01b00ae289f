#pragma once

#include "protocol/context_item.h"

namespace slop::context {

/// What stands for the skeleton or the outline of a file in no known programming language: the headings of Markdown,
/// the shape of JSON, the tables and keys of TOML, INI and YAML, or the first lines of other text.
std::string summarise(std::string_view path, std::string_view text, View view);

} // namespace slop::context
