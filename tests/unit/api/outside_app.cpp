#include "outside_app.h"

#include <QCoreApplication>

namespace slop::test {

OutsideApp::OutsideApp(const Tree& files) {
    scratch.write(files);
    workbench.open(scratch.project().string()).check();
    server.start().check();
}

Approval OutsideApp::nextApproval() {
    std::vector<Approval> pending;
    waitUntil([&] { return !(pending = call(workbench.bus(), ListApprovals{}).approvals).empty(); });
    return pending.front();
}

void OutsideApp::decide(const Approval& approval, Decision decision, std::optional<std::string> reason) {
    call(workbench.bus(), Decide{approval.id, decision, approval.digest, std::move(reason)});
}

void OutsideApp::waitForEmptyInbox() {
    waitUntil([&] { return call(workbench.bus(), ListApprovals{}).approvals.empty(); });
}

Mslop::Mslop(const fs::path& folder, const QStringList& arguments, const QString& program) {
    process.setWorkingDirectory(platform::toQString(folder));
    process.start(program.isEmpty() ? QCoreApplication::applicationDirPath() + "/mslop" : program, arguments);
}

Mslop::~Mslop() {
    process.kill();
    process.waitForFinished();
}

void Mslop::send(const Json& message) {
    process.write(QByteArray::fromStdString(dumpJson(message) + '\n'));
}

Json Mslop::receive() {
    waitUntil([&] { return process.canReadLine(); });
    return *parseJson(process.readLine().toStdString());
}

int Mslop::exitCode() const {
    waitUntil([&] { return process.state() == QProcess::NotRunning; });
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
}

} // namespace slop::test
