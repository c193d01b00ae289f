#include "models/entry_list.h"

namespace slop::ui {

void EntryList::reset(std::vector<Entry> entries, std::optional<std::int64_t> subject) {
    beginResetModel();
    revised_ = std::exchange(subject_, subject) == subject && subject;
    entries_.assign(std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end()));
    endResetModel();
}

int EntryList::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant EntryList::data(const QModelIndex& index, int role) const {
    return index.isValid() && role == Qt::DisplayRole ? QString::fromStdString(entry(index.row()).text) : QVariant();
}

int EntryList::lastRowOf(EntryRole role) const {
    return static_cast<int>(entries_.rend() -
                            std::ranges::find(entries_.rbegin(), entries_.rend(), role, &Entry::role)) -
           1;
}

int EntryList::rowOf(std::int64_t id) const {
    return static_cast<int>(entries_.rend() - std::ranges::find(entries_.rbegin(), entries_.rend(), id, &Entry::id)) -
           1;
}

void EntryList::put(const Entry& entry) {
    if (const int row = rowOf(entry.id); row >= 0) {
        entries_[row] = entry;
        return emit dataChanged(index(row), index(row));
    }
    beginInsertRows({}, rowCount(), rowCount());
    entries_.push_back(entry);
    endInsertRows();
}

void EntryList::grow(std::int64_t id, const std::string& text, bool reasoning) {
    const int row = rowOf(id);
    if (row < 0)
        return;
    Entry& grown = entries_[row];
    if (reasoning && !grown.reasoning)
        grown.reasoning.emplace();
    (reasoning ? *grown.reasoning : grown.text) += text;
    emit rowGrew(row);
}

} // namespace slop::ui
