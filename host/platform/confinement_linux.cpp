#include "platform/confinement_view.h"
#include "platform/process_launch.h"
#include "platform/supervisor/restrictions.h"
#include "protocol/result.h"

#include <QProcess>
#include <QStandardPaths>
#include <fstream>
#include <sys/xattr.h>

namespace slop::platform {
namespace {

using Words = std::vector<std::string>;

void addWords(Words& words, std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
}

Words sandboxCommand(bool network) {
    Words words{QStandardPaths::findExecutable("bwrap").toStdString()};
    addWords(words, {"--die-with-parent", "--unshare-all", "--cap-drop", "ALL"});
    if (network)
        words.emplace_back("--share-net");
    addWords(words, {"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"});
    return words;
}

/// npm's settings name the user's registry beside its tokens. Were they hidden whole, packages would come from the
/// public one.
fs::path withoutTokens(const fs::path& settings, const fs::path& temporary) {
    const fs::path copy = temporary / "npmrc";
    std::ifstream from(settings);
    std::ofstream to(copy, std::ios::app);
    for (std::string line; std::getline(from, line);)
        if (const QString text = QString::fromStdString(line);
            !text.contains("_auth") && !looksSecret(text.section('=', 0, 0).trimmed(), text))
            to << line << '\n';
    return copy;
}

void addMounts(Words& words, const FileView& view, const Confinement& confinement, const fs::path& temporary) {
    const std::optional<Substitute>& substitute = confinement.substitute;
    Words seals;
    for (const auto& [path, sight] : view) {
        std::error_code ignored;
        if (substitute && path == substitute->folder && substitute->overlay_work)
            addWords(words, {"--overlay-src", path, "--overlay", substitute->writes, *substitute->overlay_work, path});
        else if (substitute && path == substitute->folder)
            addWords(words, {"--bind", substitute->writes, path});
        else if (sight == Sight::Borrowed && confinementSupport().overlay)
            addWords(words, {"--overlay-src", path, "--tmp-overlay", path});
        else if (sight == Sight::Borrowed && path.filename() == "go-build")
            addWords(words, {"--tmpfs", path}); // Go refuses to work with a cache that it cannot write.
        else if (sight == Sight::Link)
            addWords(words, {"--symlink", fs::canonical(path), path});
        else if (sight >= Sight::ReadOnly)
            addWords(words, {sight == Sight::Writable ? "--bind-try" : "--ro-bind-try", path, path});
        else if (!fs::is_directory(path, ignored))
            addWords(words,
                     {"--ro-bind", path.filename() == ".npmrc" ? withoutTokens(path, temporary) : "/dev/null", path});
        else if (addWords(words, {"--tmpfs", path}); sight == Sight::Hidden)
            addWords(seals, {"--remount-ro", path});
    }
    words.insert(words.end(), seals.begin(), seals.end());
}

/// Landlock can only allow, so a folder that holds something hidden is allowed child by child.
void allowReading(Words& options, const FileView& view, const fs::path& path) {
    bool whole = true;
    for (auto below = view.upper_bound(path); below != view.end() && whole; ++below)
        whole = below->second > Sight::Scratch || *below->first.lexically_relative(path).begin() == "..";
    if (whole)
        return addWords(options, {"--read", path});
    std::error_code ignored;
    for (const fs::directory_entry& child : fs::directory_iterator(path, ignored))
        if (!child.is_symlink(ignored) && !view.contains(child.path()))
            allowReading(options, view, child.path());
}

Words landlockOptions(const FileView& view, bool network) {
    Words options{"--confine", network ? "online" : "offline"};
    allowReading(options, view, "/");
    for (const char* device : {"/dev/null", "/dev/zero", "/dev/full", "/dev/shm"})
        addWords(options, {"--write", device});
    for (const auto& [path, sight] : view)
        if (sight == Sight::Writable)
            addWords(options, {"--write", path});
        else if (sight >= Sight::ReadOnly)
            allowReading(options, view, path);
    return options;
}

bool trialSucceeds(Words command, const Words& options) {
    addWords(command, {"/bin/sh", "-c", ":"});
    Launch launch{std::move(command)};
    superviseLaunch(launch, options);
    QStringList words;
    for (const std::string& word : launch.command)
        words.push_back(QString::fromStdString(word));
    QProcess trial;
    trial.start(words.front(), words.mid(1));
    return trial.waitForFinished(10'000) && trial.exitStatus() == QProcess::NormalExit && trial.exitCode() == 0;
}

ConfinementSupport probeConfinement() {
    const Words scope{"--confine", "scope"};
    const QString wanted = qEnvironmentVariable("MANUAL_SLOP_CONFINEMENT");
    Words with_overlay = sandboxCommand(false);
    addWords(with_overlay, {"--overlay-src", libraryDir(), "--tmp-overlay", libraryDir()});
    ConfinementSupport support;
    support.overlay = wanted != "landlock" && wanted != "no-overlay" && trialSucceeds(with_overlay, scope);
    if (support.overlay || (wanted != "landlock" && trialSucceeds(sandboxCommand(false), scope))) {
        support.confiner = Confiner::Bubblewrap;
        if (supervisor::landlockVersion() < 6)
            support.caveats = {"With the network, it can also reach abstract sockets, such as the X server's."};
    } else if (trialSucceeds({}, {"--confine", "offline", "--read", "/"})) {
        support.confiner = Confiner::Landlock;
        support.caveats = {"Landlock cannot protect .git or the secret files inside the project. Bubblewrap can.",
                           "It can list any folder, and change the permissions and times of your files."};
        if (supervisor::landlockVersion() < 3)
            support.caveats.emplace_back("On this kernel it can truncate your files outside the project.");
    }
    return support;
}

} // namespace

const ConfinementSupport& confinementSupport() {
    static const ConfinementSupport support = probeConfinement();
    return support;
}

bool overlayCovers(const fs::path& writes, const fs::path& path) {
    fs::path step = writes;
    for (const fs::path& name : path) {
        std::error_code ignored;
        const fs::file_status status = fs::symlink_status(step /= name, ignored);
        if (!fs::exists(status))
            return false;
        if (char opaque = 0; !fs::is_directory(status) ||
                             (::lgetxattr(step.c_str(), "user.overlay.opaque", &opaque, 1) == 1 && opaque == 'y'))
            break;
    }
    return true;
}

std::vector<std::string> confineLaunch(Launch& launch, const Confinement& confinement, const fs::path& directory) {
    const Confiner confiner = confinementSupport().confiner;
    if (confiner == Confiner::None || (confinement.substitute && confiner != Confiner::Bubblewrap))
        throw Failure(ErrorCode::Unavailable, "This system offers no way to confine the program. Install bubblewrap.");
    const fs::path temporary = toPath(launch.temporary->path());
    launch.environment.insert("TMPDIR", launch.temporary->path());
    for (const char* session : {"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK", "TMUX"})
        launch.environment.remove(session);
    FileView view = viewOf(confinement, launch.command.front(), directory);
    view[temporary] = Sight::Writable;
    if (confiner == Confiner::Landlock)
        return landlockOptions(view, confinement.network);
    Words sandbox = sandboxCommand(confinement.network);
    addMounts(sandbox, view, confinement, temporary);
    addWords(sandbox, {"--chdir", directory.empty() ? temporary : directory, "--"});
    launch.command.insert(launch.command.begin(), sandbox.begin(), sandbox.end());
    return {"--confine", "scope"};
}

} // namespace slop::platform
