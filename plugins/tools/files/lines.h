#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace files {

/// A file's bytes by line. Lines count from 1.
class Lines {
public:
    explicit Lines(std::string bytes);

    const std::string& bytes() const { return bytes_; }
    std::size_t count() const { return starts_.size() - 1; }
    /// For the line after the last, the file's size.
    std::size_t start(std::size_t line) const { return starts_[line - 1]; }
    /// Without its ending.
    std::string_view text(std::size_t line) const;
    /// The line as a model is shown it: its number, a tab, and at most this much of its text.
    std::string numbered(std::size_t line, std::size_t max_bytes) const;

private:
    std::string bytes_;
    std::vector<std::size_t> starts_;
};

} // namespace files
