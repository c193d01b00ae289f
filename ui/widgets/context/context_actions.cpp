#include "widgets/context/context_actions.h"

#include "models/context/context_table.h"
#include "protocol/projects.h"
#include "widgets/common/dialogs.h"

#include <QFileDialog>
#include <QMenu>
#include <QRegularExpression>
#include <algorithm>

namespace slop::ui {
namespace {

/// From such as "10-40, 75"; empty if the text is anything else.
std::vector<Slice> parseLineRanges(const QString& text) {
    static const QRegularExpression range(R"(^\s*(\d{1,9})\s*(?:[-–:]\s*(\d{1,9}))?\s*$)");
    std::vector<Slice> slices;
    for (const QString& part : text.split(',', Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = range.match(part);
        if (!match.hasMatch())
            return {};
        slices.push_back({match.captured(1).toInt(), match.captured(match.lastCapturedIndex()).toInt()});
    }
    return slices;
}

/// From such as "30000", "30,000" or "30k".
std::optional<std::int64_t> parseTokenCount(const QString& text) {
    static const QRegularExpression amount(R"(^(\d{1,3}(?:[, ]\d{3}){1,3}|\d{1,9})\s*([kK]?)$)");
    const QRegularExpressionMatch match = amount.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    return match.captured(1).remove(',').remove(' ').toLongLong() * (match.captured(2).isEmpty() ? 1 : 1000);
}

ContextItem chosenItem(const ContextState& state, const std::string& path) {
    const auto found = std::ranges::find(state.items, path, &ContextItem::path);
    return found == state.items.end() ? ContextItem{path} : *found;
}

} // namespace

ContextActions::ContextActions(const Client& client, const ContextState& state, Banner& banner, QWidget* panel)
    : QObject(panel), client_(client), state_(state), banner_(banner), panel_(panel) {}

void ContextActions::fillAddMenu(QMenu& menu) {
    menu.addAction(tr("Files…"), this, [this] { chooseFiles(false); });
    menu.addAction(tr("Folder…"), this, [this] { chooseFiles(true); });
    menu.addAction(tr("Path or glob…"), this, [this] { askForPath(); });
    menu.addAction(tr("The whole project, as outlines"), this, [this] { run(InjectContext{".", View::Outline}); });
    menu.addSeparator();
    menu.addAction(tr("Remove everything"), this, [this] { run(ClearContext{}); })->setEnabled(!state_.items.empty());
}

void ContextActions::fillPresetMenu(QMenu& menu) {
    const auto caption = [](const std::string& name) { return plainCaption(QString::fromStdString(name)); };
    for (const std::string& name : state_.presets)
        menu.addAction(caption(name), this, [this, name] { run(LoadPreset{name}); });
    menu.addSeparator();
    menu.addAction(tr("Save as a preset…"), this, [this] { askForPresetName(); })->setEnabled(!state_.items.empty());
    if (state_.presets.empty())
        return;
    QMenu* deletions = menu.addMenu(tr("Delete"));
    for (const std::string& name : state_.presets)
        deletions->addAction(caption(name), this, [this, name] { run(DeletePreset{name}); });
}

void ContextActions::fillViewMenu(QMenu& menu, const std::vector<std::string>& paths, View current, bool single_file) {
    for (const View view :
         {View::Full, View::Skeleton, View::Outline, View::Symbols, View::Slices, View::Listed, View::Off}) {
        const bool asks = view == View::Symbols || view == View::Slices;
        QAction* action =
            menu.addAction(ContextTable::viewName(view) + (asks ? "…" : ""), this, [this, paths, view, asks] {
                if (asks)
                    return view == View::Symbols ? askForSymbols(paths.front()) : askForLines(paths.front());
                for (const std::string& path : paths)
                    run(InjectContext{path, view});
            });
        action->setEnabled(!asks || single_file);
        action->setCheckable(true);
        action->setChecked(view == current);
    }
}

void ContextActions::chooseFiles(bool folder) {
    client_.call(ListProjects{}, this, [this, folder](const Result<Projects>& projects) {
        auto* chooser = new QFileDialog(panel_, tr("Add to the context"),
                                        projects ? QString::fromStdString(projects->current.value_or("")) : QString());
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        chooser->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
        connect(chooser, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
            for (const QString& path : paths)
                addAbsolute(path);
        });
        chooser->open();
    });
}

void ContextActions::askForPath() {
    const Question question{tr("Add to the context"), tr("A file, folder or glob, such as src/**/*.py."), tr("Add")};
    askForText(panel_, question, TextShape::Line, {}, [this](const QString& text, const Done<>& done) {
        const std::string path = text.trimmed().toStdString();
        if (QFileInfo(text.trimmed()).isAbsolute() && !text.contains('*'))
            client_.call(AddOutsideContext{path}, this, done);
        else
            client_.call(InjectContext{path}, this, done);
    });
}

void ContextActions::askForPresetName() {
    const Question question{tr("Save as a preset"), tr("Its name in manual_slop.toml."), tr("Save")};
    askForText(panel_, question, TextShape::Line, {}, [this](const QString& name, const Done<>& done) {
        client_.call(SavePreset{name.trimmed().toStdString()}, this, done);
    });
}

void ContextActions::askForBudget() {
    const Question question{
        tr("Token budget"),
        tr("Over this many tokens, the least relevant files step down. Leave it empty for no limit."), tr("Set")};
    const QString now = state_.budget ? QString::number(*state_.budget) : QString();
    askForText(panel_, question, TextShape::Line, now, [this](const QString& text, const Done<>& done) {
        const std::optional<std::int64_t> tokens = parseTokenCount(text.trimmed());
        if (!tokens && !text.trimmed().isEmpty())
            return done(Error{ErrorCode::Invalid, tr("Give a number of tokens, such as 30000 or 30k.").toStdString()});
        client_.call(SetContextBudget{tokens}, this, done);
    });
}

void ContextActions::askForSymbols(const std::string& path) {
    QStringList chosen;
    for (const std::string& symbol : chosenItem(state_, path).symbols)
        chosen.append(QString::fromStdString(symbol));
    const Question question{tr("Show symbols"), tr("Their names, such as Cart.total, checkout."), tr("Show")};
    askForText(panel_, question, TextShape::Line, chosen.join(", "),
               [this, path](const QString& text, const Done<>& done) {
                   InjectContext command{path, View::Symbols};
                   for (const QString& name : text.split(','))
                       if (!name.trimmed().isEmpty())
                           command.symbols.push_back(name.trimmed().toStdString());
                   client_.call(command, this, done);
               });
}

void ContextActions::askForLines(const std::string& path) {
    const Question question{tr("Show lines"), tr("Their ranges, such as 10-40, 75-90. They follow later edits."),
                            tr("Show")};
    askForText(panel_, question, TextShape::Line, {}, [this, path](const QString& text, const Done<>& done) {
        const std::vector<Slice> slices = parseLineRanges(text);
        if (slices.empty())
            return done(Error{ErrorCode::Invalid, tr("Give ranges of lines, such as 10-40, 75-90.").toStdString()});
        client_.call(InjectContext{.path = path, .view = View::Slices, .slices = slices}, this, done);
    });
}

} // namespace slop::ui
