#include "support/scratch.h"

#include <fstream>
#include <sstream>

namespace slop::test {
namespace {

constexpr std::pair<const char*, const char*> redirected[] = {
    {"HOME", "home"},
    {"XDG_CONFIG_HOME", "home/config"},
    {"XDG_DATA_HOME", "home/data"},
    {"XDG_CACHE_HOME", "home/cache"},
    {"XDG_STATE_HOME", "home/state"},
    {"XDG_RUNTIME_DIR", "run"},
};

} // namespace

Scratch::Scratch()
    : root_(fs::canonical(platform::toPath(folder_.path()))), outer_(QProcessEnvironment::systemEnvironment()) {
    fs::create_directory(project());
    for (const auto& [variable, folder] : redirected) {
        fs::create_directories(root_ / folder);
        fs::permissions(root_ / folder, fs::perms::owner_all);
        qputenv(variable, (root_ / folder).string().c_str());
    }
}

Scratch::~Scratch() {
    for (const auto& [variable, folder] : redirected)
        qputenv(variable, outer_.value(variable).toUtf8());
}

void Scratch::write(const Tree& files) const {
    for (const auto& [path, bytes] : files) {
        fs::create_directories((project() / path).parent_path());
        std::ofstream(project() / path, std::ios::binary) << bytes;
    }
}

std::string Scratch::read(const fs::path& path) const {
    std::ostringstream bytes;
    bytes << std::ifstream(project() / path, std::ios::binary).rdbuf();
    return bytes.str();
}

Tree Scratch::tree() const {
    Tree files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(project()))
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(project()).generic_string()] = read(entry.path());
    return files;
}

void Scratch::configure(const std::string& toml) const {
    write({{(platform::configDir() / "config.toml").string(), toml}});
}

fs::path sourceDir() {
    return platform::toPath(qEnvironmentVariable("SLOP_SOURCE_DIR", "."));
}

} // namespace slop::test
