#pragma once

#include "support/test.h"
#include "syntax/index.h"

Q_DECLARE_METATYPE(std::string)

namespace slop::test {

/// For tests that touch no project. It is shared because each index compiles its own queries.
const syntax::Index& sharedIndex();

/// Adds string columns to the current data table.
void addColumns(std::initializer_list<const char*> names);
void addRow(const char* name, std::initializer_list<std::string> cells);

std::string withCrlf(std::string_view text);

} // namespace slop::test
