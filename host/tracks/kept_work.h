#pragma once

#include "tracks/parts.h"

namespace slop::tracks {

/// Handles the commands for work that was left in private copies.
class KeptCopies : public QObject {
public:
    explicit KeptCopies(const Parts& parts);

private:
    void review(const std::string& id, const Done<>& done);

    Parts parts_;
    /// A copy is locked while it is examined, so two looks at once would each miss some.
    QThreadPool thread_;
};

} // namespace slop::tracks
