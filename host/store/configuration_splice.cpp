#include "platform/lines.h"
#include "store/configuration_toml.h"

#include <algorithm>

namespace slop::store {
namespace {

using TomlForm = TomlPlace::Form;

/// TOML's strings, numbers and booleans are written as JSON's are.
std::string tomlValue(const Json& value) {
    if (!value.is_structured())
        return dumpJson(value);
    std::string list;
    for (const auto& [key, member] : value.items())
        if (!member.is_null())
            list +=
                (list.empty() ? "" : ", ") + (value.is_object() ? tomlKey({&key, 1}) + " = " : "") + tomlValue(member);
    return value.is_array() ? "[" + list + "]" : (list.empty() ? "{}" : "{ " + list + " }");
}

bool leadsThrough(const KeyPath& path, const KeyPath& start) {
    return std::ranges::mismatch(start, path).in1 == start.end();
}

KeyPath withStep(KeyPath path, const std::string& step) {
    path.push_back(step);
    return path;
}

void assignAt(Json& table, std::span<const std::string> path, const Json& value) {
    if (!table.is_object() && !table.is_null())
        throw Failure(ErrorCode::Invalid, "`" + path.front() + "` is not a key of a table. Set the whole value.");
    if (path.size() > 1)
        assignAt(table[path.front()], path.subspan(1), value);
    else if (!value.is_null())
        table[path.front()] = value;
    else if (table.is_object())
        table.erase(path.front());
}

/// A table that only its keys imply goes with the last of them.
Json withoutEmptyTables(const Json& value) {
    if (!value.is_object())
        return value;
    Json kept;
    for (const auto& [key, member] : value.items())
        if (Json inner = withoutEmptyTables(member); !inner.is_null())
            kept[key] = std::move(inner);
    return kept;
}

class TomlSplicer {
public:
    explicit TomlSplicer(std::string text) : text_(std::move(text)), document_(parseToml(text_)) {}
    const std::string& text() const { return text_; }
    const Json& value() const { return document_.value; }

    void set(const KeyPath& path, const Json& value) {
        const Json* old = document_.find(path);
        if (old ? *old == value : value.is_null())
            return;
        if (value.is_object() && (old ? old->is_object() : !value.empty()))
            return setMembers(path, old ? *old : Json::object(), value);
        if (old && !value.is_null() && isWritten(path))
            return rewrite(path, value);
        if (const std::optional<KeyPath> outer = inlineTableAround(path)) {
            Json table = *document_.find(*outer);
            assignAt(table, std::span(path).subspan(outer->size()), value);
            return rewrite(*outer, table);
        }
        if (old)
            remove(path);
        if (!value.is_null())
            add(path, value);
    }

private:
    void setMembers(const KeyPath& path, Json members, const Json& wanted) {
        for (Json& member : members)
            member = nullptr;
        members.update(wanted);
        for (const auto& [key, member] : members.items())
            set(withStep(path, key), member);
    }

    bool isWritten(const KeyPath& path) const {
        const auto place = document_.places.find(path);
        return place != document_.places.end() && place->second.form <= TomlForm::Nested;
    }

    std::optional<KeyPath> inlineTableAround(KeyPath path) const {
        for (path.pop_back(); !path.empty(); path.pop_back())
            if (isWritten(path))
                return path;
        return std::nullopt;
    }

    void rewrite(const KeyPath& path, const Json& value) {
        const TomlPlace place = document_.places.at(path);
        text_.replace(place.begin, place.end - place.begin, tomlValue(value));
        document_ = parseToml(text_);
    }

    std::size_t firstLine() const { return text_.starts_with("\xEF\xBB\xBF") ? 3 : 0; }
    std::size_t lineStart(std::size_t at) const { return std::max(text_.rfind('\n', at) + 1, firstLine()); }
    std::size_t nextLine(std::size_t at) const { return std::min(text_.find('\n', at), text_.size() - 1) + 1; }
    std::size_t endOf(const TomlPlace& place) const {
        return nextLine(place.form == TomlForm::Header ? place.begin : place.end);
    }

    void remove(const KeyPath& path) {
        std::map<std::size_t, std::size_t, std::greater<>> lines;
        for (const auto& [inner, place] : document_.places)
            if (leadsThrough(inner, path) && (place.form == TomlForm::Pair || place.form == TomlForm::Header))
                lines[place.form == TomlForm::Header ? withBlankLineBefore(place) : lineStart(place.begin)] =
                    endOf(place);
        for (const auto& [begin, end] : lines)
            text_.erase(begin, end - begin);
        document_ = parseToml(text_);
    }

    std::size_t withBlankLineBefore(const TomlPlace& header) const {
        const std::size_t start = lineStart(header.begin);
        const std::string_view before = std::string_view(text_).substr(0, start);
        return start - (before.ends_with("\n\n") ? 1 : before.ends_with("\n\r\n") ? 2 : 0);
    }

    void add(const KeyPath& path, const Json& value) {
        const KeyPath table(path.begin(), path.end() - 1);
        // The line goes after the last one that adds to its table, with as much of the path as that line's section
        // leaves open.
        std::map<std::size_t, KeyPath> statements;
        for (const auto& [inner, place] : document_.places)
            if (place.form == TomlForm::Pair || place.form == TomlForm::Header)
                statements[place.begin] = inner;
        std::optional<std::pair<std::size_t, std::size_t>> spot;
        if (table.empty())
            spot = {firstLine(), 0};
        KeyPath section;
        for (const auto& [begin, inner] : statements) {
            const TomlPlace& place = document_.places.at(inner);
            if (place.form == TomlForm::Header)
                section = inner;
            if (leadsThrough(table, section) && leadsThrough(inner, table))
                spot = {endOf(place), section.size()};
        }
        const auto line = [&](std::size_t known) {
            return tomlKey(std::span(path).subspan(known)) + " = " + tomlValue(value);
        };
        if (spot)
            return insertLines(spot->first, {line(spot->second)});
        std::vector<std::string> lines{"[" + tomlKey(table) + "]", line(table.size())};
        if (text_.size() > firstLine())
            lines.insert(lines.begin(), "");
        insertLines(text_.size(), lines);
    }

    void insertLines(std::size_t at, const std::vector<std::string>& lines) {
        platform::insertLines(text_, at, lines);
        document_ = parseToml(text_);
    }

    std::string text_;
    TomlDocument document_;
};

} // namespace

std::string spliceToml(std::string text, const KeyPath& path, const Json& value) {
    if (path.empty() || path.size() > max_toml_nesting)
        throw Failure(ErrorCode::Invalid, "A key has 1 to " + std::to_string(max_toml_nesting) + " parts.");
    TomlSplicer splicer(std::move(text));
    Json expected = splicer.value();
    assignAt(expected, path, value);
    splicer.set(path, value);
    if (withoutEmptyTables(splicer.value()) != withoutEmptyTables(expected))
        throw Failure(ErrorCode::Invalid, "`" + tomlKey(path) + "` cannot be given that value. Edit the file itself.");
    return splicer.text();
}

} // namespace slop::store
