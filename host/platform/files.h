#pragma once

#include <cstdint>
#include <string>
#include <system_error>
#include <vector>

// Reading folders and files with as few system calls as possible. Paths are UTF-8, and a final link is never followed.
namespace slop::platform {

enum class FileKind { Regular, Folder, Link, Other };

struct FolderItem {
    std::string name;
    FileKind kind = FileKind::Other;
    std::uint64_t size = 0;
    /// Changes with every write. Zero for a file so new that another write could leave its times as they are.
    std::uint64_t stamp = 0;
};

/// Whether regular files get their size and stamp, which costs a system call each.
enum class Stamps { No, Yes };

std::error_code readFolder(const std::string& path, Stamps stamps, std::vector<FolderItem>& items);

/// All but the name.
std::error_code inspectFile(const std::string& path, FolderItem& item);

/// Reuses the memory of `bytes`. Fails with file_too_large, is_a_directory, or not_supported for a special file.
std::error_code readRegularFile(const std::string& path, std::uint64_t max_bytes, std::string& bytes);

} // namespace slop::platform
