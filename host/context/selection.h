#pragma once

#include "context/calibration.h"
#include "context/pipeline.h"
#include "workspace/project.h"

#include <QObject>

namespace slop::context {

/// The context that the user chose for the active discussion. Handles the /api/context commands.
class Selection : public QObject {
    Q_OBJECT
public:
    Selection(Bus& bus, store::Configuration& configuration, const workspace::Project& project,
              const Pipeline& pipeline, const Calibration& calibration);

    /// What the next request is built from.
    Request request() const;
    /// The choice as a discussion stores it.
    Json save() const;
    /// Restores what save() gave; null stands for a new discussion's, from the project's settings.
    void restore(const Json& saved);

signals:
    /// The user changed the choice. restore() does not emit it.
    void changed();

private:
    struct Choice {
        /// The project's [context] files while absent.
        std::optional<std::vector<ContextItem>> items;
        std::vector<std::string> outside;
        /// The project's while absent; zero for none.
        std::optional<std::int64_t> budget;
        SLOP_FIELDS(items, outside, budget)
    };

    void handleItemCommands();
    void handlePresetCommands();
    void describe(const Done<ContextState>& done);
    void inject(const InjectContext& command, const Done<>& done);
    void addOutside(const AddOutsideContext& command, const Done<>& done);
    void allowSecret(const std::string& path, const Done<>& done);
    void add(ContextItem item);
    void remove(const std::string& path);
    void setItems(std::vector<ContextItem> items);
    const std::vector<ContextItem>& preset(const std::string& name) const;
    void announce();

    Bus& bus_;
    store::Configuration& configuration_;
    const workspace::Project& project_;
    const Pipeline& pipeline_;
    const Calibration& calibration_;
    Choice choice_;
};

} // namespace slop::context
