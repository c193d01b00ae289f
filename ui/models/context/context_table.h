#pragma once

#include "protocol/context.h"

#include <QAbstractTableModel>

namespace slop::ui {

/// The context as rows: the folders and globs that were chosen, then the files that they come to, then what is off.
class ContextTable : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { PathColumn, ViewColumn, TokensColumn, ColumnCount };

    struct Row {
        std::string path;
        View view = View::Full;
        View asked = View::Full;
        /// Only a file that the model gets has them.
        std::optional<std::int64_t> tokens;
        /// A folder or a glob.
        bool group = false;
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Keeps the selection where the paths stay the same.
    void setState(const ContextState& state);
    const Row& row(int number) const { return rows_.at(static_cast<std::size_t>(number)); }
    std::int64_t mostTokens() const { return most_tokens_; }
    static QString viewName(View view);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<Row> rows_;
    std::int64_t most_tokens_ = 0;
};

} // namespace slop::ui
