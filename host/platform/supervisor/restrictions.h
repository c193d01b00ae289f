// Landlock and seccomp, for the supervisor's child. The constants are spelled out because Debian 12's headers lack the
// later ones.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <iterator>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace slop::supervisor {

struct PathRule {
    const char* path;
    bool write;
};

inline long landlockVersion() {
    return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

inline bool allowPath(long ruleset, const char* path, std::uint64_t access) {
    constexpr std::uint64_t truncate = 1 << 14;
    constexpr std::uint64_t of_a_file =
        LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | truncate;
    const int file = open(path, O_PATH | O_CLOEXEC);
    struct stat status = {};
    if (file < 0 || fstat(file, &status) != 0)
        return true;
    const landlock_path_beneath_attr rule{S_ISDIR(status.st_mode) ? access : access & of_a_file, file};
    const bool added = syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    close(file);
    return added;
}

/// Cuts off abstract sockets, such as the X server's, and signals to the outside, where the kernel can. With rules,
/// also every file that they do not name.
inline bool applyLandlock(const std::vector<PathRule>& rules) {
    const long version = landlockVersion();
    if (rules.empty() && version < 6)
        return true;
    const std::uint64_t all = (1U << (version >= 3 ? 15 : version == 2 ? 14 : 13)) - 1;
    const std::uint64_t read = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE;
    const std::uint64_t write = all & ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK);
    const struct {
        std::uint64_t files, network, scoped;
    } handled{rules.empty() ? 0 : all, 0, version >= 6 ? 3U : 0U};
    const long ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    bool applied = ruleset >= 0 && (rules.empty() || allowPath(ruleset, "/", LANDLOCK_ACCESS_FS_READ_DIR));
    for (const PathRule& rule : rules)
        applied = applied && allowPath(ruleset, rule.path, rule.write ? write : read);
    return applied && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

/// With its capabilities, root could read another process's environment past Landlock.
inline bool dropCapabilities() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
    return syscall(SYS_capset, &header, none) == 0;
}

/// Landlock does not govern UDP or a connection to a Unix socket, such as D-Bus, so no such socket may be made.
inline bool forbidSockets(bool allow_network) {
#if defined(__x86_64__)
    constexpr std::uint32_t architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
    constexpr std::uint32_t architecture = AUDIT_ARCH_AARCH64;
#else
    constexpr std::uint32_t architecture = 0;
#endif
    constexpr std::uint32_t x32_calls = 0x40000000;
    constexpr std::uint32_t deny = SECCOMP_RET_ERRNO | EACCES;
    sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, architecture, 0, 8),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, x32_calls, 6, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 5, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, allow_network ? SECCOMP_RET_ALLOW : deny),
        BPF_STMT(BPF_RET | BPF_K, deny),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const sock_fprog program{static_cast<unsigned short>(std::size(steps)), steps};
    return architecture != 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

} // namespace slop::supervisor
