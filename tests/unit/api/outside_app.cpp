#include "outside_app.h"

#include <QCoreApplication>

namespace slop::test {

OutsideApp::OutsideApp(const Tree& files) : Chat(inOrder(), files) {
    server.start().check();
}

void OutsideApp::waitForEmptyInbox() {
    waitUntil([&] { return call(bus(), ListApprovals{}).approvals.empty(); });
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
