#pragma once

#include "protocol/approvals.h"
#include "protocol/bus.h"

namespace slop::ui {

/// The ids of the pending requests, oldest first.
class Inbox : public QObject {
    Q_OBJECT
public:
    Inbox(const Client& client, QObject* parent);
    const QStringList& ids() const { return ids_; }

signals:
    void arrived(const QString& id);
    void left(const QString& id, slop::Resolution resolution);

private:
    void add(const std::string& id);

    QStringList ids_;
};

} // namespace slop::ui
