#include "app/demo.h"

#include "protocol/discussions.h"
#include "widgets/common/notices.h"

#include <QCoreApplication>
#include <QTemporaryDir>

namespace slop::ui {
namespace {

struct DemoWords {
    Q_DECLARE_TR_FUNCTIONS(Demo)
};

constexpr auto demo_model = "replay/demo";
constexpr auto demo_request = "Customers who buy exactly ten of something are not getting the bulk discount. Find out "
                              "why, fix it and run the tests.";

fs::path demoCopies() {
    return platform::cacheDir() / "demo";
}

} // namespace

Result<fs::path> copyDemo() {
    return attempt([] {
        fs::create_directories(demoCopies());
        QTemporaryDir scratch(platform::toQString(demoCopies() / "XXXXXX"));
        if (!scratch.isValid())
            throw Failure(ErrorCode::Failed, "The demo cannot be copied: " + scratch.errorString().toStdString());
        const fs::path copy = platform::toPath(scratch.path()) / "corner-shop";
        fs::copy(platform::shareDir() / "demo", copy, fs::copy_options::recursive);
        scratch.setAutoRemove(false);
        return copy;
    });
}

bool isDemo(const fs::path& project) {
    std::error_code missing;
    return fs::equivalent(project.parent_path().parent_path(), demoCopies(), missing);
}

void guideDemo(const Client& client, Banner& banner) {
    client.call(ChooseModel{demo_model}, &banner);
    client.call(GetDiscussion{}, &banner, [client, &banner](const Result<Discussion>& discussion) {
        if (!discussion || !discussion->entries.empty())
            return;
        client.call(SaveDraft{demo_request}, &banner);
        banner.showMessage(
            Banner::Kind::Info,
            DemoWords::tr("This demo plays a recording in place of a model, on a scratch copy of a small project. The "
                          "tools, the approvals and undo are real. Press Enter to send the message below."));
    });
    client.subscribe<TurnEnded>(&banner, [&banner](const TurnEnded&) {
        if (banner.isVisible())
            banner.showMessage(Banner::Kind::Info,
                               DemoWords::tr("That is the whole loop. Undo the edit in the Changes panel, plan an epic "
                                             "from the Tracks menu, or open a folder of your own."));
    });
}

} // namespace slop::ui
