#include "platform/confinement_view.h"

#include <QDir>
#include <QStandardPaths>
#include <algorithm>
#include <fstream>
#include <mutex>
#include <set>

namespace slop::platform {
namespace {

// A leading "~" is the home folder, and "$NAME" one of the XDG folders or another variable.

// clang-format off
constexpr const char* key_places[] = {
    "~/.ssh", "~/.gnupg", "~/.aws", "~/.azure", "~/.kube", "~/.oci", "~/.docker/config.json", "~/.netrc", "~/.npmrc",
    "~/.git-credentials", "~/.pypirc", "~/.pgpass", "~/.my.cnf", "~/.vault-token", "~/.terraform.d", "~/.pki",
    "~/.cargo/credentials", "~/.cargo/credentials.toml", "~/.gem/credentials", "~/.password-store", "~/.env",
    "~/.Xauthority", "$XAUTHORITY", "$GNUPGHOME", "$KUBECONFIG", "$GOOGLE_APPLICATION_CREDENTIALS",
    "~/.claude", "~/.claude.json", "~/.codex", "~/.gemini", "~/.aider.conf.yml", "~/.mozilla", "~/.thunderbird",
    "~/.var/app", "~/.bash_history", "~/.zsh_history", "~/.bashrc", "~/.bash_profile", "~/.profile", "~/.zshrc",
    "~/.zshenv", "~/.zprofile", "$CONFIG/fish", "$CONFIG/gh", "$CONFIG/glab-cli", "$CONFIG/hub", "$CONFIG/gcloud",
    "$CONFIG/op", "$CONFIG/rclone", "$CONFIG/sops", "$CONFIG/git/credentials", "$CONFIG/github-copilot",
    "$CONFIG/containers/auth.json", "$CONFIG/environment.d", "$CONFIG/google-chrome", "$CONFIG/chromium",
    "$CONFIG/BraveSoftware", "$DATA/keyrings", "$DATA/kwalletd", "$DATA/opencode", "$CACHE/huggingface/token",
    "/etc/shadow", "/etc/ssl/private"};

constexpr const char* toolchain_places[] = {
    "~/.cargo", "~/.rustup", "$CARGO_HOME", "$RUSTUP_HOME", "~/.nvm", "~/.volta", "~/.bun", "~/.deno", "~/.pyenv",
    "~/.rbenv", "~/.asdf", "~/.sdkman", "~/.ghcup", "~/.opam", "~/.dotnet", "~/.local/bin", "~/.local/lib",
    "~/.local/pipx", "~/.tool-versions", "$DATA/mise", "$CONFIG/mise", "$DATA/uv/python", "$DATA/uv/tools", "$DATA/fnm",
    "$DATA/pipx", "$GOROOT", "$JAVA_HOME", "$VIRTUAL_ENV", "$CONDA_PREFIX", "/run/current-system"};

constexpr std::string_view system_folders[] = {
    "bin", "dev", "etc", "gnu", "lib", "lib32", "lib64", "libx32", "nix", "opt", "proc", "sbin", "snap", "sys", "usr"};
// clang-format on

struct BuildCache {
    const char* program;
    /// The first whose variable is set.
    std::vector<const char*> places;
};

const BuildCache known_caches[] = {
    {"cargo", {"$CARGO_HOME/registry", "~/.cargo/registry"}},
    {"cargo", {"$CARGO_HOME/git", "~/.cargo/git"}},
    {"ccache", {"$CCACHE_DIR", "$CACHE/ccache"}},
    {"sccache", {"$SCCACHE_DIR", "$CACHE/sccache"}},
    {"go", {"$GOCACHE", "$CACHE/go-build"}},
    {"go", {"$GOMODCACHE", "$GOPATH/pkg", "~/go/pkg"}},
    {"npm", {"$npm_config_cache", "~/.npm"}},
    {"pnpm", {"$DATA/pnpm/store"}},
    {"pnpm", {"$CACHE/pnpm"}},
    {"yarn", {"$CACHE/yarn"}},
    {"bun", {"~/.bun/install/cache"}},
    {"deno", {"$DENO_DIR", "$CACHE/deno"}},
    {"pip3", {"$PIP_CACHE_DIR", "$CACHE/pip"}},
    {"uv", {"$UV_CACHE_DIR", "$CACHE/uv"}},
    {"poetry", {"$CACHE/pypoetry/cache"}},
    {"zig", {"$CACHE/zig"}},
    {"mvn", {"~/.m2/repository"}},
    {"gradle", {"$GRADLE_USER_HOME/caches", "~/.gradle/caches"}},
    {"dotnet", {"~/.nuget/packages"}},
    {"pwsh", {"$CACHE/powershell"}},
};

std::mutex own_files_mutex;
std::set<fs::path> own_files;

/// Empty where the variable is not set to an absolute path.
fs::path expandPlace(std::string_view place) {
    const std::size_t slash = std::min(place.find('/'), place.size());
    const std::string start(place.substr(0, slash));
    fs::path base = start == "~"         ? toPath(QDir::homePath())
                    : start == "$CONFIG" ? configDir().parent_path()
                    : start == "$DATA"   ? dataDir().parent_path()
                    : start == "$CACHE"  ? cacheDir().parent_path()
                    : start.empty()      ? fs::path("/")
                                         : toPath(qEnvironmentVariable(start.c_str() + 1));
    if (!base.is_absolute())
        return {};
    return slash < place.size() ? base / place.substr(slash + 1) : base;
}

void place(FileView& view, const fs::path& path, Sight sight) {
    std::error_code missing;
    if (const fs::path real = fs::canonical(path, missing); !missing)
        view[real] = sight;
}

/// Lets a path be read, under its own name and its real one, where a folder above it is out of sight.
void reveal(FileView& view, const FileView& secrets, const fs::path& path) {
    std::error_code missing;
    const fs::path real = fs::canonical(path, missing);
    if (missing || sightOf(secrets, real) == Sight::Hidden)
        return;
    if (sightOf(view, real) <= Sight::Scratch)
        view.emplace(real, Sight::ReadOnly);
    if (const fs::path name = (path / "x").lexically_normal().parent_path();
        name != real && name.is_absolute() && sightOf(view, name) <= Sight::Scratch)
        view.emplace(name, Sight::Link);
}

/// The folders on PATH, each with the installation around it, and the usual homes of toolchains.
std::vector<fs::path> toolchains() {
    std::vector<fs::path> places;
    std::ranges::transform(toolchain_places, std::back_inserter(places), expandPlace);
    for (const QString& entry : qEnvironmentVariable("PATH").split(QDir::listSeparator())) {
        if (!QDir::isAbsolutePath(entry))
            continue;
        std::error_code ignored;
        const fs::path folder = toPath(QDir::cleanPath(entry));
        const fs::path prefix = folder.parent_path();
        const bool installed = (folder.filename() == "bin" && fs::is_directory(prefix / "lib", ignored)) ||
                               (folder.filename() == "shims" && prefix.filename().string().starts_with('.'));
        places.push_back(installed && prefix.filename() != ".local" && prefix != expandPlace("~") ? prefix : folder);
    }
    return places;
}

void hideDocuments(FileView& view) {
    std::error_code ignored;
    for (const fs::directory_entry& top : fs::directory_iterator("/", ignored))
        if (!top.is_symlink(ignored) && top.is_directory(ignored) &&
            std::ranges::find(system_folders, top.path().filename().string()) == std::end(system_folders))
            view.emplace(top.path(), Sight::Hidden);
    place(view, expandPlace("~"), Sight::Scratch);
    for (const fs::path& cache : buildCaches())
        place(view, cache, Sight::Borrowed);
}

/// A socket can be connected to on a read-only mount, and whatever listens there runs outside the confinement.
void hideSockets(FileView& view) {
    std::ifstream sockets("/proc/net/unix");
    std::error_code ignored;
    for (std::string line; std::getline(sockets, line);)
        if (const std::size_t start = line.find(" /"); start != std::string::npos)
            if (const fs::path socket = line.substr(start + 1); fs::is_socket(socket, ignored))
                place(view, socket, Sight::Hidden);
}

FileView secretPlaces() {
    FileView view;
    for (const char* secret : key_places)
        place(view, expandPlace(secret), Sight::Hidden);
    for (const fs::path& folder : {configDir(), dataDir(), cacheDir(), runtimeDir()})
        place(view, folder, Sight::Hidden);
    const std::scoped_lock lock(own_files_mutex);
    for (const fs::path& file : own_files)
        place(view, file, Sight::Hidden);
    return view;
}

} // namespace

Sight sightOf(const FileView& view, fs::path path) {
    for (; path.has_relative_path(); path = path.parent_path())
        if (const auto found = view.find(path); found != view.end())
            return found->second;
    return Sight::ReadOnly;
}

FileView viewOf(const Confinement& confinement, const fs::path& program, const fs::path& directory) {
    FileView secrets = secretPlaces();
    for (const fs::path& path : confinement.hidden)
        place(secrets, path, Sight::Hidden);
    FileView view = secrets;
    place(view, "/run", Sight::Hidden);
    place(view, expandPlace("$XDG_RUNTIME_DIR"), Sight::Hidden);
    place(view, "/tmp", Sight::Scratch);
    place(view, "/var/tmp", Sight::Scratch);
    if (confinement.strict)
        hideDocuments(view);
    else
        reveal(view, secrets, expandPlace("~"));
    for (const fs::path& toolchain : toolchains())
        reveal(view, secrets, toolchain);
    reveal(view, secrets, program);
    reveal(view, secrets, directory);
    if (confinement.network)
        reveal(view, secrets, "/etc/resolv.conf");
    for (const fs::path& path : confinement.writable)
        place(view, path, Sight::Writable);
    for (const fs::path& path : confinement.read_only)
        place(view, path, Sight::ReadOnly);
    for (const fs::path& path : confinement.borrowed)
        place(view, path, Sight::Borrowed);
    for (const fs::path& path : confinement.hidden)
        place(view, path, Sight::Hidden);
    hideSockets(view);
    std::erase_if(view, [&](const auto& entry) {
        const bool out_of_sight = sightOf(view, entry.first.parent_path()) <= Sight::Scratch;
        return entry.second == (out_of_sight ? Sight::Hidden : Sight::Link);
    });
    return view;
}

std::vector<fs::path> buildCaches() {
    std::vector<fs::path> caches;
    std::error_code ignored;
    for (const BuildCache& cache : known_caches)
        for (const char* candidate : cache.places)
            if (const fs::path folder = expandPlace(candidate); !folder.empty()) {
                if (fs::exists(folder, ignored) || !QStandardPaths::findExecutable(cache.program).isEmpty())
                    caches.push_back(folder);
                break;
            }
    return caches;
}

void hideFromConfined(const fs::path& path) {
    const std::scoped_lock lock(own_files_mutex);
    own_files.insert(fs::absolute(path));
}

} // namespace slop::platform
