#pragma once

#include "gate/gate.h"
#include "protocol/approvals.h"
#include "support/model_server.h"
#include "support/scratch.h"
#include "support/test.h"
#include "ui_support/window.h"
#include "widgets/review/diff_view.h"

#include <QApplication>
#include <QLabel>

namespace slop::test {

/// The real window on a scratch project, with a scripted model and the real gate.
class Bench : public QObject {
public:
    /// `settings` goes at the top of config.toml.
    explicit Bench(const Tree& files = {}, std::vector<ModelAnswer> answers = {}, const std::string& settings = {});

    /// Puts a request in the inbox, as a worker would.
    std::string propose(decltype(gate::Proposal::action) action, const std::string& tool = "edit_file");
    std::string proposeScript(const std::string& script);
    std::vector<Approval> pending() { return call(window->bus(), ListApprovals{}).approvals; }

    /// Waits for a visible widget with this name.
    template <class Widget = QWidget>
    Widget* find(const QString& name) {
        Widget* found = nullptr;
        waitUntil([&] { return (found = dynamic_cast<Widget*>(visible(name))) != nullptr; }, 15);
        return found;
    }
    QWidget* visible(const QString& name);
    std::string label(const QString& name) { return find<QLabel>(name)->text().toStdString(); }
    /// The lines that the diff view on top holds.
    std::string shownText();

    /// Waits until the approval dialog takes a decision.
    void awaitReview();
    /// Waits until the button is enabled.
    void click(const QString& name);
    /// Keys go where the keyboard's would.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);
    void awaitOutcomes(std::size_t count) {
        waitUntil([&] { return outcomes.size() >= count; });
    }

    Scratch scratch;
    ModelServer model;
    std::optional<TestWindow> window;
    /// Of the proposals, as they end.
    std::vector<gate::Outcome> outcomes;
};

/// "line 1" to "line COUNT", with "changed" for "line" at these numbers.
std::string numberedLines(int count, const std::set<int>& changed = {}, const std::string& ending = "\n");

} // namespace slop::test
