#include "models/discussion_model.h"

namespace slop::ui {

DiscussionModel::DiscussionModel(const Client& client, QObject* parent) : EntryList(parent), client_(client) {
    client.subscribe<DiscussionOpened>(this, [this](const DiscussionOpened&) { reload(); });
    client.subscribe<DiscussionChanged>(this, [this](const DiscussionChanged& changed) {
        info_ = changed.discussion;
        emit infoChanged();
    });
    client.subscribe<EntryUpdated>(this, [this](const EntryUpdated& updated) { put(updated.entry); });
    client.subscribe<EntryGrew>(this,
                                [this](const EntryGrew& growth) { grow(growth.id, growth.text, growth.reasoning); });
}

void DiscussionModel::reload() {
    client_.call(GetDiscussion{}, this, [this](Result<Discussion> loaded) {
        if (!loaded)
            return emit loadFailed(loaded.error());
        info_ = loaded->discussion;
        reset(std::move(loaded->entries), info_.id);
        emit draftLoaded(QString::fromStdString(loaded->draft));
        emit infoChanged();
    });
}

} // namespace slop::ui
