#pragma once

#include "support/chat.h"
#include "wire.h"

#include <QProcess>

namespace slop::test {

/// A running app on a scratch project, for other processes to find.
struct OutsideApp : Chat {
    explicit OutsideApp(const Tree& files = {});

    void waitForEmptyInbox();

    api::Server server{bus(), freePortOptions()};
};

/// A child process, beside which the test's event loop keeps running.
struct Mslop {
    Mslop(const fs::path& folder, const QStringList& arguments, const QString& program = {});
    ~Mslop();
    Q_DISABLE_COPY_MOVE(Mslop)

    /// One line each way.
    void send(const Json& message);
    Json receive();
    int exitCode() const;

    QProcess process;
};

} // namespace slop::test
