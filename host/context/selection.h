#pragma once

#include "context/pipeline.h"

#include <QObject>

namespace slop::context {

/// The context that the user chose for the active discussion. Handles the /api/context commands.
class Selection : public QObject {
    Q_OBJECT
public:
    /// What the next request is built from.
    Request request() const;
    /// The choice as a discussion stores it.
    Json save() const;
    /// Restores what save() gave; null stands for a new discussion's, from the project's settings.
    void restore(const Json& saved);

signals:
    /// The user changed the choice. restore() does not emit it.
    void changed();
};

} // namespace slop::context
