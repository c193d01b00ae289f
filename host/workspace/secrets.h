#pragma once

#include <optional>
#include <string_view>

namespace slop::workspace {

/// Whether a name is .git in any spelling that some file system takes for it.
bool isGitName(std::string_view name);

/// Whether a file's path marks it as a secret: environment files, keys and credential files, in any spelling.
bool hasSecretName(std::string_view path);

struct FoundSecret {
    std::size_t offset = 0;
    /// Such as "a GitHub token".
    std::string_view kind;
};

/// A private key, or a token in a well-known format.
std::optional<FoundSecret> findSecret(std::string_view text);

} // namespace slop::workspace
