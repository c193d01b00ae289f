#pragma once

#include "loader/plugin.h"

namespace slop::agent {

struct CheckOutcome {
    std::string check;
    /// Absent for a pass.
    std::optional<std::string> failure;
    SLOP_FIELDS(check, failure)
};

/// A check throws a Failure that says what is wrong.
struct ConformanceCheck {
    std::string name;
    std::function<void(const loader::Plugin&)> run;
};

/// Tools are called on a scratch project, which they must leave as it is.
std::vector<ConformanceCheck> toolChecks(const loader::Plugin& plugin, syntax::Index& index);
/// `sample_stream` is the body of a good reply from the provider's service.
std::vector<ConformanceCheck> providerChecks(const loader::Plugin& plugin,
                                             const std::optional<std::string>& sample_stream);

/// Runs every check that applies to the library, each in a fresh runner that an attempt to write ends. It blocks.
std::vector<CheckOutcome> checkConformance(const fs::path& library, syntax::Index& index,
                                           const std::optional<std::string>& sample_stream = {});

inline void requireThat(bool holds, const std::string& otherwise) {
    if (!holds)
        throw Failure(ErrorCode::Invalid, otherwise);
}

} // namespace slop::agent
