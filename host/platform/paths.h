#pragma once

#include <QString>
#include <filesystem>
#include <string>

namespace slop {
namespace fs = std::filesystem;
}

// Where Manual Slop keeps its files. None of these creates the folder.
namespace slop::platform {

fs::path configDir();
fs::path dataDir();
fs::path cacheDir();
fs::path runtimeDir();

/// Shipped with the programs: plugins/, grammars and helper programs; and data.
fs::path libraryDir();
fs::path shareDir();

/// A name for the files that belong to the project at this canonical path.
std::string projectKey(const fs::path& project);

QString toQString(const fs::path& path);
fs::path toPath(const QString& text);

const char* version();

} // namespace slop::platform
