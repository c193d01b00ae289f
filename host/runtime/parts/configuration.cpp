#include "store/configuration.h"
#include "runtime/host.h"

namespace slop::runtime {
namespace {

const PartFactory<store::Configuration> configuration_part{
    [](Host& host) {
        auto configuration = std::make_unique<store::Configuration>(host.bus(), host.project());
        QObject::connect(&host, &Host::serving, configuration.get(), &store::Configuration::watch);
        return configuration;
    },
    Needs::Nothing};

} // namespace
} // namespace slop::runtime
