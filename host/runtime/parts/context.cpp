#include "context/browser.h"
#include "context/selection.h"
#include "runtime/host.h"
#include "syntax/index.h"

namespace slop::runtime {
namespace {

const PartFactory<context::Pipeline> pipeline_part{
    [](Host& host) { return std::make_unique<context::Pipeline>(host.get<syntax::Index>()); }};

const PartFactory<context::Calibration> calibration_part{[](Host&) { return std::make_unique<context::Calibration>(); },
                                                         Needs::Nothing};

const PartFactory<context::Selection> selection_part{[](Host& host) {
    return std::make_unique<context::Selection>(host.bus(), host.get<store::Configuration>(),
                                                host.get<workspace::Project>(), host.get<context::Pipeline>(),
                                                host.get<context::Calibration>());
}};

const PartFactory<context::Browser> browser_part{[](Host& host) {
    return std::make_unique<context::Browser>(host.bus(), host.get<workspace::Project>(), host.get<syntax::Index>());
}};

} // namespace
} // namespace slop::runtime
