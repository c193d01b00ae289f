#include "platform/files.h"

#include "platform/hash.h"

#include <QScopeGuard>
#include <array>
#include <chrono>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace slop::platform {
namespace {

std::error_code errnoAsCode() {
    return {errno, std::generic_category()};
}

FileKind kindOfMode(mode_t mode) {
    if (S_ISREG(mode))
        return FileKind::Regular;
    if (S_ISDIR(mode))
        return FileKind::Folder;
    return S_ISLNK(mode) ? FileKind::Link : FileKind::Other;
}

std::uint64_t stampOfStatus(const struct stat& status) {
    using namespace std::chrono;
    // File times advance in ticks: a few milliseconds, or whole seconds on file systems that keep no fraction.
    const nanoseconds tick = status.st_ctim.tv_nsec == 0 ? 2s : 30ms;
    const nanoseconds changed = seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec);
    if (system_clock::now().time_since_epoch() - changed <= tick)
        return 0;
    const std::array<std::int64_t, 6> facts{status.st_size,         static_cast<std::int64_t>(status.st_ino),
                                            status.st_mode,         status.st_mtim.tv_sec,
                                            status.st_mtim.tv_nsec, changed.count()};
    return quickHash({reinterpret_cast<const char*>(facts.data()), sizeof facts}) | 1U;
}

std::error_code inspectAt(int folder, const char* name, FolderItem& item) {
    struct stat status{};
    if (::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errnoAsCode();
    item.kind = kindOfMode(status.st_mode);
    item.size = static_cast<std::uint64_t>(status.st_size);
    item.stamp = stampOfStatus(status);
    return {};
}

} // namespace

std::error_code readFolder(const std::string& path, Stamps stamps, std::vector<FolderItem>& items) {
    DIR* folder = ::opendir(path.c_str());
    if (!folder)
        return errnoAsCode();
    const auto closer = qScopeGuard([folder] { ::closedir(folder); });
    while (const dirent* entry = ::readdir(folder)) {
        FolderItem item{entry->d_name, kindOfMode(DTTOIF(entry->d_type))};
        if (item.name == "." || item.name == "..")
            continue;
        const bool inspect = entry->d_type == DT_UNKNOWN || (stamps == Stamps::Yes && item.kind == FileKind::Regular);
        if (!inspect || inspectAt(::dirfd(folder), entry->d_name, item) != std::errc::no_such_file_or_directory)
            items.push_back(std::move(item));
    }
    return {};
}

std::error_code inspectFile(const std::string& path, FolderItem& item) {
    return inspectAt(AT_FDCWD, path.c_str(), item);
}

std::error_code readRegularFile(const std::string& path, std::uint64_t max_bytes, std::string& bytes) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return errnoAsCode();
    const auto closer = qScopeGuard([file] { ::close(file); });
    struct stat status{};
    if (::fstat(file, &status) != 0)
        return errnoAsCode();
    if (!S_ISREG(status.st_mode))
        return std::make_error_code(S_ISDIR(status.st_mode) ? std::errc::is_a_directory : std::errc::not_supported);
    if (static_cast<std::uint64_t>(status.st_size) > max_bytes)
        return std::make_error_code(std::errc::file_too_large);
    bytes.resize(static_cast<std::size_t>(status.st_size));
    for (std::size_t filled = 0; filled < bytes.size();) {
        const ssize_t count = ::read(file, bytes.data() + filled, bytes.size() - filled);
        if (count > 0)
            filled += static_cast<std::size_t>(count);
        else if (count == 0)
            bytes.resize(filled);
        else if (errno != EINTR)
            return errnoAsCode();
    }
    return {};
}

} // namespace slop::platform
