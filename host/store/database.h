#pragma once

#include "platform/paths.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace slop::store {

struct Blob {
    std::string_view bytes;
};

/// A statement's parameter, borrowed for the call.
struct SqlValue {
    SqlValue(std::nullopt_t) {}
    SqlValue(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
    SqlValue(double number) : value(number) {}
    SqlValue(std::string_view text) : value(text) {}
    SqlValue(const std::string& text) : value(std::string_view(text)) {}
    SqlValue(const char* text) : value(std::string_view(text)) {}
    SqlValue(Blob blob) : value(blob) {}
    template <class T>
    SqlValue(const std::optional<T>& maybe) : SqlValue(maybe ? SqlValue(*maybe) : SqlValue(std::nullopt)) {}

    std::variant<std::monostate, std::int64_t, double, std::string_view, Blob> value;
};

/// Valid during the callback that receives it. Columns count from 0.
class Row {
public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    bool isNull(int column) const;
    std::int64_t integer(int column) const;
    double real(int column) const;
    /// The bytes of a text or a blob.
    std::string_view view(int column) const;
    std::string text(int column) const { return std::string(view(column)); }

private:
    sqlite3_stmt* statement_;
};

/// One SQLite connection in WAL mode, for one thread at a time. Every error is thrown as a Failure.
class Database {
public:
    using Parameters = std::initializer_list<SqlValue>;

    explicit Database(const fs::path& file);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    /// Runs one statement, which is prepared once, so `sql` holds no data. Answers the last inserted row's id.
    std::int64_t run(std::string_view sql, Parameters parameters = {});
    void query(std::string_view sql, Parameters parameters, const std::function<void(const Row&)>& each);
    /// The first column of the last row, unless there is none or it is null.
    std::optional<std::int64_t> integer(std::string_view sql, Parameters parameters = {});
    std::optional<std::string> text(std::string_view sql, Parameters parameters = {});
    void script(const char* statements);
    /// Commits what `work` did, or rolls it back if it throws.
    void transaction(const std::function<void()>& work);

private:
    void require(int status) const;

    fs::path file_;
    sqlite3* connection_ = nullptr;
    std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
};

} // namespace slop::store
