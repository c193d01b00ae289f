#pragma once

#include <string>

namespace slop::platform {

/// Whether standard input (0), output (1) or error (2) is a terminal.
bool isConsole(int descriptor);
void discardTypedInput();
/// Blocks. The line comes without its ending and the spaces around it. It holds no lock that exit() would wait for.
std::string readConsoleLine();

} // namespace slop::platform
