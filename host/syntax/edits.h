#pragma once

#include "syntax/lookup.h"

namespace slop::syntax {

enum class EditPart { Definition, Signature, Declaration };
SLOP_ENUM(EditPart, "definition", "signature", "declaration")

struct Splice {
    Range range;
    std::string text;
};

/// Replaces one part of the named symbol with `content`. A doc comment or decorators stay unless it brings its own.
/// Throws a Failure where the name is unknown or ambiguous, or the symbol's extent is uncertain.
Splice planEdit(const Definitions& definitions, EditPart part, std::string_view name, std::string_view content);

} // namespace slop::syntax
