#pragma once

#include "workspace/workspace.h"

#include <QObject>

namespace slop::syntax {

/// What the project's files define, use and import.
class Index : public QObject {
public:
    /// The line of the first syntax error that `after` has and `before` has not. Any thread.
    std::optional<int> addedSyntaxError(std::string_view path, std::string_view before, std::string_view after) const;
};

} // namespace slop::syntax
