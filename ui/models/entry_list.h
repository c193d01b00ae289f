#pragma once

#include "protocol/entries.h"

#include <QAbstractListModel>
#include <deque>

namespace slop::ui {

/// A discussion's entries, or a worker's trace: what a transcript shows.
class EntryList : public QAbstractListModel {
    Q_OBJECT
public:
    explicit EntryList(QObject* parent) : QAbstractListModel(parent) {}

    /// A transcript keeps its place if `subject` is given and is what it was.
    void reset(std::vector<Entry> entries, std::optional<std::int64_t> subject = {});
    /// Replaces the entry with this id, or else appends it.
    void put(const Entry& entry);
    void grow(std::int64_t id, const std::string& text, bool reasoning);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const Entry& entry(int row) const { return entries_.at(row); }
    /// -1 if there is none.
    int lastRowOf(EntryRole role) const;
    /// Whether the latest reset brought another version of the same subject.
    bool wasRevised() const { return revised_; }

signals:
    /// Text was added at the end of the row's text or reasoning, and nothing else changed.
    void rowGrew(int row);

private:
    int rowOf(std::int64_t id) const;

    std::deque<Entry> entries_;
    std::optional<std::int64_t> subject_;
    bool revised_ = false;
};

} // namespace slop::ui
