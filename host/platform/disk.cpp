#include "platform/disk.h"

namespace slop::platform {
namespace {

std::function<void(std::string_view)> disk_interceptor;

void unlockTree(const fs::path& folder) {
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (fs::is_directory(entry.symlink_status(ignored)))
            unlockTree(entry.path());
}

} // namespace

void beforeDiskWrite(std::string_view operation) {
    if (disk_interceptor)
        disk_interceptor(operation);
}

void interceptDiskWrites(std::function<void(std::string_view)> interceptor) {
    disk_interceptor = std::move(interceptor);
}

void removeTree(const fs::path& folder) {
    std::error_code error;
    if (fs::remove_all(folder, error); !error)
        return;
    unlockTree(folder);
    fs::remove_all(folder, error);
}

} // namespace slop::platform
