#pragma once

#include <QLockFile>

namespace slop::platform {

/// Takes a lock that is held for as long as its owner lives, however old it is.
inline bool takeLock(QLockFile& lock) {
    lock.setStaleLockTime(0);
    // An owner that died before it wrote its name leaves a file that Qt never calls stale. Removal fails while the
    // owner lives, since the system's own lock is on the file.
    return lock.tryLock() || (lock.removeStaleLockFile() && lock.tryLock());
}

} // namespace slop::platform
