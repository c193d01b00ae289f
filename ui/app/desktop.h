#pragma once

#include "app/system_scheme.h"
#include "protocol/telemetry.h"
#include "runtime/workbench.h"

#include <QSettings>
#include <QWidget>

namespace slop::ui {

class MainWindow;
class Shell;

/// The top-level window. It stays while projects come and go, and rebuilds what is in it for each.
class Desktop : public QWidget {
    Q_OBJECT
public:
    explicit Desktop(runtime::Workbench& workbench);
    ~Desktop() override;

    /// Opens the latest project, or the working directory if that is a repository and a model is ready, or else the
    /// start page.
    void resume();
    /// An error is also shown in the window.
    Result<> open(const QString& folder);
    void openDemo();

    /// Valid until another project opens.
    Shell& shell() const;
    SystemScheme& systemScheme() { return system_scheme_; }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void rebuild();
    void applyTheme();
    void notify(const QString& text);

    runtime::Workbench& workbench_;
    Client client_;
    QSettings memory_;
    SystemScheme system_scheme_;
    FrameMeter frames_;
    /// Those that came while a project was opening would otherwise go with the previous contents.
    QStringList notices_;
    bool leaving_ = false;
    std::unique_ptr<MainWindow> contents_;
};

} // namespace slop::ui
