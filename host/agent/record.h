#pragma once

#include "protocol/entries.h"

namespace slop::agent {

/// An entry as it is stored: what people see, and what the next request needs besides.
struct Record {
    Entry entry;
    /// AI: the reply as the provider gave it.
    std::vector<Part> parts;
    /// AI: a hash of the model and of all that it was sent. Opaque data goes back only after that same prefix.
    std::optional<std::string> prefix;
    /// User: the images among the context, and the digest of each file that the model has been shown so far.
    std::vector<Image> context_images;
    std::optional<std::map<std::string, std::string>> shown;
    SLOP_FIELDS(entry, parts, prefix, context_images, shown)
};

} // namespace slop::agent
