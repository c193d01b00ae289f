#pragma once

#include "protocol/bus.h"
#include "protocol/discussions.h"

#include <QAbstractListModel>

namespace slop::ui {

/// The active discussion, kept current by the host's events: a row for each entry.
class DiscussionModel : public QAbstractListModel {
    Q_OBJECT
public:
    DiscussionModel(const Client& client, QObject* parent);

    void reload();

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const Entry& entry(int row) const { return entries_.at(row); }
    /// -1 if there is none.
    int lastRowOf(EntryRole role) const;
    const DiscussionInfo& info() const { return info_; }
    bool isBusy() const { return info_.status != AiStatus::Idle && info_.status != AiStatus::Error; }

signals:
    void infoChanged();
    void draftLoaded(const QString& text);
    /// Text was added at the end of the row's text or reasoning, and nothing else changed.
    void rowGrew(int row);
    void loadFailed(const slop::Error& error);

private:
    int rowOf(std::int64_t id) const;
    void put(const Entry& entry);
    void grow(const EntryGrew& growth);

    Client client_;
    DiscussionInfo info_;
    std::deque<Entry> entries_;
};

} // namespace slop::ui
