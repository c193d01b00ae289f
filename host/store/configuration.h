#pragma once

#include "platform/paths.h"
#include "protocol/bus.h"
#include "protocol/settings.h"

#include <QThreadPool>

class QFileSystemWatcher;

namespace slop::store {

/// The user's and the project's configuration files, reloaded when they change. Handles the settings commands.
class Configuration : public QObject {
    Q_OBJECT
public:
    /// `project` is empty while none is open.
    Configuration(Bus& bus, const fs::path& project);

    /// An immutable value that any thread may keep. Call it on the event loop.
    std::shared_ptr<const Settings> current() const { return settings_; }
    /// The first of the settings' errors, if there is one.
    Result<> usable() const;
    /// Reads both files again, so that what follows cannot act on an edit that the watcher has yet to report.
    void reload();
    /// Follows edits made outside; a short-lived command has no need to.
    void watch();
    /// Lets a misspelt tool in [agent.tools], which would stay on, be reported.
    void setToolNames(std::vector<std::string> names);
    void change(const ChangeSettings& change, Done<> done);

signals:
    void changed();

private:
    struct Source {
        std::string text;
        std::string error;
        bool operator==(const Source&) const = default;
    };

    /// Answers whether either file has changed.
    bool load();
    void decode();
    void rewatch();

    Bus& bus_;
    std::array<Source, 2> sources_;
    std::vector<std::string> tool_names_;
    std::shared_ptr<const Settings> settings_;
    QFileSystemWatcher* watcher_ = nullptr;
    QThreadPool saver_;
};

} // namespace slop::store
