#include "platform/confinement.h"

#include "platform/process_launch.h"
#include "protocol/result.h"

namespace slop::platform {

const char* confinerName(Confiner confiner) {
    return confiner == Confiner::Bubblewrap ? "bubblewrap" : confiner == Confiner::Landlock ? "landlock" : "unconfined";
}

#ifndef __linux__

const ConfinementSupport& confinementSupport() {
    static const ConfinementSupport none;
    return none;
}

bool overlayCovers(const fs::path&, const fs::path&) {
    return false;
}

std::vector<std::string> confineLaunch(Launch&, const Confinement&, const fs::path&) {
    throw Failure(ErrorCode::Unavailable, "This system offers no way to confine a program.");
}

#endif

} // namespace slop::platform
