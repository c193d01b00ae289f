#include "models/discussion_model.h"

namespace slop::ui {

DiscussionModel::DiscussionModel(const Client& client, QObject* parent) : QAbstractListModel(parent), client_(client) {
    client.subscribe<DiscussionOpened>(this, [this](const DiscussionOpened&) { reload(); });
    client.subscribe<DiscussionChanged>(this, [this](const DiscussionChanged& changed) {
        info_ = changed.discussion;
        emit infoChanged();
    });
    client.subscribe<EntryUpdated>(this, [this](const EntryUpdated& updated) { put(updated.entry); });
    client.subscribe<EntryGrew>(this, [this](const EntryGrew& growth) { grow(growth); });
}

void DiscussionModel::reload() {
    client_.call(GetDiscussion{}, this, [this](Result<Discussion> loaded) {
        if (!loaded)
            return emit loadFailed(loaded.error());
        beginResetModel();
        info_ = loaded->discussion;
        entries_.assign(std::make_move_iterator(loaded->entries.begin()),
                        std::make_move_iterator(loaded->entries.end()));
        endResetModel();
        emit draftLoaded(QString::fromStdString(loaded->draft));
        emit infoChanged();
    });
}

int DiscussionModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant DiscussionModel::data(const QModelIndex& index, int role) const {
    return index.isValid() && role == Qt::DisplayRole ? QString::fromStdString(entry(index.row()).text) : QVariant();
}

int DiscussionModel::lastRowOf(EntryRole role) const {
    return static_cast<int>(entries_.rend() -
                            std::ranges::find(entries_.rbegin(), entries_.rend(), role, &Entry::role)) -
           1;
}

int DiscussionModel::rowOf(std::int64_t id) const {
    return static_cast<int>(entries_.rend() - std::ranges::find(entries_.rbegin(), entries_.rend(), id, &Entry::id)) -
           1;
}

void DiscussionModel::put(const Entry& entry) {
    if (const int row = rowOf(entry.id); row >= 0) {
        entries_[row] = entry;
        return emit dataChanged(index(row), index(row));
    }
    beginInsertRows({}, rowCount(), rowCount());
    entries_.push_back(entry);
    endInsertRows();
}

void DiscussionModel::grow(const EntryGrew& growth) {
    const int row = rowOf(growth.id);
    if (row < 0)
        return;
    Entry& grown = entries_[row];
    if (growth.reasoning && !grown.reasoning)
        grown.reasoning.emplace();
    (growth.reasoning ? *grown.reasoning : grown.text) += growth.text;
    emit rowGrew(row);
}

} // namespace slop::ui
