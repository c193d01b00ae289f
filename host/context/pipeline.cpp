#include "context/pipeline.h"

#include "context/markdown.h"
#include "context/plan.h"
#include "platform/pool.h"
#include "syntax/index.h"

#include <algorithm>
#include <span>

namespace slop::context {
namespace {

constexpr std::uint64_t batch_bytes = 2 << 20;

/// The next files to hold in memory together.
std::span<const PlannedFile> takeBatch(std::span<const PlannedFile>& files) {
    std::size_t count = 0;
    for (std::uint64_t bytes = 0; count < files.size() && bytes < batch_bytes; ++count)
        bytes += files[count].source->file.size / (files[count].view == View::Full ? 1 : 16);
    const std::span<const PlannedFile> batch = files.first(count);
    files = files.subspan(count);
    return batch;
}

} // namespace

Result<Pack> Pipeline::stream(const workspace::Workspace& workspace, const Request& request,
                              const std::function<void(PackedFile&)>& take) const {
    return attempt([&] {
        Sources sources = findSources(workspace, index_, request);
        Plan plan = planViews(workspace, index_, request, sources.files);
        Pack pack{.skipped = std::move(sources.skipped), .unmatched = sources.unmatched};
        std::ranges::move(plan.skipped, std::back_inserter(pack.skipped));

        const auto deliver = [&](const Source& source, Result<PackedFile>& file) {
            if (!file)
                return pack.skipped.push_back(skippedFor(source, file.error()));
            const std::int64_t tokens = (pack.tokens == 0 ? MarkdownWriter::frameTokens() : pack.tokens) + file->tokens;
            if (request.budget && tokens > *request.budget)
                return pack.skipped.push_back(
                    {source.path, source.path + " grew past the token budget while it was read."});
            pack.tokens = tokens;
            take(*file);
        };
        // One thread delivers a batch while the others start on the next.
        const Presenter presenter(workspace, index_);
        std::span<const PlannedFile> waiting = plan.files;
        std::span<const PlannedFile> finished;
        std::vector<Result<PackedFile>> ready;
        while (!waiting.empty() || !ready.empty()) {
            const std::span<const PlannedFile> batch = takeBatch(waiting);
            std::vector<Result<PackedFile>> next(batch.size());
            const std::size_t deliveries = ready.empty() ? 0 : 1;
            platform::parallelFor(deliveries + batch.size(), [&](std::size_t task) {
                if (task < deliveries) {
                    for (std::size_t at = 0; at < ready.size(); ++at)
                        deliver(*finished[at].source, ready[at]);
                    return;
                }
                const PlannedFile& file = batch[task - deliveries];
                next[task - deliveries] = file.start_tokens ? presenter.presentStart(*file.source, *file.start_tokens)
                                                            : presenter.present(*file.source, file.view);
            });
            ready = std::move(next);
            finished = batch;
        }
        std::ranges::sort(pack.skipped, std::less(), &Skipped::path);
        return pack;
    });
}

Result<Pack> Pipeline::build(const workspace::Workspace& workspace, const Request& request) const {
    std::vector<PackedFile> files;
    Result<Pack> pack = stream(workspace, request, [&](PackedFile& file) { files.push_back(std::move(file)); });
    if (pack)
        pack->files = std::move(files);
    return pack;
}

Result<ContextState> Pipeline::describe(const workspace::Workspace& workspace, const Request& request) const {
    return attempt([&] {
        ContextState state{.items = request.items, .budget = request.budget};
        std::vector<workspace::FileStamp> code;
        Pack pack = *stream(workspace, request, [&](const PackedFile& file) {
            state.files.push_back({file.path, file.view, file.asked, file.tokens});
            if (index_.knows(file.path) && fs::path(file.path).is_relative())
                if (Result<workspace::FileStamp> stamp = workspace.stamp(file.path))
                    code.push_back(*std::move(stamp));
        });
        state.skipped = std::move(pack.skipped);
        state.tokens = pack.tokens;
        if (!code.empty())
            state.dependencies = index_.dependencies(workspace, code, workspace.list()->files);
        const syntax::CacheCounters counters = index_.counters();
        state.cache = {counters.entries, counters.hits, counters.misses};
        return state;
    });
}

} // namespace slop::context
