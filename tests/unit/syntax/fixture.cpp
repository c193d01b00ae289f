#include "fixture.h"

#include "support/scratch.h"

namespace slop::test {

const syntax::Index& sharedIndex() {
    static const QTemporaryDir cache;
    static const auto index = [] {
        const Scratch scratch;
        qputenv("XDG_CACHE_HOME", cache.path().toUtf8());
        auto made = std::make_unique<const syntax::Index>(scratch.project());
        made->knows("a.py");
        return made;
    }();
    return *index;
}

void addColumns(std::initializer_list<const char*> names) {
    for (const char* name : names)
        QTest::addColumn<std::string>(name);
}

void addRow(const char* name, std::initializer_list<std::string> cells) {
    QTestData& row = QTest::newRow(name);
    for (const std::string& cell : cells)
        row << cell;
}

std::string withCrlf(std::string_view text) {
    return QByteArray(text.data(), std::ssize(text)).replace("\n", "\r\n").toStdString();
}

} // namespace slop::test
