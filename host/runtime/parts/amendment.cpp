#include "protocol/amendment.h"

#include "platform/pool.h"
#include "protocol/approvals.h"
#include "runtime/host.h"
#include "workspace/diff.h"

namespace slop::runtime {
namespace {

FileDiff amendedDiff(const Approval& request, const PreviewFile& amendment) {
    const auto file = std::ranges::find(request.changes, amendment.path, &FileDiff::path);
    if (file == request.changes.end() || file->binary || !file->after)
        throw Failure(ErrorCode::Invalid, "The request proposes no text for " + amendment.path + ".");
    const std::set<int> hunks(amendment.hunks.begin(), amendment.hunks.end());
    FileDiff amended = workspace::diffFile(
        {file->path, file->before, amendment.content ? *amendment.content : workspace::applyHunks(*file, hunks)});
    amended.status = file->status;
    amended.moved_from = file->moved_from;
    // The other flags judge the text that was replaced.
    std::ranges::copy_if(file->flags, std::back_inserter(amended.flags), [](const Flag& flag) {
        return flag.kind != FlagKind::LargeDeletion && flag.kind != FlagKind::SyntaxError;
    });
    return amended;
}

class AmendmentPreviews : public QObject {
public:
    explicit AmendmentPreviews(Bus& bus) {
        bus.handle<PreviewFile>(this, [this, &bus](const PreviewFile& amendment, Principal who, Done<FileDiff> done) {
            bus.call(who, GetApproval{amendment.id}, this, [this, amendment, done](Result<Approval> request) {
                platform::runOnPool(
                    this, [amendment, request = std::move(request)] { return amendedDiff(*request, amendment); }, done);
            });
        });
    }
};

const PartFactory<AmendmentPreviews> amendment_previews_part{
    [](Host& host) { return std::make_unique<AmendmentPreviews>(host.bus()); }};

} // namespace
} // namespace slop::runtime
