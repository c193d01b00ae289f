#pragma once

#include "protocol/files.h"
#include "workspace/project.h"

#include <QObject>

namespace slop::syntax {
class Index;
}

namespace slop::context {

/// Handles the /api/files commands, for the project tree, the viewer and the finder.
class Browser : public QObject {
public:
    Browser(Bus& bus, const workspace::Project& project, const syntax::Index& index);
    ~Browser() override;

private:
    class Finder;
    std::unique_ptr<Finder> finder_;
};

} // namespace slop::context
