#pragma once

#include "protocol/discussions.h"

#include <set>

namespace slop::cli {

/// A turn on the command line: what the model says goes to stdout, and progress to stderr if that is a terminal.
class AnswerPrinter {
public:
    /// With `json`, stdout gets nothing but one object at the end.
    explicit AnswerPrinter(bool json);

    void update(const Entry& entry);
    void grow(std::int64_t id, const std::string& text, bool reasoning);
    static void retrying(const Problem& problem, std::int64_t delay_ms);
    /// Answers the exit code.
    int finish(TurnState state, const std::optional<std::string>& error);

private:
    bool json_;
    /// On a terminal replies stream. Elsewhere each is printed whole, so that a retry repeats nothing.
    bool streams_;
    std::int64_t reply_ = 0;
    bool line_open_ = false;
    std::string answer_;
    std::set<std::int64_t> announced_;
};

} // namespace slop::cli
