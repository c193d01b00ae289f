#include "platform/files.h"

#include "platform/paths.h"

#include <fstream>

namespace slop::platform {
namespace {

// The stamp stays zero: the standard library gives no change time, so files are always compared by content.
std::error_code inspectEntry(const fs::directory_entry& entry, FolderItem& item) {
    std::error_code error;
    const fs::file_type type = entry.symlink_status(error).type();
    item.kind = type == fs::file_type::regular     ? FileKind::Regular
                : type == fs::file_type::directory ? FileKind::Folder
                                                   : FileKind::Link;
    if (item.kind == FileKind::Regular)
        item.size = entry.file_size(error);
    return error;
}

fs::path widePath(const std::string& path) {
    return toPath(QString::fromStdString(path));
}

} // namespace

std::error_code readFolder(const std::string& path, Stamps, std::vector<FolderItem>& items) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(widePath(path), error))
        if (FolderItem item{toQString(entry.path().filename()).toStdString()}; !inspectEntry(entry, item))
            items.push_back(std::move(item));
    return error;
}

std::error_code inspectFile(const std::string& path, FolderItem& item) {
    std::error_code error;
    const fs::directory_entry entry(widePath(path), error);
    return error ? error : inspectEntry(entry, item);
}

std::error_code readRegularFile(const std::string& path, std::uint64_t max_bytes, std::string& bytes) {
    FolderItem item;
    if (const std::error_code error = inspectFile(path, item))
        return error;
    if (item.kind != FileKind::Regular)
        return std::make_error_code(item.kind == FileKind::Folder ? std::errc::is_a_directory
                                                                  : std::errc::not_supported);
    if (item.size > max_bytes)
        return std::make_error_code(std::errc::file_too_large);
    bytes.resize(item.size);
    std::ifstream file(widePath(path), std::ios::binary);
    return file.read(bytes.data(), std::ssize(bytes)) ? std::error_code() : std::make_error_code(std::errc::io_error);
}

} // namespace slop::platform
