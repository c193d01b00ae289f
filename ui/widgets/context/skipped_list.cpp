#include "widgets/context/skipped_list.h"

#include "protocol/context.h"
#include "widgets/common/controls.h"
#include "widgets/common/dialogs.h"

#include <QListView>
#include <QStringListModel>
#include <algorithm>

namespace slop::ui {

SkippedList::SkippedList()
    : title_(new PlainLabel),
      reasons_(new QStringListModel(this)),
      list_(new QListView),
      allow_(makeButton(tr("Let through…"), [this] { askToAllow(); })) {
    title_->setFont(theme::strongFont());
    allow_->setObjectName("context_allow_secret");
    list_->setObjectName("context_skipped");
    list_->setAccessibleName(tr("Skipped files"));
    list_->setModel(reasons_);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setLayoutMode(QListView::Batched);
    list_->setResizeMode(QListView::Adjust);
    list_->setWordWrap(true);
    list_->setSpacing(theme::tight);
    QVBoxLayout* layout = makeColumn({list_}, 0, 0);
    layout->insertLayout(0, makeRow({title_, nullptr, allow_}, theme::gap));
    setLayout(layout);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &SkippedList::updateButton);
    hide();
}

void SkippedList::setSkipped(std::vector<Skipped> skipped) {
    // Secrets first: only they leave the user something to decide.
    std::ranges::sort(skipped, [](const Skipped& a, const Skipped& b) {
        return std::tie(b.secret, a.path) < std::tie(a.secret, b.path);
    });
    QStringList reasons;
    for (const Skipped& one : skipped)
        reasons.append(QString::fromStdString(describeSkipped(one)));
    skipped_ = std::move(skipped);
    if (reasons != reasons_->stringList())
        reasons_->setStringList(reasons);
    const bool has_secret = !skipped_.empty() && skipped_.front().secret;
    if (has_secret && !current())
        list_->setCurrentIndex(reasons_->index(0));
    title_->setText(tr("Skipped (%L1)").arg(skipped_.size()));
    allow_->setVisible(has_secret);
    updateButton();
    setVisible(!skipped_.empty());
}

const Skipped* SkippedList::current() const {
    const QModelIndex index = list_->currentIndex();
    return index.isValid() ? &skipped_.at(static_cast<std::size_t>(index.row())) : nullptr;
}

void SkippedList::updateButton() {
    allow_->setEnabled(current() && current()->secret);
}

void SkippedList::askToAllow() {
    const QString path = QString::fromStdString(current()->path);
    const QString explanation =
        tr("%1\n\nFrom now on, this file goes to the model's provider whenever it is in the context "
           "or a tool reads it. To take that back, remove it from allow_secrets in your settings.");
    confirm(this,
            {tr("Let a secret through?"), explanation.arg(QString::fromStdString(describeSkipped(*current()))),
             tr("Let through")},
            [this, path] { emit letThrough(path); });
}

} // namespace slop::ui
