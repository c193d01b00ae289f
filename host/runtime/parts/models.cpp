#include "agent/models/models.h"
#include "agent/models/providers.h"
#include "context/calibration.h"
#include "runtime/host.h"
#include "store/store.h"

namespace slop::runtime {
namespace {

const PartFactory<agent::Providers> providers_part{[](Host& host) {
                                                       auto& configuration = host.get<store::Configuration>();
                                                       return std::make_unique<agent::Providers>(
                                                           host.bus(), configuration, host.get<loader::Plugins>());
                                                   },
                                                   Needs::Nothing};

const PartFactory<agent::Models> models_part{[](Host& host) {
    return std::make_unique<agent::Models>(host.bus(), host.get<agent::Providers>(), host.get<store::Store>(),
                                           host.get<context::Calibration>());
}};

} // namespace
} // namespace slop::runtime
