#include "platform/process_launch.h"

#include <QProcess>
#include <QVariant>
#include <windows.h>

namespace slop::platform {

void superviseLaunch(Launch&, const std::vector<std::string>&) {}

void tether(QProcess& child, const Launch& launch) {
    // The system ends a job's processes when its last handle closes, as it does when we die.
    const std::shared_ptr<void> job(CreateJobObjectW(nullptr, nullptr), CloseHandle);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    child.setProperty("job", QVariant::fromValue(job.get()));
    const auto created = std::make_shared<PROCESS_INFORMATION*>();
    child.setCreateProcessArgumentsModifier([created](QProcess::CreateProcessArguments* arguments) {
        arguments->flags |= CREATE_SUSPENDED;
        *created = arguments->processInformation;
    });
    QObject::connect(&child, &QProcess::started, [job, created, folder = launch.temporary] {
        AssignProcessToJobObject(job.get(), (*created)->hProcess);
        ResumeThread((*created)->hThread);
    });
    QObject::connect(&child, &QProcess::finished, [&child] { endTree(child); });
}

void endTree(QProcess& child) {
    TerminateJobObject(child.property("job").value<void*>(), 1);
}

} // namespace slop::platform
