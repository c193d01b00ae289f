#include "support/scratch.h"
#include "support/test.h"
#include "workspace/draft.h"
#include "workspace/splice.h"

#include <QRandomGenerator>

namespace slop::test {
namespace {

Effect writing(std::string path, std::string text) {
    return {EffectKind::Write, std::move(path), std::move(text)};
}

Effect splicing(std::size_t offset, std::size_t length, std::string text) {
    return {EffectKind::Splice, "a", std::move(text), offset, length};
}

Effect moving(std::string from, std::string to) {
    return {.kind = EffectKind::Move, .path = std::move(from), .to = std::move(to)};
}

struct DraftFixture {
    explicit DraftFixture(const Tree& files) { scratch.write(files); }
    Result<> apply(const std::vector<Effect>& effects) { return draft.apply(effects); }

    Scratch scratch;
    workspace::Draft draft{std::make_shared<const workspace::Workspace>(scratch.project())};
};

} // namespace

class DraftTest : public QObject {
    Q_OBJECT
private slots:
    void replacingARangeWithItsOwnTextChangesNothing() {
        QRandomGenerator random(11);
        for (int round = 0; round < 3000; ++round) {
            std::string bytes = round % 3 == 0 ? "\xEF\xBB\xBF" : "";
            const std::size_t first = bytes.size();
            for (int count = random.bounded(14); count > 0; --count)
                bytes += std::array{"a", "b", "\n", "\r\n"}[random.bounded(4)];
            const std::size_t offset = first + random.bounded(static_cast<int>(bytes.size() - first + 1));
            const std::size_t length = random.bounded(static_cast<int>(bytes.size() - offset + 1));
            const std::string same = bytes.substr(offset, length);
            QCOMPARE(workspace::spliceText(bytes, offset, length, same), bytes);
            QCOMPARE(workspace::spliceText(bytes, offset, length,
                                           QByteArray::fromStdString(same).replace("\r\n", "\n").toStdString()),
                     bytes);
        }
    }

    void aRewriteKeepsTheEndingOfEveryLineThatStays() {
        QRandomGenerator random(12);
        for (int round = 0; round < 1000; ++round) {
            std::string before;
            std::string text;
            std::vector<std::string> kept;
            for (int line = 0; line < 8; ++line) {
                const std::string old_line = std::to_string(line) + (random.bounded(2) == 0 ? "\n" : "\r\n");
                before += old_line;
                text += random.bounded(4) == 0 ? "new\n" : "";
                if (random.bounded(4) > 0)
                    text += std::to_string(line) + "\n", kept.push_back(old_line);
            }
            const std::string after = workspace::spliceText(before, 0, before.size(), text);
            QCOMPARE(QByteArray::fromStdString(after).replace("\r\n", "\n").toStdString(), text);
            for (const std::string& line : kept)
                QVERIFY_CONTAINS(after, line);
        }
    }

    void splicesOfOneCallCountTheSameBytes() {
        DraftFixture fixture({{"a", "one two three"}});
        fixture.apply({splicing(0, 3, "1"), splicing(8, 5, "3"), splicing(4, 0, "<"), splicing(4, 3, "2")}).check();
        QCOMPARE(*fixture.draft.read("a"), std::string("1 <2 3"));
        QVERIFY(!fixture.apply({splicing(0, 3, ""), splicing(2, 1, "")}));
        QVERIFY(!fixture.apply({splicing(1, SIZE_MAX, "")}));
    }

    void aCallIsTakenWholeOrNotAtAll() {
        DraftFixture fixture({{"a", "one"}});
        QVERIFY(!fixture.apply({writing("a", "two"), writing("../b", "")}));
        QVERIFY(!fixture.apply({writing("b", ""), writing("b/c", "")}));
        QVERIFY(!fixture.apply({writing("a/b", "")}));
        QVERIFY(!fixture.apply({Effect{EffectKind::Write, "a"}}));
        QVERIFY(fixture.apply({writing("a", "one")}));
        QVERIFY(fixture.draft.changes().empty());
        QCOMPARE(fixture.scratch.tree(), (Tree{{"a", "one"}}));
    }

    void laterEditsSeeEarlierOnesAndNotTheDisk() {
        DraftFixture fixture({{"a", "one"}});
        fixture.draft.read("a").check();
        fixture.scratch.write({{"a", "other"}});
        fixture.apply({splicing(3, 0, "!"), moving("./a", "b"), moving("b", "c")}).check();
        const std::vector<FileChange> changes = fixture.draft.changes();
        QCOMPARE(changes.size(), 2U);
        QVERIFY(changes[0].path == "a" && changes[0].before == "one" && !changes[0].after);
        QVERIFY(changes[1].path == "c" && changes[1].after == "one!" && changes[1].moved_from == "a");
        QCOMPARE(fixture.draft.read("a").error().code, ErrorCode::NotFound);
    }

    void aLinkIsEditedThroughButNeverTakesItsTargetAway() {
        DraftFixture fixture({{"a", "one"}, {"b", ""}});
        fs::create_symlink("a", fixture.scratch.project() / "link");
        QVERIFY_CONTAINS(fixture.apply({Effect{EffectKind::Delete, "link"}}).error().message, "symbolic link");
        QVERIFY(!fixture.apply({moving("link", "c")}));
        QVERIFY_CONTAINS(fixture.apply({moving("a", "b")}).error().message, "already exists");
        fixture.apply({writing("link", "two")}).check();
        QCOMPARE(fixture.draft.changes().at(0).path, std::string("a"));
    }
};
SLOP_TEST(DraftTest)

} // namespace slop::test

#include "draft_test.moc"
