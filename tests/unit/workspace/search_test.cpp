#include "support/scratch.h"
#include "support/test.h"
#include "workspace/search.h"
#include "workspace/text.h"

#include <QRandomGenerator>
#include <re2/re2.h>

namespace slop::test {
namespace {

std::string searched(const Scratch& scratch, const workspace::SearchQuery& query) {
    std::string found;
    const workspace::SearchResult result = *workspace::search(workspace::Workspace(scratch.project()), query);
    for (const workspace::SearchHit& hit : result.hits)
        found += hit.path + ":" + std::to_string(hit.line) + ":" + hit.text + "\n";
    return found + (result.more ? "more" : "");
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT
private slots:
    void theShortcutsFindWhatTheExpressionFinds() {
        const Scratch scratch;
        QRandomGenerator random(5);
        Tree files;
        for (int count = 0; count < 300; ++count)
            files[std::to_string(count % 40)] += std::array{
                "Q", "Z", "QZ", "ab", "abc", "a", ".", "(", "]", "{", "2", " ", "é", "\n", "\n"}[random.bounded(15)];
        scratch.write(files);
        const std::array pieces{"Q",    "Z",    "Q",     "abc",    "a",           "é",      " ",
                                ".",    "\\.",  "\\(",   "\\w",    "\\b",         "\\x51",  "\\QZ.\\E",
                                "[QZ]", "[]Q]", "[^]Z]", "[\\]Z]", "[[:alpha:]]", "(Q|ab)", "(?:Z)",
                                "(?i)", "|",    "|",     "*",      "+",           "?",      "{0,2}",
                                "{2}",  "{",    "}",     "^",      "$",           "2"};
        for (int round = 0; round < 1500; ++round) {
            std::string pattern;
            for (int count = random.bounded(1, 5); count > 0; --count)
                pattern += pieces[random.bounded(static_cast<int>(pieces.size()))];
            const RE2 regex(pattern, RE2::Quiet);
            if (!regex.ok())
                continue;
            std::string expected;
            for (const auto& [path, text] : files) {
                int number = 0;
                for (const std::string_view whole : workspace::splitLines(text))
                    if (const std::string line(workspace::withoutEnding(whole));
                        ++number, RE2::PartialMatch(line, regex))
                        expected += path + ":" + std::to_string(number) + ":" + line + "\n";
            }
            QVERIFY2(searched(scratch, {pattern, "", 1000}) == expected, pattern.c_str());
        }
    }

    void filesAsPeopleSaveThemMatchAlike() {
        const Scratch scratch;
        scratch.write({{"bom", "\xEF\xBB\xBFhit\n"},
                       {"crlf", "x\r\nhit\r\n"},
                       {"legacy", "\xE9\nhit"},
                       {"wide", std::string("\xFF\xFEh\0i\0t\0", 8)},
                       {"binary", std::string("hit\n\0", 5)}});
        QCOMPARE(searched(scratch, {"^hit$"}), std::string("bom:1:hit\ncrlf:2:hit\nlegacy:2:hit\nwide:1:hit\n"));
    }

    void secretsCannotBeProbed() {
        const Scratch scratch;
        scratch.write({{".env", "hit"}, {"key.py", "hit = 'ghp_" + std::string(36, 'a') + "'"}, {"ok.py", "hit"}});
        QCOMPARE(searched(scratch, {"hit"}), std::string("ok.py:1:hit\n"));
        const workspace::Workspace workspace(scratch.project());
        QCOMPARE(toJson(*workspace::search(workspace, {"ghp_a"})), toJson(*workspace::search(workspace, {"ghp_b"})));
    }

    void resultsAreNarrowedAndBounded() {
        const Scratch scratch;
        scratch.write({{"a.py", "hit\nhit\nhit\n"},
                       {"sub/b.py", "hit"},
                       {"sub/c.js", std::string(9000, 'x') + "hit" + std::string(9000, 'x')}});
        QCOMPARE(searched(scratch, {"hit", "", 2}), std::string("a.py:1:hit\na.py:2:hit\nmore"));
        QCOMPARE(searched(scratch, {"hit", "b.*"}), std::string("sub/b.py:1:hit\n"));
        const std::string excerpt = searched(scratch, {"hit", "sub/c.js"});
        QVERIFY(contains(excerpt, "xhitx") && excerpt.size() < 300);
        QVERIFY_CONTAINS(workspace::search(workspace::Workspace(scratch.project()), {"f("}).error().message,
                         "missing )");
    }
};
SLOP_TEST(SearchTest)

} // namespace slop::test

#include "search_test.moc"
