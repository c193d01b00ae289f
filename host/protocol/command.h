#pragma once

#include "protocol/fields.h"
#include "protocol/result.h"

namespace slop {

/// Who issues a command: a holder of the connection file's token, a holder of the approver token, or a person at the
/// window or the terminal.
enum class Principal { Ordinary, Approver, Human };
SLOP_ENUM(Principal, "ordinary", "approver", "human")

/// Approver covers whatever decides, grants, undoes, reveals a secret or widens what the host may reach.
enum class Authority { Ordinary, Approver };

/// A command is a struct with `static constexpr CommandInfo info`, `using Reply` and SLOP_FIELDS; one with the method
/// GET is a query. Over HTTP its fields come from the path's {placeholders}, the query string and the body.
struct CommandInfo {
    std::string_view method;
    std::string_view path;
    std::string_view summary;
    Authority authority = Authority::Ordinary;
};

enum class Category { Gui, Mma, System };
SLOP_ENUM(Category, "gui", "mma", "system")

/// An event is a struct with `static constexpr EventInfo info` and SLOP_FIELDS.
struct EventInfo {
    Category category;
    std::string_view type;
};

} // namespace slop
