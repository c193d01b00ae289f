#include "lines.h"
#include "tools.h"

#include <algorithm>

namespace files {
namespace {

/// A result that takes lines while the model has room for them, and keeps some room for closing notes.
class BoundedResult {
public:
    explicit BoundedResult(const Host& host) {
        constexpr std::size_t room_for_notes = 500;
        const auto budget = host.call("call.budget", Json::object()).at("bytes").get<std::size_t>();
        room_ = std::max(budget - std::min(budget, room_for_notes), budget / 2);
    }

    std::size_t room() const { return room_; }
    std::size_t lines() const { return lines_; }

    /// Once a line does not fit, no later one is taken.
    bool add(const std::string& line) {
        full_ = full_ || (lines_ > 0 && text_.size() + line.size() > room_);
        if (!full_) {
            text_ += line;
            ++lines_;
        }
        return !full_;
    }
    void note(const std::string& note) { text_ += "[" + note + "]\n"; }

    void noteSkipped(const Json& skipped) {
        constexpr std::size_t max_note_bytes = 250;
        std::string reasons;
        std::size_t told = 0;
        for (; told < skipped.size(); ++told) {
            const std::string reason = skipped[told].at("reason");
            if (reasons.size() + reason.size() > max_note_bytes)
                break;
            reasons += " " + reason;
        }
        if (!skipped.empty())
            note("Left out: " + std::to_string(skipped.size()) + "." + reasons + (told < skipped.size() ? " …" : ""));
    }

    std::string take() { return std::move(text_); }

private:
    std::string text_;
    std::size_t room_ = 0;
    std::size_t lines_ = 0;
    bool full_ = false;
};

} // namespace

std::string readFile(const Json& arguments, const Host& host) {
    const Lines lines(host.bytes("files.text", {{"path", arguments.at("path")}}));
    if (lines.count() == 0)
        return "[The file is empty.]";
    const auto count = static_cast<double>(lines.count());
    const double first = std::max(argumentOr(arguments, "start_line", 1.0), 1.0);
    const double last = std::min(argumentOr(arguments, "end_line", count), count);
    if (first > last)
        throw std::runtime_error("That range holds no line: the file has lines 1 to " + std::to_string(lines.count()) +
                                 ".");

    BoundedResult result(host);
    auto line = static_cast<std::size_t>(first);
    while (line <= static_cast<std::size_t>(last) &&
           result.add(lines.numbered(line, result.room() - result.room() / 8)))
        ++line;
    const std::string total = std::to_string(lines.count());
    if (line <= static_cast<std::size_t>(last))
        result.note("No room for more. The file has " + total +
                    " lines; go on with start_line=" + std::to_string(line) + " and an end_line, or use search_files.");
    else if (line <= lines.count())
        result.note("The file has " + total + " lines.");
    return result.take();
}

std::string listDirectory(const Json& arguments, const Host& host) {
    const Json entries = host.call("files.list", {{"path", arguments.at("path")}}).at("entries");
    if (entries.empty())
        return "[The folder is empty.]";
    BoundedResult result(host);
    for (const Json& entry : entries)
        result.add(entry.at("name").get<std::string>() + (entry.at("folder") ? "/" : "") +
                   (entry.at("secret")    ? " (secret, withheld)"
                    : entry.at("ignored") ? " (ignored by git)"
                                          : "") +
                   "\n");
    if (result.lines() < entries.size())
        result.note(std::to_string(entries.size() - result.lines()) + " more; narrow it with find_files.");
    return result.take();
}

std::string findFiles(const Json& arguments, const Host& host) {
    constexpr int max_paths = 1000;
    const Json found = host.call("files.find", {{"glob", arguments.at("glob")}, {"limit", max_paths}});
    BoundedResult result(host);
    for (const Json& path : found.at("paths"))
        result.add(path.get<std::string>() + "\n");
    if (const std::size_t total = found.at("total"); total == 0)
        result.note("No file matches, besides any that git ignores.");
    else if (result.lines() < total)
        result.note(std::to_string(total - result.lines()) + " more; narrow the glob.");
    result.noteSkipped(found.at("skipped"));
    return result.take();
}

std::string searchFiles(const Json& arguments, const Host& host) {
    const Json found = host.call("files.search", {{"pattern", arguments.at("pattern")},
                                                  {"glob", argumentOr<std::string>(arguments, "glob", "")}});
    const Json& hits = found.at("hits");
    BoundedResult result(host);
    for (const Json& hit : hits)
        result.add(hit.at("path").get<std::string>() + ":" + hit.at("line").dump() + ":" +
                   hit.at("text").get<std::string>() + "\n");
    if (hits.empty()) {
        result.note("No line matches. Files that are binary, are ignored by git or hold a secret are not searched.");
        result.noteSkipped(found.at("skipped"));
    } else if (found.at("more") || result.lines() < hits.size()) {
        result.note("More lines match; narrow the pattern or the glob.");
    }
    return result.take();
}

} // namespace files
