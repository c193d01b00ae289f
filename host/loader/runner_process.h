#pragma once

#include "loader/runner_wire.h"
#include "loader/services.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QThread>

namespace slop::loader {

/// One plugin runner, for one thread at a time, whose calls block. It starts with the first call.
class RunnerProcess {
public:
    explicit RunnerProcess(QStringList arguments);
    ~RunnerProcess();

    /// Sends a packet, or none for the opening one, and answers the runner's "ok" or "error". Services are served from
    /// `scope`. An Error, worded to follow the plugin's name, means that the process is beyond use: it crashed, hung
    /// (Failed) or was cancelled (Conflict).
    Result<wire::Packet> call(std::string_view request, std::chrono::milliseconds patience, CallScope* scope = nullptr);

private:
    wire::Packet converse(std::string_view request, std::chrono::milliseconds patience, CallScope* scope);
    void read(std::span<char> bytes, const QDeadlineTimer& deadline, const CallScope* scope);
    std::string lastWords() const;

    QStringList arguments_;
    /// A QProcess belongs to one thread, while calls come from any of the pool's.
    QThread thread_;
    QProcess* process_;
    QByteArray errors_;
    bool started_ = false;
};

} // namespace slop::loader
