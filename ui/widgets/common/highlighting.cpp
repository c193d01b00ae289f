#include "widgets/common/highlighting.h"

#include "widgets/theme.h"

namespace slop::ui {
namespace {

std::vector<TextSpan> toTextSpans(std::string_view utf8, const std::vector<HighlightSpan>& spans) {
    std::size_t byte = 0;
    int unit = 0;
    const auto advanceTo = [&](std::size_t offset) {
        for (; byte < std::min(offset, utf8.size()); ++byte) {
            const auto value = static_cast<unsigned char>(utf8[byte]);
            unit += value >= 0xf0 ? 2 : (value & 0xc0) != 0x80;
        }
        return unit;
    };
    std::vector<TextSpan> converted;
    converted.reserve(spans.size());
    for (const HighlightSpan& span : spans)
        converted.push_back({advanceTo(span.start), advanceTo(span.end), span.kind});
    return converted;
}

} // namespace

void requestSpans(const Client& client, const QString& language, const QString& text, QObject* receiver,
                  std::function<void(std::vector<TextSpan>)> done) {
    const Highlight request{language.toStdString(), text.toStdString()};
    client.call(request, receiver,
                [utf8 = request.text, done = std::move(done)](const Result<Highlight::Reply>& reply) {
                    if (reply)
                        done(toTextSpans(utf8, reply->spans));
                });
}

QList<QTextLayout::FormatRange> spanFormats(const std::vector<TextSpan>& spans, int start, int length) {
    QList<QTextLayout::FormatRange> formats;
    for (auto span = std::ranges::upper_bound(spans, start, {}, &TextSpan::end);
         span != spans.end() && span->start < start + length; ++span) {
        const int from = std::max(span->start - start, 0);
        QTextCharFormat format;
        format.setForeground(theme::colour(span->kind));
        formats.append({from, std::min(span->end - start, length) - from, format});
    }
    return formats;
}

} // namespace slop::ui
