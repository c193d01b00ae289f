#pragma once

#include "protocol/context.h"
#include "protocol/entries.h"
#include "workspace/workspace.h"

namespace slop::syntax {
class Index;
}

namespace slop::context {

struct Request {
    std::vector<ContextItem> items;
    /// Paths outside the project that the user added by hand; any other outside path is skipped.
    std::vector<std::string> outside;
    std::optional<std::int64_t> budget;
    bool agents_md = false;
    /// Adds the files that the items import, as skeletons.
    bool import_skeletons = false;
    /// Adds the rest of the project, most relevant first, as far as the budget goes.
    bool ranked_map = false;
    /// Text, such as an epic, whose words make files more relevant.
    std::string focus;
};

struct PackedFile {
    std::string path;
    View view = View::Full;
    /// With its heading and fences.
    std::int64_t tokens = 0;
    std::string text;
    std::optional<Image> image;
    /// The view before the budget stepped it down.
    View asked = View::Full;
};

struct Pack {
    std::vector<PackedFile> files;
    std::vector<workspace::Skipped> skipped;
    std::int64_t tokens = 0;
    /// How many items stood for no file at all.
    std::size_t unmatched = 0;
};

/// Resolves paths, builds items and reduces them, for the window, the command line, the API and every tier.
class Pipeline {
public:
    explicit Pipeline(const syntax::Index& index) : index_(index) {}

    /// Reads the files, so it belongs on the pool. Any thread.
    Result<Pack> build(const workspace::Workspace& workspace, const Request& request) const;
    /// The same in bounded memory: the files go to `take`, in order and one at a time but on any thread.
    Result<Pack> stream(const workspace::Workspace& workspace, const Request& request,
                        const std::function<void(PackedFile&)>& take) const;
    /// What the request comes to, without the text.
    Result<ContextState> describe(const workspace::Workspace& workspace, const Request& request) const;

private:
    const syntax::Index& index_;
};

/// What a model has been shown: a digest for each path.
using Shown = std::map<std::string, std::string>;

struct Rendered {
    /// Empty when there is nothing new to say.
    std::string markdown;
    std::vector<Image> images;
    Shown shown;
};

/// The whole pack when nothing was shown before; otherwise only what was added, changed or dropped since.
Rendered render(const Pack& pack, const Shown& before = {});

} // namespace slop::context
