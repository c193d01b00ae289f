#pragma once

#include "protocol/command.h"
#include "protocol/diff.h"

namespace slop {

struct PreviewFile {
    static constexpr CommandInfo info{"POST", "/api/approvals/{id}/preview",
                                      "One file of a pending request, as it would land amended; nothing changes"};
    using Reply = FileDiff;
    std::string id;
    std::string path;
    /// Only these hunks, unless there is `content`.
    std::vector<int> hunks;
    std::optional<std::string> content;
    SLOP_FIELDS(id, path, hunks, content)
};

} // namespace slop
