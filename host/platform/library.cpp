#include "platform/library.h"

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/shared_library.hpp>
#include <list>
#include <mutex>

namespace slop::platform {

Result<AnyFunction> loadFunction(const std::filesystem::path& library, const std::string& name) {
    return attempt([&]() -> AnyFunction {
        static std::mutex mutex;
        // Never destroyed: threads and destructors may run a library's code until the process ends.
        static auto& loaded = *new std::list<boost::dll::shared_library>();

        boost::dll::shared_library opened(std::filesystem::absolute(library), boost::dll::load_mode::rtld_now);
        const std::scoped_lock lock(mutex);
        const auto& kept = loaded.emplace_back(std::move(opened));
        if (!kept.has(name))
            throw Failure(ErrorCode::Invalid, library.filename().string() + " does not export " + name + ".");
        return &kept.get<void()>(name);
    });
}

const char* moduleSuffix() {
    return SLOP_MODULE_SUFFIX;
}

} // namespace slop::platform
