#include "loader/services.h"
#include "syntax/edits.h"
#include "syntax/index.h"

namespace slop::loader {
namespace {

struct CodeFileArguments {
    std::string path;
    SLOP_FIELDS(path)
};

struct CodeSymbolArguments {
    std::string path;
    std::string name;
    SLOP_FIELDS(path, name)
};

struct CodeReferenceArguments {
    std::string name;
    std::optional<std::uint16_t> limit;
    SLOP_FIELDS(name, limit)
};

struct CodeEditArguments {
    std::string path;
    std::string name;
    syntax::EditPart part = syntax::EditPart::Definition;
    std::string content;
    SLOP_FIELDS(path, name, part, content)
};

/// Refuses a huge or minified file, whose skeleton would take long and tell nothing.
const syntax::Language& languageToParse(const std::string& path, CallScope& scope) {
    const workspace::Workspace& workspace = scope.files.workspace();
    const std::string resolved = *workspace.resolve(path, workspace::Access::Read);
    const syntax::Language& language = scope.index.languages().require(path);
    if (const Result<std::string> text = workspace.readText(resolved);
        !text && text.error().code == ErrorCode::TooLarge)
        throw Failure(text.error());
    return language;
}

std::string sourceText(const std::string& path, CallScope& scope) {
    languageToParse(path, scope);
    return *callService("files.text", dumpJson({{"path", path}}), scope);
}

std::string describeViews(const Json& arguments, CallScope& scope) {
    const std::string path = decodeJson<CodeFileArguments>(arguments).path;
    const syntax::Views views = *scope.index.views(path, sourceText(path, scope));
    return dumpJson({{"skeleton", views.skeleton}, {"outline", views.outline}});
}

std::string describeDefinitions(const Json& arguments, CallScope& scope) {
    const auto asked = decodeJson<CodeSymbolArguments>(arguments);
    const std::string text = sourceText(asked.path, scope);
    const syntax::Definitions definitions(scope.index.languages().require(asked.path), asked.path, text);
    Json found = Json::array();
    for (const syntax::Symbol* symbol : definitions.find(asked.name))
        found.push_back({{"name", definitions.selector(*symbol)},
                         {"kind", symbol->kind},
                         {"start_line", definitions.lineOf(symbol->doc_start)},
                         {"end_line", definitions.lineOf(symbol->range.end - 1)},
                         {"uncertain", symbol->uncertain},
                         {"text", definitions.source(*symbol)}});
    return dumpJson({{"definitions", found}});
}

std::string describeReferences(const Json& arguments, CallScope& scope) {
    const auto asked = decodeJson<CodeReferenceArguments>(arguments);
    return dumpJson(toJson(
        *scope.index.references(scope.files.workspace(), asked.name, asked.limit.value_or(200), scope.cancelled)));
}

std::string describeEdit(const Json& arguments, CallScope& scope) {
    const auto asked = decodeJson<CodeEditArguments>(arguments);
    const syntax::Language& language = languageToParse(asked.path, scope);
    const std::string bytes = *scope.files.read(asked.path);
    const workspace::Encoding encoding = workspace::encodingOf(bytes);
    if (encoding == workspace::Encoding::Wide || encoding == workspace::Encoding::Binary)
        throw Failure(ErrorCode::Invalid, asked.path + " is not UTF-8 text. Convert it first.");
    const syntax::Splice splice =
        syntax::planEdit({language, asked.path, bytes}, asked.part, asked.name, asked.content);
    // JSON cannot carry the bytes of a legacy encoding, and an edit must not replace them unasked.
    if (workspace::encodingOf(splice.text) != workspace::Encoding::Utf8)
        throw Failure(ErrorCode::Invalid, asked.path + " is not UTF-8 around " + asked.name + ". Edit it as text.");
    return dumpJson(
        toJson(Effect{EffectKind::Splice, asked.path, splice.text, splice.range.start, splice.range.size()}));
}

const Service code_views_service{"code.views", describeViews};
const Service code_definitions_service{"code.definitions", describeDefinitions};
const Service code_references_service{"code.references", describeReferences};
const Service code_edit_service{"code.edit", describeEdit};

} // namespace
} // namespace slop::loader
