#pragma once

#include <string>
#include <vector>

namespace slop::test {

/// A parser of ours. `run` may refuse its input, and throws std::logic_error where the parser breaks a promise.
struct FuzzTarget {
    std::string name;
    std::string sample;
    void (*run)(const std::string& input);
};

const std::vector<FuzzTarget>& fuzzTargets();

} // namespace slop::test
