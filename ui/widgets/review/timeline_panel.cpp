#include "models/review/review_draft.h"
#include "protocol/settings.h"
#include "widgets/common/dialogs.h"
#include "widgets/panel.h"
#include "widgets/review/change_view.h"
#include "widgets/review/panel_parts.h"

#include <QApplication>
#include <QMenu>
#include <QSplitter>
#include <QStackedLayout>

namespace slop::ui {
namespace {

constexpr int max_listed_changes = 2000;

/// Every change that landed, newest first, with undo, redo, commit and the audit log.
class TimelinePanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(TimelinePanel)
public:
    explicit TimelinePanel(const Client& client)
        : client_(client),
          model_(new ListTable<Change>(columns(), this)),
          table_(makeTable("change_list", tr("Changes"), model_, SummaryColumn)),
          detail_(new ChangeView(client)),
          banner_(new Banner),
          storage_(new ElidedLabel({}, theme::Colour::Muted)),
          pages_(new QStackedLayout) {
        banner_->setObjectName("changes_banner");
        storage_->setObjectName("storage_use");
        table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
        table_->setContextMenuPolicy(Qt::ActionsContextMenu);
        connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] { showCurrent(); });
        auto* splitter = new QSplitter(Qt::Vertical);
        splitter->addWidget(table_);
        splitter->addWidget(detail_);
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(theme::gap);
        splitter->setSizes({250, 750});
        pages_->addWidget(new EmptyState("clock-history", tr("No changes yet"),
                                         tr("Whatever changes a file once you approve it is listed here with its diff, "
                                            "and can be undone.")));
        pages_->addWidget(splitter);
        QVBoxLayout* column = makeColumn({banner_}, theme::gap);
        column->insertLayout(0, makeTools());
        column->addLayout(pages_, 1);
        column->addLayout(makeFooter());
        setLayout(column);
        setFocusProxy(table_);
        (new Reloader(this, [this] { reload(); }))->follow<ChangesUpdated, SettingsChanged>(client_);
    }

protected:
    void resizeEvent(QResizeEvent*) override {
        constexpr int room_for_details = 640;
        for (const int column : {FilesColumn, OriginColumn})
            table_->setColumnHidden(column, width() < room_for_details);
    }

private:
    enum { TimeColumn, SummaryColumn, FilesColumn, StateColumn, OriginColumn };

    static std::vector<ListTable<Change>::Column> columns() {
        const auto state = [](const Change& change) {
            return change.state == ChangeState::Undone    ? tr("undone")
                   : change.state == ChangeState::Expired ? tr("expired")
                   : change.commit                        ? tr("committed")
                                                          : tr("applied");
        };
        const auto icon = [](const Change& change) {
            return theme::icon(change.state == ChangeState::Undone ? "arrow-counterclockwise"
                               : change.script                     ? "terminal"
                                                                   : "file-earmark-diff");
        };
        return {
            {tr("Time"), [](const Change& change) { return timeText(change.consent.time_ms); }},
            {tr("Change"), changeSummary, Qt::AlignLeft, icon},
            {tr("Files"), [](const Change& change) { return QString::number(change.paths.size()); }, Qt::AlignRight},
            {tr("State"), state},
            {tr("From"), [](const Change& change) { return originText(change.origin).left(36); }}};
    }

    QLayout* makeTools() {
        undo_ =
            makeReverter<UndoChange>("undo", "arrow-counterclockwise", QKeySequence::Undo,
                                     {tr("Undo"), tr("Undo the whole turn"), tr("Undo this and all later changes")});
        redo_ =
            makeReverter<RedoChange>("redo", "arrow-clockwise", QKeySequence::Redo,
                                     {tr("Redo"), tr("Redo the whole turn"), tr("Redo this and all earlier changes")});
        commit_ = makeButton(tr("Commit…"), [this] { askToCommit(); });
        commit_->setObjectName("commit_changes");
        commit_->setToolTip(tr("Commit the selected changes to git, and nothing else"));
        return makeRow({undo_, redo_, nullptr, commit_}, 0, theme::tight);
    }

    QLayout* makeFooter() {
        QToolButton* audit = makeIconButton("download", tr("Export the audit log…"), [this] { exportAudit(); });
        audit->setObjectName("export_audit");
        storage_->setFont(theme::smallFont());
        return makeRow({storage_, nullptr, audit});
    }

    /// `captions` are in the order of Reach.
    template <class Command>
    QToolButton* makeReverter(const QString& name, const QString& icon, QKeySequence::StandardKey key,
                              const QStringList& captions) {
        auto* menu = new QMenu(this);
        for (const Reach reach : {Reach::Change, Reach::Turn, Reach::Point}) {
            QAction* action = menu->addAction(captions[int(reach)], this, [this, reach] { revert<Command>(reach); });
            action->setObjectName(name + '_' + QString::fromUtf8(nameOf(reach)));
            table_->addAction(action);
        }
        QAction* one = menu->actions().first();
        one->setShortcut(key);
        one->setShortcutContext(Qt::WidgetShortcut);
        QToolButton* button = makeIconButton(icon, captions.first(), [one] { one->trigger(); });
        button->setObjectName(name);
        button->setText(captions.first());
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setPopupMode(QToolButton::MenuButtonPopup);
        button->setAutoRaise(false);
        button->setMenu(menu);
        return button;
    }

    void reload() {
        client_.call(ListChanges{max_listed_changes}, this, [this](Result<ListChanges::Reply> reply) {
            if (!reply)
                return banner_->showError(reply.error());
            std::ranges::reverse(reply->changes);
            pages_->setCurrentIndex(reply->changes.empty() ? 0 : 1);
            // The newest change stays the current one, unless the user is working here.
            if (table_->currentIndex().row() == 0 && !isAncestorOf(QApplication::focusWidget()))
                table_->setCurrentIndex({});
            replaceRows(*table_, *model_, std::move(reply->changes), &Change::id);
            enableTools();
        });
        client_.call(GetStorage{}, this, [this](const Result<StorageUse>& use) {
            if (!use)
                return;
            storage_->setText(
                tr("Undo history: %1 of %2").arg(bytesText(use->used_bytes), bytesText(use->limit_bytes)));
            storage_->setToolTip(
                plainToolTip(tr("In %1. Past the limit, which is in Settings, the oldest changes expire.")
                                 .arg(QString::fromStdString(use->folder))));
        });
    }

    const Change* current() const { return model_->at(table_->currentIndex()); }

    void enableTools() {
        const auto enable = [this](QToolButton* button, ChangeState state) {
            button->setEnabled(current() && current()->state == state);
            for (QAction* action : button->menu()->actions())
                action->setEnabled(button->isEnabled());
        };
        enable(undo_, ChangeState::Applied);
        enable(redo_, ChangeState::Undone);
        commit_->setEnabled(undo_->isEnabled() && !current()->commit);
    }

    void showCurrent() {
        enableTools();
        if (!current())
            return;
        client_.call(GetChange{current()->id}, this, [this](Result<ChangeDetail> detail) {
            if (!detail)
                banner_->showError(detail.error());
            else if (current() && current()->id == detail->change.id)
                detail_->showChange(*std::move(detail));
        });
    }

    template <class Command>
    void revert(Reach reach) {
        client_.call(Command{current()->id, reach}, this, [this](const Result<Reverted>& done) {
            if (!banner_->check(done))
                return;
            QString text = (std::is_same_v<Command, UndoChange> ? tr("Undid %1 in %2.") : tr("Redid %1 in %2."))
                               .arg(countText(std::ssize(done->changes), tr("%1 change"), tr("%1 changes")),
                                    countText(std::ssize(done->paths), tr("%1 file"), tr("%1 files")));
            for (const std::string& path : done->merged)
                text += ' ' + tr("Later edits to %1 are kept.").arg(visibleText(path));
            banner_->showMessage(Banner::Kind::Success, text);
        });
    }

    void askToCommit() {
        CommitChanges command;
        for (const QModelIndex& index : table_->selectionModel()->selectedRows())
            command.changes.push_back(model_->at(index)->id);
        std::ranges::sort(command.changes);
        const Question question{tr("Commit"),
                                countText(std::ssize(command.changes), tr("A message for the %1 selected change:"),
                                          tr("A message for the %1 selected changes:")),
                                tr("Commit")};
        askForText(
            this, question, TextShape::Line, {}, [this, command](const QString& message, const Done<>& done) mutable {
                command.message = message.toStdString();
                client_.call(command, this, [this, done](const Result<CommitChanges::Reply>& reply) {
                    if (!reply)
                        return done(reply.error());
                    done({});
                    banner_->showMessage(Banner::Kind::Success,
                                         tr("Committed as %1.").arg(QString::fromStdString(reply->commit).left(8)));
                });
            });
    }

    void exportAudit() {
        client_.call(ExportAudit{}, this, [this](const Result<ExportAudit::Reply>& audit) {
            if (!banner_->check(audit))
                return;
            std::string lines;
            for (const AuditRecord& record : audit->records)
                lines += dumpJson(toJson(record)) + '\n';
            saveFileAs(this, "audit.jsonl", std::move(lines), [this](const Result<>& saved) {
                if (banner_->check(saved))
                    banner_->showMessage(Banner::Kind::Success, tr("The audit log is saved."));
            });
        });
    }

    Client client_;
    ListTable<Change>* model_;
    QTreeView* table_;
    ChangeView* detail_;
    Banner* banner_;
    ElidedLabel* storage_;
    QStackedLayout* pages_;
    QToolButton* undo_ = nullptr;
    QToolButton* redo_ = nullptr;
    QPushButton* commit_ = nullptr;
};

const Contribution timeline_panel(Panel{"changes", QT_TRANSLATE_NOOP("Panel", "Changes"), PanelArea::Centre,
                                        [](Shell& shell) -> QWidget* { return new TimelinePanel(shell.client()); }});

} // namespace
} // namespace slop::ui
