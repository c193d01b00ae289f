#pragma once

#include "protocol/command.h"

namespace slop {

struct Projects {
    std::optional<std::string> current;
    /// Newest first.
    std::vector<std::string> recent;
    SLOP_FIELDS(current, recent)
};

struct ListProjects {
    static constexpr CommandInfo info{"GET", "/api/projects", "The open project and the recent ones"};
    using Reply = Projects;
};

struct OpenProject {
    static constexpr CommandInfo info{"POST", "/api/projects/open", "Close the open project and open this folder",
                                      Authority::Approver};
    using Reply = Nothing;
    std::string path;
    SLOP_FIELDS(path)
};

/// Whatever a client knew of the previous project is void.
struct ProjectOpened {
    static constexpr EventInfo info{Category::Gui, "project.opened"};
    std::string path;
    SLOP_FIELDS(path)
};

/// Something that the user should know and that stops nothing.
struct Notice {
    static constexpr EventInfo info{Category::Gui, "notice"};
    std::string text;
    SLOP_FIELDS(text)
};

} // namespace slop
