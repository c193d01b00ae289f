#pragma once

#include "models/entry_list.h"
#include "protocol/bus.h"
#include "protocol/discussions.h"

namespace slop::ui {

/// The active discussion, kept current by the host's events.
class DiscussionModel : public EntryList {
    Q_OBJECT
public:
    DiscussionModel(const Client& client, QObject* parent);

    void reload();

    const DiscussionInfo& info() const { return info_; }
    bool isBusy() const { return info_.status != AiStatus::Idle && info_.status != AiStatus::Error; }

signals:
    void infoChanged();
    void draftLoaded(const QString& text);
    void loadFailed(const slop::Error& error);

private:
    Client client_;
    DiscussionInfo info_;
};

} // namespace slop::ui
