// Usage: test_NAME [CLASS [QtTest arguments]]
#include "support/scratch.h"
#include "support/test.h"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // No test may touch the real home folder or keychain, or spend a real key.
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys())
        if (name.endsWith("_API_KEY"))
            qunsetenv(qPrintable(name));
    if (!qEnvironmentVariableIsSet("SLOP_TEST_KEYCHAIN"))
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=/dev/null");
    const slop::test::Scratch outermost;
    const Application application(argc, argv);

    QStringList arguments = QCoreApplication::arguments();
    const QString only = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    // With several runs in one process, the handler for a crash would start a debugger again and again.
    arguments << "-nocrashhandler";
    int ran = 0;
    int failures = 0;
    for (const auto make : slop::test::classes()) {
        const std::unique_ptr<QObject> tests = make();
        if (!only.isEmpty() && QString(tests->metaObject()->className()).section("::", -1) != only)
            continue;
        ++ran;
        failures += QTest::qExec(tests.get(), arguments);
    }
    return ran > 0 && failures == 0 ? 0 : 1;
}
