#include "models/folder_model.h"

#include <QMimeData>
#include <QUrl>
#include <set>

namespace slop::ui {

FolderModel::FolderModel(const Client& client, const QString& root, QObject* parent)
    : QAbstractItemModel(parent), client_(client), root_(root), top_(std::make_shared<Node>(Node{{.folder = true}})) {}

FolderModel::Node& FolderModel::nodeOf(const QModelIndex& index) const {
    return index.isValid() ? *static_cast<Node*>(index.internalPointer()) : *top_;
}

QModelIndex FolderModel::indexOf(const Node& node) const {
    if (!node.parent)
        return {};
    const auto& siblings = node.parent->children;
    const auto found = std::ranges::find_if(siblings, [&](const auto& sibling) { return sibling.get() == &node; });
    return createIndex(static_cast<int>(found - siblings.begin()), 0, &node);
}

QModelIndex FolderModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeOf(parent).children[row].get()) : QModelIndex();
}

QModelIndex FolderModel::parent(const QModelIndex& child) const {
    return child.isValid() ? indexOf(*nodeOf(child).parent) : QModelIndex();
}

int FolderModel::rowCount(const QModelIndex& parent) const {
    return static_cast<int>(nodeOf(parent).children.size());
}

bool FolderModel::hasChildren(const QModelIndex& parent) const {
    return nodeOf(parent).entry.folder;
}

bool FolderModel::canFetchMore(const QModelIndex& parent) const {
    return hasChildren(parent) && !nodeOf(parent).asked;
}

void FolderModel::fetchMore(const QModelIndex& parent) {
    if (!canFetchMore(parent))
        return;
    nodeOf(parent).asked = true;
    refresh(parent.isValid() ? nodeOf(parent).parent->children[parent.row()] : top_);
}

QVariant FolderModel::data(const QModelIndex& index, int role) const {
    return index.isValid() && role == Qt::DisplayRole ? QString::fromStdString(entryOf(index).name) : QVariant();
}

Qt::ItemFlags FolderModel::flags(const QModelIndex& index) const {
    return index.isValid() ? QAbstractItemModel::flags(index) | Qt::ItemIsDragEnabled : Qt::NoItemFlags;
}

QMimeData* FolderModel::mimeData(const QModelIndexList& indexes) const {
    QList<QUrl> urls;
    for (const QModelIndex& index : indexes)
        urls += QUrl::fromLocalFile(root_.filePath(pathOf(index)));
    auto* dragged = new QMimeData;
    dragged->setUrls(urls);
    return dragged;
}

void FolderModel::refresh(const std::shared_ptr<Node>& folder) {
    if (!folder->asked)
        return;
    client_.call(ListFolder{folder->path.toStdString()}, this,
                 [this, weak = std::weak_ptr(folder)](const Result<ListFolder::Reply>& listed) {
                     const std::shared_ptr<Node> alive = weak.lock();
                     if (!alive)
                         return;
                     if (!listed)
                         return emit failed(listed.error());
                     merge(*alive, listed->entries);
                     emit this->listed();
                     for (const std::shared_ptr<Node>& child : alive->children)
                         refresh(child);
                 });
}

/// Both lists are in the host's order, so what stays needs no moving.
void FolderModel::merge(Node& folder, const std::vector<FolderEntry>& entries) {
    const QModelIndex parent = indexOf(folder);
    auto& children = folder.children;
    std::set<std::pair<std::string_view, bool>> present;
    for (const FolderEntry& entry : entries)
        present.emplace(entry.name, entry.folder);
    for (int row = rowCount(parent) - 1; row >= 0; --row) {
        if (present.contains({children[row]->entry.name, children[row]->entry.folder}))
            continue;
        beginRemoveRows(parent, row, row);
        children.erase(children.begin() + row);
        endRemoveRows();
    }
    for (int row = 0; row < std::ssize(entries); ++row) {
        std::vector<std::shared_ptr<Node>> added;
        for (auto entry = entries.begin() + row;
             entry != entries.end() && (row >= std::ssize(children) || entry->name != children[row]->entry.name);
             ++entry)
            added.push_back(std::make_shared<Node>(
                Node{*entry, (folder.parent ? folder.path + '/' : "") + QString::fromStdString(entry->name), &folder}));
        if (!added.empty()) {
            beginInsertRows(parent, row, row + static_cast<int>(added.size()) - 1);
            children.insert(children.begin() + row, added.begin(), added.end());
            endInsertRows();
            row += static_cast<int>(added.size());
        }
        if (row < std::ssize(entries))
            children[row]->entry = entries[row];
    }
}

} // namespace slop::ui
