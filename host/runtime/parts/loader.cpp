#include "loader/plugins.h"
#include "runtime/host.h"

namespace slop::runtime {
namespace {

const PartFactory<loader::Plugins> plugins_part{
    [](Host& host) { return std::make_unique<loader::Plugins>(host.bus(), host.get<store::Configuration>()); },
    Needs::Nothing};

} // namespace
} // namespace slop::runtime
