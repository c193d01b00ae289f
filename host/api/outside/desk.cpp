#include "api/outside/desk.h"

#include "api/outside/edit_preview.h"
#include "api/router.h"
#include "gate/gate.h"
#include "runtime/host.h"
#include "workspace/text.h"

namespace slop::api {
namespace {

constexpr std::size_t max_name_bytes = 80;

Origin outsideOrigin(const std::string& program) {
    const std::string name = workspace::shortened(program, max_name_bytes);
    return {.kind = OriginKind::Outside, .label = name, .scope = "outside:" + name};
}

gate::OutsideAction describeAction(const AskPermission& ask, const std::shared_ptr<const workspace::Workspace>& where) {
    gate::OutsideAction action{.script = ask.script};
    const std::optional<FileChange> change = ask.edit ? previewEdit(*ask.edit, where) : std::nullopt;
    const Json arguments = ask.arguments.is_null() && ask.edit ? toJson(*ask.edit) : ask.arguments;
    if (change && change->before != change->after)
        action.changes.push_back(*change);
    else if (!arguments.is_null() || !ask.script)
        action.arguments = arguments.dump(2, ' ', false, Json::error_handler_t::replace);
    return action;
}

/// Where the requests of outside agents join the inbox.
class Desk : public QObject {
public:
    Desk(Bus& bus, const workspace::Project& project, gate::Gate& gate, agent::Toolbox& toolbox)
        : project_(project), gate_(gate) {
        bus.handle<AskPermission>(
            this, [this](const AskPermission& ask, Principal, const Done<AskPermission::Reply>& done) {
                const Visit<AskPermission::Reply> visit = openVisit(done);
                platform::runOnPool(
                    visit.owner, [ask, where = project_.workspace()] { return describeAction(ask, where); },
                    [this, ask, visit](Result<gate::OutsideAction> action) {
                        if (const Result<> asked = attempt([&] { propose(ask, *std::move(action), visit); }); !asked)
                            visit.done(AskPermission::Reply{false, asked.error().message});
                    });
            });
        bus.handle<CallTool>(
            this, [this, &toolbox](const CallTool& call, Principal, const Done<CallTool::Reply>& done) {
                if (call.project && fs::path(*call.project) != project_.root())
                    throw Failure(ErrorCode::Conflict, "The app has " + project_.root().string() +
                                                           " open, and the call's `project` is " + *call.project + ".");
                const Visit<CallTool::Reply> visit = openVisit(done);
                callTool(toolbox, project_, call, visit.owner, visit.done);
            });
    }

private:
    template <class Reply>
    struct Visit {
        /// Lives until the answer is given, the client goes away or the project closes.
        QObject* owner;
        Done<Reply> done;
    };

    template <class Reply>
    Visit<Reply> openVisit(const Done<Reply>& done) {
        auto* owner = new QObject(this);
        if (const QObject* client = callingClient())
            connect(client, &QObject::destroyed, owner, &QObject::deleteLater);
        return {owner, [owner, done](Result<Reply> reply) {
                    owner->deleteLater();
                    done(std::move(reply));
                }};
    }

    void propose(const AskPermission& ask, gate::OutsideAction action, const Visit<AskPermission::Reply>& visit) {
        gate_.submit({outsideOrigin(ask.program), workspace::shortened(ask.tool, max_name_bytes), ask.why.value_or(""),
                      project_.workspace(), std::move(action)},
                     visit.owner, {.ended = [done = visit.done](const gate::Outcome& outcome) {
                         done(AskPermission::Reply{outcome.verdict == gate::Verdict::Done, outcome.report});
                     }});
    }

    const workspace::Project& project_;
    gate::Gate& gate_;
};

const runtime::PartFactory<Desk> desk_part{[](runtime::Host& host) {
    return std::make_unique<Desk>(host.bus(), host.get<workspace::Project>(), host.get<gate::Gate>(),
                                  host.get<agent::Toolbox>());
}};

} // namespace

void callTool(agent::Toolbox& toolbox, const workspace::Project& project, const CallTool& call, QObject* owner,
              Done<CallTool::Reply> done) {
    agent::RoundRequest request{.scope = {outsideOrigin(call.program.value_or("Hook API")), project.workspace()},
                                .calls = {{call.name, call.arguments.is_null() ? "{}" : dumpJson(call.arguments)}}};
    const auto ended = [done = std::move(done)](const std::vector<agent::ToolResult>& results) {
        done(CallTool::Reply{results.front().text, results.front().state != EntryState::Done});
    };
    toolbox.run(std::move(request), {.ended = ended}).release()->setParent(owner);
}

} // namespace slop::api
