#include "gate/wording.h"

#include <QString>

namespace slop::gate {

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
    constexpr std::size_t kept_at_each_end = 48'000;
    const auto valid = [](std::string_view raw) { return QString::fromUtf8(raw).toStdString(); };
    const std::string text = valid(bytes);
    if (text.size() <= 2 * kept_at_each_end)
        return text;
    return valid(text.substr(0, kept_at_each_end) + "\n[" + counted(text.size() - 2 * kept_at_each_end, "byte") +
                 " left out]\n" + text.substr(text.size() - kept_at_each_end));
}

} // namespace slop::gate
