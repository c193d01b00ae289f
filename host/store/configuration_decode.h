#pragma once

#include "protocol/settings.h"

#include <span>

namespace slop::store {

/// Sets the part of `settings` that the file holds, unless it has an error, and adds its errors and warnings.
void decodeSettings(SettingsFile file, std::string_view text, Settings& settings,
                    std::span<const std::string> tool_names = {});

/// The settings with hidden_setting in place of what may be secret.
Settings withoutSecrets(Settings settings);

} // namespace slop::store
