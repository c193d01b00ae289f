#pragma once

#include "protocol/command.h"

// For agents that are not ours. Both commands wait for the user's decision, and hanging up withdraws the request.
namespace slop::api {

struct Replacement {
    /// Empty to create the file.
    std::string old_text;
    std::string new_text;
    bool everywhere = false;
    SLOP_FIELDS(old_text, new_text, everywhere)
};

/// What another program means to do to one file: replace it with `content`, or make the replacements in order.
struct OutsideEdit {
    /// Absolute, or relative to the project.
    std::string path;
    std::optional<std::string> content;
    /// Whether `content` is given CRLF endings where the file has them.
    bool follows_line_endings = false;
    std::vector<Replacement> replacements;
    SLOP_FIELDS(path, content, follows_line_endings, replacements)
};

struct AskPermission {
    static constexpr CommandInfo info{"POST", "/api/outside/ask",
                                      "Ask the user whether another program may act; we perform nothing"};
    struct Reply {
        bool approved = false;
        std::string reason;
        SLOP_FIELDS(approved, reason)
    };
    std::string program;
    std::string tool;
    std::optional<std::string> why;
    std::optional<std::string> script;
    std::optional<OutsideEdit> edit;
    /// Shown unless the edit can be shown as a diff.
    Json arguments;
    SLOP_FIELDS(program, tool, why, script, edit, arguments)
};

struct CallTool {
    static constexpr CommandInfo info{"POST", "/api/tools/call", "Call a tool; one that mutates waits for approval"};
    struct Reply {
        std::string text;
        bool is_error = false;
        SLOP_FIELDS(text, is_error)
    };
    std::string name;
    Json arguments;
    /// The caller's name, for the inbox and the timeline.
    std::optional<std::string> program;
    /// If given, the call is refused while another project is open.
    std::optional<std::string> project;
    SLOP_FIELDS(name, arguments, program, project)
};

} // namespace slop::api
