#include "bench.h"
#include "workspace/diff.h"
#include "workspace/merge.h"

#include <random>

namespace slop::test {

using workspace::applyHunks;
using workspace::merge;

class DiffTest : public QObject {
    Q_OBJECT
private slots:
    void anyChoiceOfHunksCanBeCompletedOrMerged() {
        std::mt19937 random(5);
        for (int round = 0; round < 300; ++round) {
            std::string before;
            std::string after;
            for (unsigned line = 0, lines = random() % 60; line < lines; ++line) {
                const std::string text = std::to_string(line) + (line % 7 == 0 ? "\xff\r\n" : "\n");
                const unsigned roll = random() % 24;
                before += roll == 0 ? "" : text;
                after += roll == 1 ? "" : roll == 2 ? "other " + text : text;
            }
            for (std::string* side : {&before, &after})
                if (!side->empty() && random() % 3 == 0)
                    side->pop_back();
            const FileDiff diff = workspace::diffFile({"a", before, after});
            std::set<int> some;
            std::set<int> others;
            for (const Hunk& hunk : diff.hunks)
                (random() % 2 ? some : others).insert(hunk.id);
            QCOMPARE(applyHunks(diff, {}), before);
            const workspace::Merged both = merge(before, applyHunks(diff, some), applyHunks(diff, others));
            QVERIFY(!both.conflict);
            QCOMPARE(both.bytes, after);
        }
    }

    void hunksAreCutAsDiffCutsThem() {
        const auto hunks = [](int second) {
            return workspace::diffFile({"a", numberedLines(30), numberedLines(30, {{5, "x"}, {second, "y"}})})
                .hunks.size();
        };
        QCOMPARE(hunks(12), 1U);
        QCOMPARE(hunks(13), 2U);
        QCOMPARE(workspace::diffFile({"a", std::nullopt, "x"}).diff,
                 "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n");
    }

    void aMoveIsOneDiffAndEveryFileHasAHunk() {
        const std::vector<FileChange> changes{
            {"old", "x\n", std::nullopt}, {"new", std::nullopt, "x\n", "old"}, {"bin", "a", std::string(1, '\0')}};
        const std::vector<FileDiff> files = workspace::diffFiles(changes);
        QCOMPARE(files.size(), 2U);
        QVERIFY(files[0].status == FileStatus::Moved && files[0].added == 0 && files[1].binary);
        QCOMPARE(files[1].hunks.at(0).id, 2);
    }

    void conflictsAreNeverResolvedSilently() {
        QVERIFY_CONTAINS(*merge("a\n", "b\n", "c\n").bytes, "<<<<<<< ours\nb\n=======\nc\n");
        QVERIFY(merge("a\n", std::nullopt, "c\n").conflict);
        QVERIFY(merge(std::nullopt, "b\n", "c\n").conflict);
        QVERIFY(merge("a", std::string("b\0", 2), "c").conflict);
        QVERIFY(!merge("a\n", "a\n", std::nullopt).bytes);
    }
};
SLOP_TEST(DiffTest)

} // namespace slop::test

#include "diff_test.moc"
