#include "workspace/diff.h"

#include "workspace/git_library.h"

#include <algorithm>
#include <map>

namespace slop::workspace {
namespace {

std::string_view orNothing(const std::optional<std::string>& bytes) {
    return bytes ? std::string_view(*bytes) : std::string_view("");
}

void addRow(FileDiff& file, const git_diff_line& line) {
    const bool added = line.origin == GIT_DIFF_LINE_ADDITION;
    const bool removed = line.origin == GIT_DIFF_LINE_DELETION;
    if (!added && !removed && line.origin != GIT_DIFF_LINE_CONTEXT)
        return;
    const std::string_view text(line.content, line.content_len);
    const RowKind kind = added ? RowKind::Added : removed ? RowKind::Removed : RowKind::Context;
    file.hunks.back().rows.push_back(
        {kind, std::max(line.old_lineno, 0), std::max(line.new_lineno, 0), std::string(text)});
    file.added += added;
    file.removed += removed;
    file.diff.append(1, line.origin).append(text);
    if (!text.ends_with('\n'))
        file.diff += "\n\\ No newline at end of file\n";
}

void cutHunks(FileDiff& file) {
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    const std::string_view before = orNothing(file.before);
    const std::string_view after = orNothing(file.after);
    const auto patch = gitObject(git_patch_free, git_patch_from_buffers, before.data(), before.size(), nullptr,
                                 after.data(), after.size(), nullptr, &options);
    for (std::size_t index = 0; index < git_patch_num_hunks(patch.get()); ++index) {
        const git_diff_hunk* hunk = nullptr;
        std::size_t lines = 0;
        requireOfGit(git_patch_get_hunk(&hunk, &lines, patch.get(), index));
        file.hunks.push_back({0, hunk->old_start, hunk->old_lines, hunk->new_start, hunk->new_lines});
        file.hunks.back().rows.reserve(lines);
        const std::string_view header(hunk->header, hunk->header_len);
        file.diff.append(header.substr(0, header.find("@@", 2) + 2)).append("\n");
        for (std::size_t row = 0; row < lines; ++row) {
            const git_diff_line* line = nullptr;
            requireOfGit(git_patch_get_line_in_hunk(&line, patch.get(), index, row));
            addRow(file, *line);
        }
    }
}

void numberHunks(FileDiff& file, int& last_id) {
    for (Hunk& hunk : file.hunks)
        hunk.id = ++last_id;
}

} // namespace

bool isBinary(std::string_view bytes) {
    return bytes.find('\0') != std::string_view::npos;
}

FileDiff diffFile(FileChange change) {
    FileDiff file{.path = std::move(change.path),
                  .status = change.moved_from ? FileStatus::Moved
                            : !change.before  ? FileStatus::Added
                            : !change.after   ? FileStatus::Deleted
                                              : FileStatus::Modified,
                  .moved_from = std::move(change.moved_from),
                  .binary = isBinary(orNothing(change.before)) || isBinary(orNothing(change.after)),
                  .before = std::move(change.before),
                  .after = std::move(change.after)};
    file.diff = "--- " + (file.before ? "a/" + file.moved_from.value_or(file.path) : "/dev/null") + "\n+++ " +
                (file.after ? "b/" + file.path : "/dev/null") + "\n";
    if (file.before != file.after && file.binary)
        file.diff += "Binary files differ\n";
    else if (file.before != file.after)
        cutHunks(file);
    if (file.hunks.empty())
        file.hunks.emplace_back();
    int last_id = 0;
    numberHunks(file, last_id);
    return file;
}

std::vector<FileDiff> diffFiles(std::span<const FileChange> changes) {
    std::map<std::string_view, const FileChange*> deletions;
    for (const FileChange& change : changes)
        if (!change.after)
            deletions[change.path] = &change;
    // A move that replaces a file, or whose old path is written again, is shown as the writes that it comes to.
    std::map<const FileChange*, const FileChange*> sources;
    std::set<const FileChange*> moved;
    for (const FileChange& change : changes)
        if (change.moved_from && !change.before && change.after)
            if (const auto source = deletions.extract(*change.moved_from))
                moved.insert(sources[&change] = source.mapped());
    std::vector<FileDiff> files;
    int last_id = 0;
    for (const FileChange& change : changes) {
        if (moved.contains(&change))
            continue;
        FileChange shown = change;
        if (const auto source = sources.find(&change); source != sources.end())
            shown.before = source->second->before;
        else
            shown.moved_from.reset();
        numberHunks(files.emplace_back(diffFile(std::move(shown))), last_id);
    }
    return files;
}

std::string applyHunks(const FileDiff& file, const std::set<int>& hunks) {
    if (std::ranges::all_of(file.hunks, [&](const Hunk& hunk) { return hunks.contains(hunk.id); }))
        return std::string(orNothing(file.after));
    std::string bytes;
    std::string_view rest = orNothing(file.before);
    int line = 1;
    const auto pass = [&](int up_to, bool keep) {
        for (; line < up_to; ++line) {
            const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
            bytes += rest.substr(0, keep ? length : 0);
            rest.remove_prefix(length);
        }
    };
    for (const Hunk& hunk : file.hunks) {
        if (!hunks.contains(hunk.id))
            continue;
        pass(hunk.old_start, true);
        pass(line + hunk.old_lines, false);
        for (const DiffRow& row : hunk.rows)
            if (row.kind != RowKind::Removed)
                bytes += row.text;
    }
    return bytes.append(rest);
}

} // namespace slop::workspace
