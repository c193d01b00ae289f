#pragma once

#include "protocol/bus.h"
#include "protocol/context.h"
#include "widgets/common/notices.h"

class QMenu;

namespace slop::ui {

/// The context panel's menus and the questions that they ask. Errors go to the banner.
class ContextActions : public QObject {
    Q_OBJECT
public:
    ContextActions(const Client& client, const ContextState& state, Banner& banner, QWidget* panel);

    void fillAddMenu(QMenu& menu);
    void fillPresetMenu(QMenu& menu);
    /// Symbols and lines are offered for a single file.
    void fillViewMenu(QMenu& menu, const std::vector<std::string>& paths, View current, bool single_file);

    void chooseFiles(bool folder);
    void addAbsolute(const QString& path) { run(AddOutsideContext{path.toStdString()}); }
    void askForBudget();

    template <class Command>
    void run(const Command& command) {
        banner_.hide();
        client_.call(command, this, [this](const Result<>& result) {
            if (!result)
                banner_.showError(result.error());
        });
    }

private:
    void askForPath();
    void askForPresetName();
    void askForSymbols(const std::string& path);
    void askForLines(const std::string& path);

    Client client_;
    const ContextState& state_;
    Banner& banner_;
    QWidget* panel_;
};

} // namespace slop::ui
