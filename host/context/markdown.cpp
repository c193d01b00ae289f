#include "context/markdown.h"

#include "context/tokens.h"
#include "platform/hash.h"
#include "workspace/text.h"

#include <algorithm>
#include <cctype>

namespace slop::context {
namespace {

constexpr std::string_view whole_heading = "# Context\n\n";
constexpr std::string_view update_heading =
    "# Context update\n\nThis replaces what was shown of these files before.\n\n";
constexpr std::string_view listed_heading = "## Files that are not shown\n\n";
constexpr std::string_view dropped_heading = "\n## No longer in the context\n\n";
/// About what providers charge for a screenshot.
constexpr std::int64_t tokens_per_image = 1600;

/// A name can hold a line break, which must not start a heading or a fence.
std::string onOneLine(std::string path) {
    std::ranges::replace_if(path, [](unsigned char letter) { return letter < ' '; }, '?');
    return path;
}

/// What goes before and after the file's text.
std::pair<std::string, std::string> frameOf(const PackedFile& file) {
    const std::string path = onOneLine(file.path);
    if (file.view == View::Listed)
        return {"- " + path + "\n", ""};
    if (file.image)
        return {"## " + path + " (image)\n\n", ""};
    const std::string fence = fenceFor(file.text);
    std::string language = workspace::extensionOf(file.path);
    if (!std::ranges::all_of(language, [](unsigned char letter) { return std::isalnum(letter); }))
        language.clear();
    const std::string view = file.view == View::Full ? "" : " (" + std::string(nameOf(file.view)) + ")";
    return {"## " + path + view + "\n\n" + fence + language + "\n",
            (file.text.empty() || file.text.ends_with('\n') ? "" : "\n") + fence + "\n\n"};
}

std::string digestOfPacked(const PackedFile& file) {
    return std::to_string(
        platform::quickHash(file.image ? file.image->data : file.text, static_cast<std::uint64_t>(file.view)));
}

} // namespace

std::string fenceFor(std::string_view text) {
    std::size_t longest = 2;
    for (std::size_t at = text.find("```"); at != std::string_view::npos; at = text.find("```", at)) {
        const std::size_t end = std::min(text.find_first_not_of('`', at), text.size());
        longest = std::max(longest, end - at);
        at = end;
    }
    return std::string(longest + 1, '`');
}

void MarkdownWriter::enter(std::string_view section, std::string& markdown) {
    if (!started_)
        markdown += kind_ == Kind::Whole ? whole_heading : update_heading;
    if (section != section_)
        markdown += section;
    started_ = true;
    section_ = section;
}

void MarkdownWriter::add(const PackedFile& file, std::string& markdown) {
    enter(file.view == View::Listed ? listed_heading : "", markdown);
    const auto [opening, closing] = frameOf(file);
    markdown.append(opening).append(file.text).append(closing);
}

void MarkdownWriter::addDropped(const std::string& path, std::string& markdown) {
    enter(dropped_heading, markdown);
    markdown += frameOf({path, View::Listed}).first;
}

std::int64_t MarkdownWriter::tokensOf(const PackedFile& file) {
    const auto [opening, closing] = frameOf(file);
    return estimateTokens(opening + closing) + estimateTokens(file.text) + (file.image ? tokens_per_image : 0);
}

std::int64_t MarkdownWriter::frameTokens() {
    return estimateTokens(whole_heading) + estimateTokens(listed_heading);
}

Rendered render(const Pack& pack, const Shown& before) {
    Rendered rendered;
    MarkdownWriter writer(before.empty() ? MarkdownWriter::Kind::Whole : MarkdownWriter::Kind::Update);
    for (const PackedFile& file : pack.files) {
        // A stored digest has been through JSON, where a name that is not UTF-8 does not survive.
        const std::string key = workspace::decodeText(file.path);
        const std::string& digest = rendered.shown[key] = digestOfPacked(file);
        if (const auto old = before.find(key); old != before.end() && old->second == digest)
            continue;
        writer.add(file, rendered.markdown);
        if (file.image)
            rendered.images.push_back(*file.image);
    }
    for (const auto& [path, digest] : before)
        if (!rendered.shown.contains(path))
            writer.addDropped(path, rendered.markdown);
    return rendered;
}

} // namespace slop::context
