#include "loader/contained.h"

#include "loader/runner_process.h"

#include <mutex>

namespace slop::loader {
namespace {

constexpr std::size_t max_idle_runners = 4;

class ContainedPlugin : public Plugin, public std::enable_shared_from_this<ContainedPlugin> {
public:
    using Runner = std::unique_ptr<RunnerProcess>;

    ContainedPlugin(const fs::path& library, Containment containment)
        : library_(fs::absolute(library)), containment_(std::move(containment)) {
        manifest = *readManifest(library_);
        Description description;
        giveBack(start({}, &description));
        adopt(description);
    }

    Result<std::string> callTool(ToolStep step, std::string_view tool, std::string_view arguments,
                                 CallScope& scope) const override {
        return attempt([&] {
            const std::string request = wire::encode({wire::step_names[static_cast<int>(step)], tool, arguments});
            // An approved call gets a process of its own, so that its permissions end with it.
            if (step == ToolStep::Invoke) {
                Runner permitted = start(manifest.permissions);
                return wire::toResult(ask(permitted, request, containment_.invoke_patience, &scope));
            }
            Runner runner = borrow();
            wire::Packet answer = ask(runner, request, containment_.call_patience, &scope);
            giveBack(std::move(runner));
            return wire::toResult(std::move(answer));
        });
    }

    Result<std::unique_ptr<Exchange>> openExchange() const override;

    Result<std::string> askProvider(Runner& runner, std::string_view request) const {
        return attempt([&] { return wire::toResult(ask(runner, request, containment_.call_patience)); });
    }

    void giveBack(Runner runner) const {
        const std::scoped_lock lock(mutex_);
        if (runner && idle_.size() < max_idle_runners)
            idle_.push_back(std::move(runner));
    }

private:
    Runner start(const std::vector<Permission>& permissions, Description* description = nullptr) const {
        if (failures_ >= containment_.max_failures)
            throw Failure(ErrorCode::Unavailable,
                          "The plugin " + manifest.name + " is turned off, as it kept failing.");
        QStringList arguments{platform::toQString(library_)};
        for (const Permission permission : permissions)
            arguments << QString::fromUtf8(nameOf(permission));
        if (containment_.fatal_violations)
            arguments << "fatal";
        Runner runner = std::make_unique<RunnerProcess>(arguments);
        const wire::Packet opening = ask(runner, {}, containment_.load_patience);
        wire::toResult(opening).check();
        if (toJson(*fromJsonText<Manifest>(opening[1])) != toJson(manifest))
            throw Failure(ErrorCode::Invalid,
                          "The plugin " + manifest.name + " gives another manifest than its file showed.");
        if (description)
            *description = {opening[1], opening[2], opening[3], opening[4]};
        return runner;
    }

    Runner borrow() const {
        std::unique_lock lock(mutex_);
        if (idle_.empty() || failures_ >= containment_.max_failures) {
            lock.unlock();
            return start({});
        }
        Runner runner = std::move(idle_.back());
        idle_.pop_back();
        return runner;
    }

    /// Throws, and drops the runner, if it is beyond use.
    wire::Packet ask(Runner& runner, std::string_view request, std::chrono::milliseconds patience,
                     CallScope* scope = nullptr) const {
        if (!runner)
            throw Failure(ErrorCode::Failed, "The plugin " + manifest.name + " has stopped.");
        Result<wire::Packet> answer = runner->call(request, patience, scope);
        if (answer)
            return *std::move(answer);
        runner.reset();
        const std::string reason = "The plugin " + manifest.name + " " + answer.error().message + ".";
        if (answer.error().code != ErrorCode::Conflict && ++failures_ == containment_.max_failures &&
            containment_.gave_up)
            containment_.gave_up(reason);
        throw Failure(answer.error().code, reason);
    }

    fs::path library_;
    Containment containment_;
    mutable std::mutex mutex_;
    mutable std::vector<Runner> idle_;
    mutable std::atomic<int> failures_{0};
};

/// Holds its runner, in which the provider's state lives.
class ContainedExchange : public Exchange {
public:
    ContainedExchange(std::shared_ptr<const ContainedPlugin> plugin, ContainedPlugin::Runner runner)
        : plugin_(std::move(plugin)), runner_(std::move(runner)) {
        plugin_->askProvider(runner_, wire::encode({"open"})).check();
    }
    ~ContainedExchange() override { plugin_->giveBack(std::move(runner_)); }

    Result<std::string> step(std::string_view input) override {
        return plugin_->askProvider(runner_, wire::encode({"step", input}));
    }

private:
    std::shared_ptr<const ContainedPlugin> plugin_;
    ContainedPlugin::Runner runner_;
};

Result<std::unique_ptr<Exchange>> ContainedPlugin::openExchange() const {
    return attempt([&]() -> std::unique_ptr<Exchange> {
        return std::make_unique<ContainedExchange>(shared_from_this(), borrow());
    });
}

} // namespace

Result<std::shared_ptr<const Plugin>> loadContained(const fs::path& library, Containment containment) {
    return attempt([&]() -> std::shared_ptr<const Plugin> {
        return std::make_shared<ContainedPlugin>(library, std::move(containment));
    });
}

} // namespace slop::loader
