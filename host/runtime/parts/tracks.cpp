#include "runtime/host.h"
#include "tracks/kept_work.h"
#include "tracks/planner.h"

namespace slop::runtime {
namespace {

const PartFactory<tracks::Crew> crew_part{[](Host& host) {
    return std::make_unique<tracks::Crew>(tracks::Parts{
        host.bus(), host.get<store::Store>(), host.get<store::Configuration>(), host.get<workspace::Project>(),
        host.get<context::Pipeline>(), host.get<agent::Engine>(), host.get<gate::Gate>()});
}};

const PartFactory<tracks::Tracks> tracks_part{[](Host& host) {
    auto tracks = std::make_unique<tracks::Tracks>(host.get<tracks::Crew>());
    QObject::connect(&host, &Host::serving, tracks.get(), [tracks = tracks.get()] { tracks->refresh({}); });
    return tracks;
}};

const PartFactory<tracks::Planner> planner_part{
    [](Host& host) { return std::make_unique<tracks::Planner>(host.get<tracks::Crew>(), host.get<tracks::Tracks>()); }};

const PartFactory<tracks::KeptCopies> kept_copies_part{
    [](Host& host) { return std::make_unique<tracks::KeptCopies>(host.get<tracks::Crew>().parts()); }};

} // namespace
} // namespace slop::runtime
