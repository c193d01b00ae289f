// For the source files that call libgit2.
#pragma once

#include "protocol/result.h"

#include <git2.h>
#include <memory>

namespace slop::workspace {

/// Takes some milliseconds the first time, so it belongs on the pool.
inline void startGit() {
    [[maybe_unused]] static const int started = git_libgit2_init();
}

inline void requireOfGit(int status) {
    if (status >= 0)
        return;
    const git_error* error = git_error_last();
    throw Failure(ErrorCode::Failed, std::string("git: ") + (error ? error->message : "unknown error") + ".");
}

/// The object that `make(&object, arguments...)` creates, owned.
template <class Object, class Make, class... Arguments>
std::unique_ptr<Object, void (*)(Object*)> gitObject(void (*free)(Object*), Make make, Arguments... arguments) {
    startGit();
    Object* object = nullptr;
    requireOfGit(make(&object, arguments...));
    return {object, free};
}

} // namespace slop::workspace
