#pragma once

#include <QObject>
#include <functional>
#include <string>

namespace slop::cli {

enum class Stream { Input, Output, Errors };
bool isTerminal(Stream stream);

/// Text from a model or a file with its control and invisible characters spelled out, so that it cannot steer the
/// terminal or hide anything from the reader. Tabs and line feeds stay.
std::string printable(std::string_view text);

enum class Style { Dim = 2, Bold = 1, Red = 31, Green = 32, Yellow = 33 };
/// For standard error: coloured only if that is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style);

/// Reads one line from the terminal without blocking the event loop. What was typed beforehand is dropped, so that it
/// cannot answer a question that was not on screen. The line is empty at the end of input.
void askLine(QObject* receiver, const std::string& question, std::function<void(const std::string&)> done);

} // namespace slop::cli
