#pragma once

#include "platform/paths.h"
#include "protocol/bus.h"

#include <memory>
#include <typeindex>

namespace slop::runtime {

/// The parts that serve one project. Each is built on first use by its PartFactory in parts/, and they are destroyed
/// in the reverse order, so a command that only reads pays for, and locks, only what it uses.
class Host : public QObject {
    Q_OBJECT
public:
    /// `project` is canonical, as findProject() gives it, or empty for the parts that need none.
    Host(Bus& bus, fs::path project);
    ~Host() override;

    Bus& bus() const { return bus_; }
    const fs::path& project() const { return project_; }

    /// Throws a Failure if the part cannot be built.
    template <class Part>
    Part& get() {
        return *static_cast<Part*>(part(typeid(Part)));
    }

    /// Builds every part that can run, for a host that stays open, and emits serving().
    void serve();

signals:
    /// The time to start background work that a one-off command would not want.
    void serving();
    /// Long work on the pool must stop now: the pool is drained next, and then the parts are destroyed.
    void closing();

private:
    void* part(std::type_index type);

    Bus& bus_;
    fs::path project_;
    std::vector<std::pair<std::type_index, std::shared_ptr<void>>> parts_;
};

enum class Needs { Project, Nothing };

namespace detail {
void addFactory(std::type_index type, Needs needs, std::function<std::shared_ptr<void>(Host&)> make);
}

/// Define one at namespace scope to tell every Host how to build a part.
template <class Part>
struct PartFactory {
    PartFactory(std::unique_ptr<Part> (*make)(Host&), Needs needs = Needs::Project) {
        detail::addFactory(typeid(Part), needs, [make](Host& host) { return std::shared_ptr<void>(make(host)); });
    }
};

/// The canonical path of a folder that a user named.
Result<fs::path> findProject(const std::string& folder);

} // namespace slop::runtime
