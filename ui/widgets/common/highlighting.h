#pragma once

#include "protocol/bus.h"
#include "protocol/highlight.h"

#include <QTextLayout>

namespace slop::ui {

/// A HighlightSpan whose offsets count a QString's units.
struct TextSpan {
    int start = 0;
    int end = 0;
    TokenKind kind = TokenKind::Keyword;
};

/// Asks the host for the spans of a text. `language` is a path or a fence's name. `done` is not called on an error.
void requestSpans(const Client& client, const QString& language, const QString& text, QObject* receiver,
                  std::function<void(std::vector<TextSpan>)> done);

/// The present theme's formats for the part of the text at `start`, with offsets that count from there.
QList<QTextLayout::FormatRange> spanFormats(const std::vector<TextSpan>& spans, int start, int length);

} // namespace slop::ui
