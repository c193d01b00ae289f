#pragma once

#include "context/sources.h"

namespace slop::context {

/// Reads a source and gives one view of it. Any thread.
class Presenter {
public:
    Presenter(const workspace::Workspace& workspace, const syntax::Index& index)
        : workspace_(workspace), index_(index) {}

    /// The error is the reason to skip the file.
    Result<PackedFile> present(const Source& source, View view) const;
    /// As much of the file's start as costs at most this many tokens.
    Result<PackedFile> presentStart(const Source& source, std::int64_t tokens) const;

private:
    std::string textOf(const Source& source, View view) const;
    const workspace::Workspace& workspaceOf(const Source& source) const {
        return source.outside ? *source.outside : workspace_;
    }

    const workspace::Workspace& workspace_;
    const syntax::Index& index_;
};

} // namespace slop::context
