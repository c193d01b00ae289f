#pragma once

#include <QObject>
#include <functional>
#include <string>

namespace slop::cli {

/// Reads standard input on a thread of its own, and hands each piece to the event loop. An empty piece is the end.
/// The thread cannot be stopped, so a process that leaves before the end does so with std::_Exit.
void readStandardInput(QObject* receiver, std::function<void(const std::string&)> take);

} // namespace slop::cli
