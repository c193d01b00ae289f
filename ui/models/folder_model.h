#pragma once

#include "protocol/bus.h"
#include "protocol/files.h"

#include <QAbstractItemModel>
#include <QDir>

namespace slop::ui {

/// The project's files. A folder is listed only when it is unfolded, so the project's size does not matter.
class FolderModel : public QAbstractItemModel {
    Q_OBJECT
public:
    FolderModel(const Client& client, const QString& root, QObject* parent);

    QString pathOf(const QModelIndex& index) const { return nodeOf(index).path; }
    const FolderEntry& entryOf(const QModelIndex& index) const { return nodeOf(index).entry; }
    /// Lists again every folder that has been listed, and changes only the rows that differ.
    void refresh() { refresh(top_); }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return 1; }
    bool hasChildren(const QModelIndex& parent = {}) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QStringList mimeTypes() const override { return {"text/uri-list"}; }
    QMimeData* mimeData(const QModelIndexList& indexes) const override;

signals:
    void listed();
    void failed(const slop::Error& error);

private:
    struct Node {
        FolderEntry entry;
        QString path;
        Node* parent = nullptr;
        std::vector<std::shared_ptr<Node>> children;
        bool asked = false;
    };

    Node& nodeOf(const QModelIndex& index) const;
    QModelIndex indexOf(const Node& node) const;
    void refresh(const std::shared_ptr<Node>& folder);
    void merge(Node& folder, const std::vector<FolderEntry>& entries);

    Client client_;
    QDir root_;
    std::shared_ptr<Node> top_;
};

} // namespace slop::ui
