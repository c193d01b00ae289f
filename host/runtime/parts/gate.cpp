#include "gate/gate.h"
#include "gate/history.h"
#include "runtime/host.h"
#include "syntax/index.h"

namespace slop::runtime {
namespace {

const PartFactory<gate::History> history_part{[](Host& host) {
    auto history = std::make_unique<gate::History>(host.bus(), host.get<store::Store>(),
                                                   host.get<store::Configuration>(), host.get<workspace::Project>());
    QObject::connect(&host, &Host::closing, history.get(), &gate::History::close);
    return history;
}};

const PartFactory<gate::Gate> gate_part{[](Host& host) {
    return std::make_unique<gate::Gate>(host.bus(), host.get<store::Store>(), host.get<store::Configuration>(),
                                        host.get<workspace::Project>(), host.get<syntax::Index>(),
                                        host.get<gate::History>());
}};

} // namespace
} // namespace slop::runtime
