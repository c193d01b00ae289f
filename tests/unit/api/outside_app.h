#pragma once

#include "protocol/approvals.h"
#include "runtime/workbench.h"
#include "support/scratch.h"
#include "wire.h"

#include <QProcess>

namespace slop::test {

/// A running app on a scratch project, for other processes to find.
struct OutsideApp {
    explicit OutsideApp(const Tree& files = {});

    Approval nextApproval();
    void decide(const Approval& approval, Decision decision, std::optional<std::string> reason = {});
    void waitForEmptyInbox();

    Scratch scratch;
    runtime::Workbench workbench;
    api::Server server{workbench.bus(), freePortOptions()};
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
