#pragma once

#include "context/pipeline.h"

namespace slop::context {

/// Longer than any run of backticks in the text.
std::string fenceFor(std::string_view text);

/// Writes files as Markdown, one after another; those that are only listed come last.
class MarkdownWriter {
public:
    enum class Kind { Whole, Update };

    explicit MarkdownWriter(Kind kind = Kind::Whole) : kind_(kind) {}

    void add(const PackedFile& file, std::string& markdown);
    void addDropped(const std::string& path, std::string& markdown);

    /// What a file costs, and what the headings around all files do.
    static std::int64_t tokensOf(const PackedFile& file);
    static std::int64_t frameTokens();

private:
    void enter(std::string_view section, std::string& markdown);

    Kind kind_;
    bool started_ = false;
    std::string_view section_;
};

} // namespace slop::context
