// Reads paths from standard input, and prints one line of JSON for each: its skeleton, its symbols, and the edits
// that changed what they should not have.
#include "protocol/json.h"
#include "syntax/edits.h"
#include "workspace/splice.h"

#include <QCoreApplication>
#include <fstream>
#include <iostream>

using namespace slop;
using namespace slop::syntax;

namespace {

std::string edited(const Definitions& definitions, const Symbol& symbol, EditPart part, std::string_view content) {
    const Splice splice = planEdit(definitions, part, definitions.selector(symbol), content);
    return workspace::spliceText(definitions.text(), splice.range.start, splice.range.size(), splice.text);
}

std::string dedented(std::string_view source) {
    const std::string_view margin = indentAt(source, 0);
    std::string text;
    for (const std::string_view line : workspace::splitLines(source)) {
        if (!line.starts_with(margin) && !trimmed(line).empty())
            return std::string(source);
        text += line.substr(trimmed(line).empty() ? 0 : margin.size());
    }
    return text;
}

/// Its own text takes a short cut, so this also sends it without indentation and with one letter added to its name.
bool renamesCleanly(const Definitions& definitions, const Symbol& symbol) {
    const std::string_view text = definitions.text();
    const std::size_t name = symbol.signature().in(text).find(std::string(lastWord(symbol.name)) + '(');
    if (name == std::string_view::npos || !symbol.has_body)
        return true;
    const auto at = static_cast<Offset>(symbol.head + name);
    const std::string expected = std::string(text).insert(at, "x");
    const auto own = [&](Offset start, Offset end) {
        return dedented(std::string(indentAt(text, start)).append(Range{start, end + 1}.in(expected)));
    };
    return edited(definitions, symbol, EditPart::Definition, own(symbol.doc_start, symbol.range.end)) == expected &&
           edited(definitions, symbol, EditPart::Definition, own(symbol.head, symbol.range.end)) == expected &&
           edited(definitions, symbol, EditPart::Signature, own(symbol.head, symbol.signature_end)) == expected;
}

std::string editOutcome(const Definitions& definitions, const Symbol& symbol, bool thorough) {
    const Result<bool> clean = attempt([&] {
        return edited(definitions, symbol, EditPart::Definition, definitions.source(symbol)) == definitions.text() &&
               (!thorough || renamesCleanly(definitions, symbol));
    });
    return !clean ? (symbol.uncertain ? "uncertain" : "refused") : !*clean ? "changed" : thorough ? "renamed" : "same";
}

Json probe(const Languages& languages, const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    // The C++ standard library's headers have no extension.
    const Language& language = languages.require(workspace::extensionOf(path).empty() ? path + ".h" : path);
    const Definitions definitions(language, path, text);
    const std::vector<Symbol>& symbols = definitions.structure().symbols;
    const auto functions = std::ranges::count(symbols, true, &Symbol::has_body);
    std::ptrdiff_t seen = 0;
    Json described = Json::array();
    for (const Symbol& symbol : symbols) {
        // Each edit looks at every symbol and each rename parses the file, so large files are sampled.
        const bool thorough = symbol.has_body && seen++ == functions / 2;
        const bool tried = thorough || described.size() % (symbols.size() / 100 + 1) == 0;
        described.push_back({{"name", definitions.qualifiedName(symbol)},
                             {"first", definitions.lineOf(symbol.range.start)},
                             {"body", definitions.lineOf(symbol.has_body ? symbol.signature_end : symbol.range.end)},
                             {"last", definitions.lineOf(symbol.range.end - 1)},
                             {"edit", tried ? editOutcome(definitions, symbol, thorough) : "untried"}});
    }
    return {{"skeleton", renderSkeleton(readStructure(language, text, Reading::Quick), text)}, {"symbols", described}};
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const Languages languages;
    for (std::string path; std::getline(std::cin, path);) {
        const Result<Json> found = attempt([&] { return probe(languages, path); });
        std::cout << dumpJson(found ? *found : Json{{"error", found.error().message}}) << '\n';
    }
}
