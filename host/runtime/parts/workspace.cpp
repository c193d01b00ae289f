#include "runtime/host.h"
#include "workspace/project.h"

namespace slop::runtime {
namespace {

const PartFactory<workspace::Project> project_part{
    [](Host& host) { return std::make_unique<workspace::Project>(host.project(), host.get<store::Configuration>()); }};

} // namespace
} // namespace slop::runtime
