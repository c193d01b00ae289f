#include "context/browser.h"

#include "context/fuzzy.h"
#include "platform/pool.h"
#include "syntax/index.h"
#include "workspace/text.h"

#include <algorithm>
#include <chrono>
#include <mutex>

namespace slop::context {

/// Keeps the project's names while somebody is typing a query. Any thread.
class Browser::Finder {
public:
    explicit Finder(const syntax::Index& index) : index_(index) {}

    FindFiles::Reply find(const workspace::Workspace& workspace, const FindFiles& command) {
        std::string query = workspace::asciiLower(command.query.value_or(""));
        std::erase(query, ' ');
        const std::lock_guard lock(mutex_);
        refresh(workspace, command.symbols && !query.empty());

        std::vector<Scored> scored;
        for (std::size_t file = 0; file < files_.size(); ++file) {
            if (const std::optional<int> score = fuzzyScore(query, files_[file].path))
                scored.push_back({-*score, file, nullptr});
            if (command.symbols && !query.empty())
                for (const syntax::SymbolPlace& symbol : symbols_[file])
                    if (const std::optional<int> score = fuzzyScore(query, symbol.name))
                        scored.push_back({-*score, file, &symbol});
        }
        const auto limit = std::min<std::ptrdiff_t>(command.limit.value_or(50), std::ssize(scored));
        std::ranges::partial_sort(scored, scored.begin() + limit);
        FindFiles::Reply reply;
        for (const auto& [rank, file, symbol] : std::span(scored.data(), limit))
            reply.matches.push_back(symbol ? FileMatch{files_[file].path, symbol->name, symbol->line}
                                           : FileMatch{files_[file].path});
        return reply;
    }

private:
    using Scored = std::tuple<int, std::size_t, const syntax::SymbolPlace*>;

    void refresh(const workspace::Workspace& workspace, bool with_symbols) {
        // A small project is listed for every query; a large one's list is kept for twenty times what it cost.
        constexpr int lifetimes = 20;
        const auto start = std::chrono::steady_clock::now();
        const bool expired = start > kept_until_;
        if (expired) {
            files_ = std::move(workspace.list()->files);
            symbols_.clear();
            kept_until_ = start;
        }
        const bool lacks_symbols = with_symbols && symbols_.empty();
        if (lacks_symbols) {
            symbols_.resize(files_.size());
            platform::parallelFor(files_.size(), [&](std::size_t file) {
                if (index_.knows(files_[file].path))
                    symbols_[file] = index_.symbolsOf(workspace, files_[file]);
            });
        }
        const auto now = std::chrono::steady_clock::now();
        if (expired || lacks_symbols)
            kept_until_ = std::max(kept_until_, now + std::min<std::chrono::nanoseconds>((now - start) * lifetimes,
                                                                                         std::chrono::seconds(15)));
    }

    const syntax::Index& index_;
    std::mutex mutex_;
    std::chrono::steady_clock::time_point kept_until_;
    std::vector<workspace::FileStamp> files_;
    std::vector<std::vector<syntax::SymbolPlace>> symbols_;
};

Browser::Browser(Bus& bus, const workspace::Project& project, const syntax::Index& index)
    : finder_(std::make_unique<Finder>(index)) {
    bus.handle<ListFolder>(this,
                           [this, &project](const ListFolder& command, Principal, const Done<ListFolder::Reply>& done) {
                               const auto list = [workspace = project.workspace(), command] {
                                   return ListFolder::Reply{*workspace->entries(command.path.value_or(""))};
                               };
                               platform::runOnPool(this, list, done);
                           });
    bus.handle<ReadFile>(this, [this, &project](const ReadFile& command, Principal, const Done<ReadFile::Reply>& done) {
        const auto read = [workspace = project.workspace(), command] {
            const std::string path = *workspace->resolve(command.path, workspace::Access::Read);
            return ReadFile::Reply{path, *workspace->readLeniently(path)};
        };
        platform::runOnPool(this, read, done);
    });
    bus.handle<FindFiles>(
        this, [this, &project](const FindFiles& command, Principal, const Done<FindFiles::Reply>& done) {
            if (command.limit.value_or(1) < 1 || command.query.value_or("").size() > 1000)
                throw Failure(ErrorCode::Invalid, "`limit` is at least 1, and `query` has at most 1000 bytes.");
            platform::runOnPool(
                this,
                [finder = finder_.get(), workspace = project.workspace(), command] {
                    return finder->find(*workspace, command);
                },
                done);
        });
}

Browser::~Browser() = default;

} // namespace slop::context
