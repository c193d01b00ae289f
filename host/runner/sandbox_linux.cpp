#include "runner/sandbox.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <linux/landlock.h>
#include <memory>
#include <sched.h>
#include <seccomp.h>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace slop::runner {
namespace {

constexpr auto computing_calls =
    "read readv pread64 write writev lseek _llseek close dup dup2 dup3 pipe pipe2 eventfd2 poll ppoll select pselect6 "
    "epoll_create1 epoll_ctl epoll_wait epoll_pwait fstat fstat64 newfstatat fstatat64 stat stat64 lstat statx access "
    "faccessat faccessat2 readlink readlinkat getdents64 getcwd brk mmap mmap2 munmap mremap mprotect madvise futex "
    "futex_time64 set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity rt_sigaction "
    "rt_sigprocmask rt_sigreturn sigaltstack restart_syscall nanosleep clock_nanosleep clock_gettime clock_gettime64 "
    "clock_getres gettimeofday time getrandom getpid gettid getppid getuid geteuid getgid getegid uname sysinfo "
    "getrusage getrlimit exit exit_group";
constexpr auto network_calls = "socket socketpair connect bind getsockname getpeername setsockopt getsockopt sendto "
                               "sendmsg sendmmsg recvfrom recvmsg shutdown fcntl fcntl64";
/// What the conformance check reports. Any other call that is not listed as allowed fails quietly.
constexpr auto mutating_calls =
    "creat unlink unlinkat rename renameat renameat2 mkdir mkdirat rmdir link linkat symlink "
    "symlinkat chmod fchmod fchmodat truncate execve execveat fork vfork";

class Filter {
public:
    explicit Filter(std::uint32_t otherwise)
        : context_(seccomp_init(otherwise), seccomp_release), otherwise_(otherwise) {}

    void add(std::uint32_t action, const char* names, std::vector<scmp_arg_cmp> conditions = {}) {
        std::istringstream words(names);
        for (std::string name; action != otherwise_ && words >> name;)
            if (const int number = seccomp_syscall_resolve_name(name.c_str()); number >= 0)
                require(seccomp_rule_add_array(context_.get(), action, number, conditions.size(), conditions.data()));
    }
    void load() { require(seccomp_load(context_.get())); }

private:
    static void require(int status) {
        if (status < 0)
            throw std::system_error(-status, std::generic_category(), "Cannot confine the plugin with seccomp");
    }

    std::unique_ptr<void, void (*)(void*)> context_;
    std::uint32_t otherwise_;
};

void allowOnlyComputing(const Sandbox& sandbox, std::uint32_t forbid) {
    Filter filter(SCMP_ACT_ERRNO(EPERM));
    filter.add(SCMP_ACT_ALLOW, computing_calls);
    filter.add(forbid, mutating_calls);
    if (sandbox.network)
        filter.add(SCMP_ACT_ALLOW, network_calls);
    else
        filter.add(forbid, "socket");
    for (const auto& [name, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
        filter.add(SCMP_ACT_ALLOW, name, {{flags, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, 0}});
        for (const scmp_datum_t writes : {O_WRONLY, O_RDWR, O_CREAT})
            filter.add(forbid, name, {{flags, SCMP_CMP_MASKED_EQ, writes, writes}});
    }
    // Threads but no processes. A filter cannot see clone3's flags, and the C library falls back to clone.
    filter.add(SCMP_ACT_ERRNO(ENOSYS), "clone3");
    filter.add(SCMP_ACT_ALLOW, "clone", {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}});
    filter.add(forbid, "clone", {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0}});
    filter.add(SCMP_ACT_ALLOW, "tgkill", {{0, SCMP_CMP_EQ, static_cast<scmp_datum_t>(getpid()), 0}});
    filter.load();
}

/// Where the kernel has Landlock, the project is reachable only through the host's services and its path policy.
void hideUserFiles(const std::filesystem::path& library) {
    const landlock_ruleset_attr handled{.handled_access_fs =
                                            LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR};
    const long ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0)
        return;
    for (const std::filesystem::path& path : std::initializer_list<std::filesystem::path>{
             "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share", "/lib", "/lib64", "/etc", "/nix/store",
             "/dev/urandom", "/proc/self", library}) {
        const landlock_path_beneath_attr rule{LANDLOCK_ACCESS_FS_READ_FILE, open(path.c_str(), O_PATH | O_CLOEXEC)};
        syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
        close(rule.parent_fd);
    }
    if (syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        throw std::system_error(errno, std::generic_category(), "Cannot confine the plugin with Landlock");
    close(static_cast<int>(ruleset));
}

void reportViolation(int) {
    constexpr std::string_view message = "it tried to write a file, start a program or use the network\n";
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(1);
}

} // namespace

void enter(const Sandbox& sandbox) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    std::signal(SIGSYS, reportViolation);
    const std::uint32_t forbid = sandbox.fatal ? SCMP_ACT_TRAP : SCMP_ACT_ERRNO(EPERM);
    if (!sandbox.write) {
        hideUserFiles(sandbox.library);
        allowOnlyComputing(sandbox, forbid);
    } else if (!sandbox.network) {
        Filter filter(SCMP_ACT_ALLOW);
        filter.add(forbid, "socket socketcall io_uring_setup");
        filter.load();
    }
}

} // namespace slop::runner
