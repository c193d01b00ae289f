#include "platform/process_launch.h"

#include "protocol/result.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <algorithm>
#include <fstream>

namespace slop::platform {
namespace {

QProcessEnvironment scrubbedEnvironment(const ProcessSpec& spec) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys()) {
        const auto names = [&](const std::vector<std::string>& list) {
            return std::ranges::find(list, name.toStdString()) != list.end();
        };
        if (!names(spec.pass_env) && (names(spec.withhold_env) || looksSecret(name, environment.value(name))))
            environment.remove(name);
    }
    for (const auto& [name, value] : spec.environment)
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    environment.remove("MANUAL_SLOP_APPROVER_TOKEN");
    return environment;
}

std::string findProgram(const std::string& name, const fs::path& directory, const QProcessEnvironment& environment) {
    QStringList folders = environment.value("PATH").split(QDir::listSeparator());
    // A relative entry would let a project supply the interpreter.
    folders.removeIf(QDir::isRelativePath);
    const bool is_path = fs::path(name).has_parent_path();
    const QString found =
        QStandardPaths::findExecutable(toQString(is_path ? fs::absolute(directory / name) : fs::path(name)), folders);
    if (found.isEmpty())
        throw Failure(ErrorCode::NotFound,
                      "Cannot run " + name + ": there is no such program" + (is_path ? "." : " on PATH."));
    return found.toStdString();
}

std::string writeScript(const ScriptFile& script, const QTemporaryDir& folder) {
    const fs::path file = toPath(folder.path()) / fs::path("script" + script.suffix).filename();
    if (!(std::ofstream(file, std::ios::binary) << script.text << std::flush))
        throw Failure(ErrorCode::Failed, "Cannot write " + file.string() + ". Is the disk full?");
    return file.string();
}

} // namespace

bool looksSecret(const QString& name, const QString& value) {
    static const QRegularExpression harmless("^(GIT_CONFIG_KEY_\\d+|SSH_AUTH_SOCK)$");
    static const QRegularExpression secret_name(
        "(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|COOKIE|AUTH|AUTHORIZATION)S?\\d*(_|$)|"
        "(^|_)(PASS|PAT|DSN|JWT|WEBHOOK)(_|$)|^(MYSQL_PWD|BW_SESSION|OP_SESSION)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression secret_value(
        "://[^/\\s:@]*:[^/\\s@]+@|PRIVATE KEY-----|^(sk-|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AIza|hf_)\\S{16}");
    return !harmless.match(name).hasMatch() &&
           (secret_name.match(name).hasMatch() || secret_value.match(value).hasMatch());
}

Launch prepareLaunch(const ProcessSpec& spec) {
    if (spec.command.empty())
        throw Failure(ErrorCode::Invalid, "The command names no program.");
    if (!spec.directory.empty() && !fs::is_directory(spec.directory))
        throw Failure(ErrorCode::NotFound, "Cannot run in " + spec.directory.string() + ": there is no such folder.");
    Launch launch{spec.command, scrubbedEnvironment(spec)};
    launch.command.front() = findProgram(spec.command.front(), spec.directory, launch.environment);
    if (spec.script || spec.confinement) {
        launch.temporary = std::make_shared<QTemporaryDir>(QDir::temp().canonicalPath() + "/mslop-XXXXXX");
        if (!launch.temporary->isValid())
            throw Failure(ErrorCode::Failed,
                          "Cannot make a temporary folder: " + launch.temporary->errorString().toStdString() + ".");
    }
    if (spec.script)
        launch.command.push_back(writeScript(*spec.script, *launch.temporary));
    superviseLaunch(launch, spec.confinement ? confineLaunch(launch, *spec.confinement, spec.directory)
                                             : std::vector<std::string>());
    return launch;
}

} // namespace slop::platform
