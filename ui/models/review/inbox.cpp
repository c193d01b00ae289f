#include "models/review/inbox.h"

namespace slop::ui {

Inbox::Inbox(const Client& client, QObject* parent) : QObject(parent) {
    client.subscribe<ApprovalRequested>(this, [this](const ApprovalRequested& event) { add(event.id); });
    client.subscribe<ApprovalResolved>(this, [this](const ApprovalResolved& event) {
        if (const QString id = QString::fromStdString(event.id); ids_.removeOne(id))
            emit left(id, event.resolution);
    });
    client.call(ListApprovals{}, this, [this](const Result<ListApprovals::Reply>& reply) {
        if (reply)
            for (const Approval& approval : reply->approvals)
                add(approval.id);
    });
}

void Inbox::add(const std::string& id) {
    if (ids_.contains(QString::fromStdString(id)))
        return;
    ids_ << QString::fromStdString(id);
    emit arrived(QString::fromStdString(id));
}

} // namespace slop::ui
