#pragma once

#include "protocol/approvals.h"
#include "protocol/plans.h"
#include "protocol/workers.h"
#include "ui_support/window.h"
#include "widgets/tracks/ticket_graph.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <set>

namespace slop::test {

/// The real window, in its tracks layout, used with the mouse and the keyboard.
struct Dashboard : TestWindow {
    explicit Dashboard(const Scratch& scratch) : TestWindow(scratch) { run("layout_tracks"); }
    /// Takes the demo from the start page.
    Dashboard() {
        click("start_demo");
        find("ai_input");
        run("layout_tracks");
    }

    Track track() { return call(bus(), GetTrack{call(bus(), ListTracks{}).tracks.at(0).id}); }
    std::string status() { return find<QLabel>("track_status")->text().toStdString(); }
    void awaitStatus(const std::string& piece) {
        if (!attempt([&] { waitUntil([&] { return contains(status(), piece); }); }))
            throw std::runtime_error("The status is \"" + status() + "\", without \"" + piece + "\".");
    }
    ui::TicketGraph* graph() { return find<ui::TicketGraph>("ticket_graph"); }

    void clickTicket(const std::string& id) {
        graph()->ensureVisible({graph()->mapToScene(graph()->positionOf(id)), QSizeF(1, 1)});
        QTest::mouseClick(graph()->viewport(), Qt::LeftButton, {}, graph()->positionOf(id));
    }
    void drag(const std::string& from, const std::string& to) {
        QTest::mousePress(graph()->viewport(), Qt::LeftButton, {}, graph()->positionOf(from));
        QTest::mouseRelease(graph()->viewport(), Qt::LeftButton, {}, graph()->positionOf(to));
    }
    void retype(const QString& name, const QString& text) {
        QTest::keyClick(find(name), Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(find(name), Qt::Key_Delete);
        QTest::keyClicks(find(name), text);
    }
    void startRun(const QString& choice = "review_by_step") {
        click("track_run");
        click(choice);
        screenshot("tracks_run_dialog");
        click("run_start");
    }

    /// Approves each request in its dialog until the run ends. Answers their tools.
    std::multiset<std::string> approveToTheEnd(const QString& screenshot_name) {
        std::multiset<std::string> tools;
        for (;;) {
            std::vector<Approval> pending;
            waitUntil([&] { return !(pending = call(bus(), ListApprovals{}).approvals).empty() || !track().started; });
            if (pending.empty())
                return tools;
            find("approve");
            if (tools.size() == 2)
                screenshot(screenshot_name);
            click("approve");
            tools.insert(pending[0].tool);
            waitUntil([&] { return !tryCall(bus(), GetApproval{pending[0].id}); });
        }
    }
};

} // namespace slop::test
