#include "widgets/settings/entries_page.h"

#include "protocol/models.h"

namespace slop::ui {

EntriesPage::EntriesPage(const Client& client, EntryKind kind)
    : client_(client),
      kind_(std::move(kind)),
      list_(new QListWidget),
      stack_(new QStackedWidget),
      remove_(makeButton(tr("Remove"), [this] { remove(); })),
      banner_(new Banner) {
    const QString table = QString::fromStdString(kind_.table);
    list_->setObjectName(table + "_list");
    list_->setAccessibleName(tr("Entries"));
    list_->setFixedWidth(190);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(list_, &QListWidget::currentRowChanged, this, &EntriesPage::showForm);
    QPushButton* add_button = makeButton(tr("Add…"), [this] { add(); });
    add_button->setObjectName(table + "_add");
    remove_->setObjectName(table + "_remove");
    auto* empty = new EmptyState("plus-circle", tr("None yet"), {});
    empty->addButton(kind_.naming.title + u'…', [this] { add(); });
    stack_->addWidget(empty);

    QVBoxLayout* left = makeColumn({list_});
    left->addLayout(makeRow({add_button, remove_}, 0, theme::tight));
    QHBoxLayout* row = makeRow({}, 0, theme::margin);
    row->addLayout(left);
    row->addLayout(makeColumn({banner_, stack_}), 1);
    setLayout(row);
    add_button->setVisible(kind_.make_new != nullptr);
    remove_->setVisible(kind_.make_new != nullptr);
    (new Reloader(this, [this] { reload(); }))->follow<SettingsChanged, ProvidersChanged>(client_);
}

const SettingsEntry* EntriesPage::current() const {
    return list_->currentRow() < 0 ? nullptr : &entries_[list_->currentRow()];
}

void EntriesPage::reload() {
    kind_.list(this, [this](Result<std::vector<SettingsEntry>> entries) {
        if (!banner_->check(entries))
            return;
        std::erase_if(drafts_, [&](const std::string& name) {
            return std::ranges::count(*entries, name, &SettingsEntry::name) > 0;
        });
        for (const std::string& name : drafts_)
            entries->push_back(draftEntry(name));
        showEntries(*std::move(entries), current() ? current()->name : "");
    });
}

SettingsEntry EntriesPage::draftEntry(const std::string& name) const {
    return {name, tr("%1 (new)").arg(QString::fromStdString(name)), true,
            [this, name] { return kind_.make_new(name); }};
}

void EntriesPage::showEntries(std::vector<SettingsEntry> entries, const std::string& current) {
    const auto kept = std::ranges::find(entries, current, &SettingsEntry::name);
    const int row = kept == entries.end() ? 0 : int(kept - entries.begin());
    {
        const QSignalBlocker between_lists(list_);
        list_->clear();
        for (const SettingsEntry& entry : entries)
            list_->addItem(entry.label);
        list_->setCurrentRow(row);
    }
    entries_ = std::move(entries);
    showForm();
}

void EntriesPage::showForm() {
    const SettingsEntry* entry = current();
    remove_->setEnabled(entry && entry->in_file);
    if (!entry)
        return stack_->setCurrentIndex(0);
    QWidget*& form = forms_[{entry->name, entry->edition}];
    if (!form)
        stack_->addWidget(form = entry->make_form());
    stack_->setCurrentWidget(form);
}

void EntriesPage::add() {
    askForText(this, kind_.naming, TextShape::Line, {}, [this](const QString& text, const Done<>& done) {
        const std::string name = text.trimmed().toStdString();
        if (name.empty())
            return done(Error{ErrorCode::Invalid, tr("Give a name.").toStdString()});
        std::vector<SettingsEntry> entries = entries_;
        if (std::ranges::count(entries, name, &SettingsEntry::name) == 0)
            entries.push_back(draftEntry(drafts_.emplace_back(name)));
        showEntries(std::move(entries), name);
        done({});
    });
}

void EntriesPage::remove() {
    const std::string name = current()->name;
    const Question question{tr("Remove"), tr("Remove “%1” from your settings?").arg(QString::fromStdString(name)),
                            tr("Remove")};
    confirm(this, question, [this, name] {
        std::erase(drafts_, name);
        client_.call(ChangeSettings{SettingsFile::User, {{{kind_.table, name}}}}, this,
                     [this](const Result<>& removed) {
                         if (banner_->check(removed))
                             reload();
                     });
    });
}

} // namespace slop::ui
