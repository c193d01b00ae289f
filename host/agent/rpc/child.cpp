#include "agent/rpc/child.h"

#include "platform/pool.h"

namespace slop::agent::rpc {
namespace {
constexpr int kept_stderr_bytes = 600;
}

Child::Child(platform::ProcessSpec spec)
    : Peer([this](const Json& message) { write(message); }), program_(spec.command.at(0)) {
    spec.open_input = true;
    spec.separate_errors = true;
    process_ = new platform::Process(std::move(spec), this);
    // Queued, since a handler may destroy this child and with it the process that is signalling.
    connect(process_, &platform::Process::output, this, [this](const QByteArray& bytes) {
        platform::post(this,
                       [this, bytes] { receiveLines({bytes.constData(), static_cast<std::size_t>(bytes.size())}); });
    });
    connect(process_, &platform::Process::errorOutput, this,
            [this](const QByteArray& bytes) { errors_ = (errors_ + bytes).right(kept_stderr_bytes); });
    connect(process_, &platform::Process::ended, this, [this](const platform::ProcessEnd& end) {
        const std::string how =
            end.error.empty() ? program_ + " ended with status " + std::to_string(end.exit_code) + "." : end.error;
        gone_ = Fault{InternalError, how + " " + QString::fromUtf8(errors_).simplified().toStdString()};
        platform::post(this, [this] { failAll(Fault(*gone_)); });
    });
}

void Child::write(const Json& message) {
    if (gone_)
        platform::post(this, [this] { failAll(Fault(*gone_)); });
    else
        process_->write(dumpJson(message) + "\n");
}

void Child::stop(std::function<void()> stopped) {
    if (gone_)
        return platform::post(this, std::move(stopped));
    connect(process_, &platform::Process::ended, this, [this, stopped] { platform::post(this, stopped); });
    process_->stop();
}

} // namespace slop::agent::rpc
