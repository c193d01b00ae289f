#include "cli/terminal.h"

#include "platform/console.h"
#include "platform/pool.h"

#include <iostream>
#include <thread>

namespace slop::cli {

bool isTerminal(Stream stream) {
    return platform::isConsole(static_cast<int>(stream));
}

std::string printable(std::string_view text) {
    std::u32string shown;
    for (const char32_t c : QString::fromUtf8(text).toStdU32String()) {
        const QChar::Category category = QChar::category(c);
        const bool hidden = (category == QChar::Other_Control && c != '\n' && c != '\t') ||
                            category == QChar::Other_Format || category == QChar::Separator_Line ||
                            category == QChar::Separator_Paragraph;
        if (hidden)
            shown += QString::asprintf("<U+%04X>", static_cast<unsigned>(c)).toStdU32String();
        else
            shown += c;
    }
    return QString::fromStdU32String(shown).toStdString();
}

std::string styled(std::string_view text, Style style) {
    if (!isTerminal(Stream::Errors) || !qEnvironmentVariableIsEmpty("NO_COLOR"))
        return std::string(text);
    return "\033[" + std::to_string(static_cast<int>(style)) + "m" + std::string(text) + "\033[0m";
}

void askLine(QObject* receiver, const std::string& question, std::function<void(const std::string&)> done) {
    platform::discardTypedInput();
    std::cerr << styled(question, Style::Bold) << std::flush;
    // Not the pool: a read from a terminal cannot be interrupted, and the host drains the pool when it closes.
    std::thread([receiver = QPointer(receiver), done = std::move(done)] {
        platform::post(receiver, [line = platform::readConsoleLine(), done] { done(line); });
    }).detach();
}

} // namespace slop::cli
