#pragma once

#include "widgets/theme.h"
#include "widgets/transcript/outline.h"

namespace slop::ui {

/// The one line that stands for a head, a fold or a foot.
struct Caption {
    StyledText words;
    QString icon;
    theme::Colour ink = theme::Colour::Muted;
};

/// Its words are empty where the piece is only space.
Caption captionOf(const TranscriptOutline& outline, int index);

/// A reply's model, tokens and cost.
QString usageText(const Entry& entry);

} // namespace slop::ui
