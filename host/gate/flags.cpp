#include "gate/flags.h"

#include "gate/wording.h"
#include "workspace/diff.h"

#include <QString>
#include <algorithm>

namespace slop::gate {
namespace {

constexpr int large_deletion_lines = 100;
/// Fewer lines count as large when they are most of the file.
constexpr int notable_deletion_lines = 20;

// clang-format off
constexpr std::string_view settings_names[] = {
    "manual_slop.toml", ".claude", ".codex", ".gemini", ".cursor", ".cursorrules", ".windsurf", ".continue",
    ".opencode", "opencode.json", ".aider.conf.yml", ".mcp.json", "AGENTS.md", "CLAUDE.md", "GEMINI.md",
    ".vscode", ".idea", ".zed", ".devcontainer", ".dir-locals.el", ".nvim.lua", ".exrc", ".envrc", "mise.toml",
    ".github", ".gitlab-ci.yml", ".circleci", ".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.yml",
    ".gitattributes", ".gitmodules", ".cargo", ".npmrc", ".yarnrc.yml"};
// clang-format on

} // namespace

std::span<const std::string_view> settingsNames() {
    return settings_names;
}

bool isSettingsPath(const std::string& path) {
    const QStringList parts = QString::fromStdString(path).split('/');
    return std::ranges::any_of(settings_names, [&](std::string_view name) {
        return parts.contains(QLatin1StringView(name.data(), std::ssize(name)), Qt::CaseInsensitive);
    });
}

void flagContent(FileDiff& file) {
    const int lost = file.removed - file.added;
    const std::ptrdiff_t lines =
        file.before ? std::ranges::count(*file.before, '\n') + !file.before->ends_with('\n') : 0;
    if (lost >= large_deletion_lines || (lost >= notable_deletion_lines && 2 * lost > lines))
        file.flags.push_back({FlagKind::LargeDeletion, "Removes " + std::to_string(file.removed) + " of " +
                                                           counted(static_cast<std::size_t>(lines), "line") +
                                                           " and adds " + std::to_string(file.added) + "."});
    if (isSettingsPath(file.path) || isSettingsPath(file.moved_from.value_or("")))
        file.flags.push_back({FlagKind::Settings, "This file steers a tool, and may make it run code without asking."});
}

void flagMode(FileDiff& file, unsigned new_mode) {
    if (new_mode == platform::link_mode)
        file.flags.push_back({FlagKind::Link, "This is a symbolic link; the text is where it leads."});
    else
        file.flags.push_back({FlagKind::Mode, QString::asprintf("Sets the mode to %o.", new_mode).toStdString()});
}

void withholdDiff(FileDiff& file) {
    file.diff = "The file holds a key or token, so its diff needs the approver token.\n";
    file.before = file.after = std::nullopt;
    for (Hunk& hunk : file.hunks)
        hunk.rows.clear();
}

std::vector<FileDiff> diffSteps(std::vector<FileStep> steps) {
    std::map<std::string, unsigned> modes;
    std::vector<FileChange> changes;
    for (FileStep& step : steps) {
        if (step.after && (step.after->isLink() || (step.before && step.before->mode != step.after->mode)))
            modes[step.path] = step.after->mode;
        FileChange& change = changes.emplace_back(FileChange{.path = step.path, .moved_from = step.moved_from});
        if (step.before)
            change.before = std::move(step.before->bytes);
        if (step.after)
            change.after = std::move(step.after->bytes);
    }
    std::vector<FileDiff> files = workspace::diffFiles(changes);
    for (FileDiff& file : files) {
        flagContent(file);
        if (const auto mode = modes.find(file.path); mode != modes.end())
            flagMode(file, mode->second);
    }
    return files;
}

} // namespace slop::gate
