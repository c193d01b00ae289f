#include "syntax/tree.h"

#include "workspace/workspace.h"

#include <QDeadlineTimer>

namespace slop::syntax {
namespace {

const char* readRest(void* payload, std::uint32_t at, TSPoint, std::uint32_t* length) {
    const std::string_view text = *static_cast<const std::string_view*>(payload);
    const std::string_view rest = text.substr(std::min<std::size_t>(at, text.size()));
    *length = static_cast<std::uint32_t>(rest.size());
    return rest.data();
}

bool isOverdue(TSParseState* state) {
    return static_cast<const QDeadlineTimer*>(state->payload)->hasExpired();
}

} // namespace

void requireParsableSize(std::uint64_t size) {
    if (size > workspace::max_text_bytes)
        throw Failure(ErrorCode::TooLarge, "The file is over 4 MB, which is too large to parse.");
}

Tree::Tree(const TSLanguage* grammar, std::string_view text) {
    requireParsableSize(text.size());
    QDeadlineTimer deadline(10'000);
    const Arena::Scope scope(arena_);
    TSParser* parser = ts_parser_new();
    ts_parser_set_language(parser, grammar);
    tree_ = ts_parser_parse_with_options(parser, nullptr, {&text, readRest, TSInputEncodingUTF8, nullptr},
                                         {&deadline, isOverdue});
    ts_parser_delete(parser);
    if (!tree_)
        throw Failure(ErrorCode::TooLarge, "The file takes more than ten seconds to parse.");
}

} // namespace slop::syntax
