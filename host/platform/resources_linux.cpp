#include "platform/resources.h"

#include <ctime>
#include <fstream>
#include <string>

namespace slop::platform {

ResourceUse resourceUse() {
    ResourceUse use{.cpu_s = static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        const auto number = [&] { return std::stoll(line.substr(line.find(':') + 1)); };
        if (line.starts_with("Threads:"))
            use.threads = number();
        else if (line.starts_with("VmRSS:"))
            use.rss_bytes = number() * 1024;
    }
    return use;
}

} // namespace slop::platform
