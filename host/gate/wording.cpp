#include "gate/wording.h"

#include "workspace/secrets.h"

#include <QString>
#include <algorithm>

namespace slop::gate {
namespace {

std::string withoutSecrets(std::string_view text) {
    std::string shown;
    while (const std::optional<workspace::FoundSecret> secret = workspace::findSecret(text)) {
        // A private key is found in its first line, and lasts until its last.
        const bool is_block = secret->kind == "a private key";
        const std::size_t start = is_block ? text.find("KEY", secret->offset) + 3 : secret->offset;
        shown.append(text.substr(0, start)).append("[withheld: ").append(secret->kind).append("]");
        const std::size_t end = is_block ? text.find("-----END", start) : text.find_first_of(" \t\r\n\"'", start);
        text.remove_prefix(std::min(std::max(end, start + 1), text.size()));
    }
    return shown.append(text);
}

std::string bothEnds(std::string_view bytes) {
    constexpr std::size_t kept_at_each_end = 48'000;
    const auto valid = [](std::string_view raw) { return QString::fromUtf8(raw).toStdString(); };
    const std::string text = valid(bytes);
    if (text.size() <= 2 * kept_at_each_end + 100)
        return text;
    return valid(text.substr(0, kept_at_each_end) + "\n[" + counted(text.size() - 2 * kept_at_each_end, "byte") +
                 " left out]\n" + text.substr(text.size() - kept_at_each_end));
}

} // namespace

std::string counted(std::size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> names, std::size_t most) {
    std::string text;
    for (const std::string& name : names.first(std::min(most, names.size())))
        text += (text.empty() ? "" : ", ") + name;
    return names.size() > most ? text + " and " + std::to_string(names.size() - most) + " more" : text;
}

std::string fitReport(std::string_view bytes) {
    return bothEnds(withoutSecrets(bothEnds(bytes)));
}

} // namespace slop::gate
