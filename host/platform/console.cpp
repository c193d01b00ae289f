#include "platform/console.h"

#include <QFile>

#ifdef Q_OS_WIN
#include <io.h>
#include <qt_windows.h>
#else
#include <termios.h>
#include <unistd.h>
#endif

namespace slop::platform {

bool isConsole(int descriptor) {
    return isatty(descriptor) != 0;
}

void discardTypedInput() {
#ifdef Q_OS_WIN
    FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE));
#else
    tcflush(STDIN_FILENO, TCIFLUSH);
#endif
}

std::string readConsoleLine() {
    QFile input;
    return input.open(0, QIODevice::ReadOnly | QIODevice::Unbuffered) ? input.readLine().trimmed().toStdString() : "";
}

} // namespace slop::platform
