#include "store/configuration_toml.h"

#include <algorithm>
#include <sstream>
#include <toml++/toml.h>

namespace slop::store {
namespace {

/// The last byte of the string that opens at `at`.
std::size_t endOfTomlString(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const std::string triple(3, quote);
    const std::string closing = text.substr(at).starts_with(triple) ? triple : std::string(1, quote);
    for (at += closing.size(); at < text.size() && !text.substr(at).starts_with(closing); ++at)
        at += quote == '"' && text[at] == '\\';
    return closing == triple ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
}

/// toml++ recurses once for each part of a dotted key, without a limit.
void refuseDeepToml(std::string_view text) {
    int brackets = 0;
    int dots = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'')
            at = endOfTomlString(text, at);
        else if (c == '#')
            at = std::min(text.find('\n', at), text.size()) - 1;
        brackets += (c == '[' || c == '{') - (c == ']' || c == '}');
        dots = c == '=' || c == ',' || c == '\n' ? 0 : dots + (c == '.');
        if (std::max(brackets, dots) > max_toml_nesting)
            throw TomlFailure(1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n')),
                              "Values nest deeper than " + std::to_string(max_toml_nesting) + " levels.");
    }
}

class TomlConverter {
public:
    explicit TomlConverter(std::string_view text) : text_(text) {
        bool new_line = true;
        for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at <= text.size(); ++at) {
            if (new_line)
                lines_.push_back(characters_.size());
            if (at == text.size() || (static_cast<unsigned char>(text[at]) & 0xC0) != 0x80)
                characters_.push_back(at);
            new_line = at < text.size() && text[at] == '\n';
        }
    }

    TomlDocument convert(const toml::table& root) && {
        document_.value = members(root, false);
        for (const auto& [begin, path] : headers_)
            document_.places.at(path).form = TomlPlace::Form::Header;
        return std::move(document_);
    }

private:
    /// toml++ counts lines and characters.
    std::size_t offsetOf(toml::source_position position) const {
        const std::size_t character = lines_.at(std::max(position.line, 1U) - 1) + std::max(position.column, 1U) - 1;
        return characters_[std::min(character, characters_.size() - 1)];
    }

    static bool isImplied(const toml::node& node) {
        if (const toml::array* list = node.as_array())
            return !list->empty() && list->front().is_table() && isImplied(list->front());
        return node.is_table() && !node.as_table()->is_inline();
    }

    Json members(const toml::table& table, bool nested) {
        Json object = Json::object();
        for (const auto& [key, node] : table)
            object[std::string(key.str())] = child(std::string(key.str()), node, nested);
        return object;
    }

    Json child(std::string key, const toml::node& node, bool nested) {
        using Form = TomlPlace::Form;
        path_.push_back(std::move(key));
        const bool implied = isImplied(node);
        const TomlPlace place{implied ? Form::Implied : (nested ? Form::Nested : Form::Pair),
                              static_cast<int>(node.source().begin.line), offsetOf(node.source().begin),
                              offsetOf(node.source().end)};
        document_.places[path_] = place;
        // The tables that a header implies begin there too; the header is the innermost one's.
        if (implied && text_.substr(place.begin).starts_with('['))
            headers_[place.begin] = path_;
        Json json = valueOf(node, nested || !implied);
        path_.pop_back();
        return json;
    }

    Json valueOf(const toml::node& node, bool nested) {
        if (const toml::table* table = node.as_table())
            return members(*table, nested);
        if (const toml::array* list = node.as_array()) {
            Json elements = Json::array();
            for (const toml::node& element : *list)
                elements.push_back(child(std::to_string(elements.size()), element, nested));
            return elements;
        }
        if (node.is_string())
            return node.as_string()->get();
        if (node.is_integer())
            return node.as_integer()->get();
        if (node.is_floating_point())
            return node.as_floating_point()->get();
        if (node.is_boolean())
            return node.as_boolean()->get();
        std::ostringstream moment;
        moment << toml::node_view(node);
        return moment.str();
    }

    std::string_view text_;
    std::vector<std::size_t> characters_;
    std::vector<std::size_t> lines_;
    KeyPath path_;
    std::map<std::size_t, KeyPath> headers_;
    TomlDocument document_;
};

} // namespace

int TomlDocument::lineOf(KeyPath path) const {
    for (; !path.empty(); path.pop_back())
        if (const auto place = places.find(path); place != places.end())
            return place->second.line;
    return 1;
}

const Json* TomlDocument::find(const KeyPath& path) const {
    if (!path.empty() && !places.contains(path))
        return nullptr;
    const Json* found = &value;
    for (const std::string& step : path)
        found = found->is_array() ? &found->at(std::stoul(step)) : &found->at(step);
    return found;
}

TomlDocument parseToml(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw TomlFailure(1, "The file is UTF-16. Save it as UTF-8.");
    refuseDeepToml(text);
    try {
        return TomlConverter(text).convert(toml::parse(text));
    } catch (const toml::parse_error& error) {
        throw TomlFailure(static_cast<int>(error.source().begin.line), std::string(error.description()) + ".");
    }
}

std::string tomlKey(std::span<const std::string> path) {
    std::string key;
    for (const std::string& step : path) {
        const bool bare = !step.empty() && std::ranges::all_of(step, [](unsigned char c) {
            return c < 0x80 && (std::isalnum(c) || c == '_' || c == '-');
        });
        key += (key.empty() ? "" : ".") + (bare ? step : dumpJson(step));
    }
    return key;
}

} // namespace slop::store
