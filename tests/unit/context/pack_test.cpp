#include "support/scratch.h"
#include "support/test.h"

#include <QProcess>

namespace slop::test {
namespace {

struct Packed {
    int exit_code = 0;
    std::string output;
    std::string errors;
};

Packed runPack(const Scratch& scratch, const QStringList& arguments) {
    QProcess process;
    process.setWorkingDirectory(platform::toQString(scratch.project()));
    process.start(QCoreApplication::applicationDirPath() + "/mslop", QStringList{"pack"} + arguments);
    if (!process.waitForFinished())
        throw std::runtime_error("mslop pack did not end.");
    return {process.exitCode(), process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace

class PackTest : public QObject {
    Q_OBJECT
private slots:
    void pathsWinOverTheProjectFile() {
        const Scratch scratch;
        scratch.write(
            {{"a.txt", "one\n"},
             {"b.txt", "two\n"},
             {"../c.txt", "three\n"},
             {"manual_slop.toml", "[context]\nfiles = [\"a.txt\", \"../c.txt\"]\npresets.other = [\"b.txt\"]\n"}});
        const Packed configured = runPack(scratch, {});
        QCOMPARE(configured.output, std::string("# Context\n\n## a.txt\n\n```txt\none\n```\n\n"));
        QVERIFY_CONTAINS(configured.errors, "Skipped: ../c.txt is outside the project.");
        QCOMPARE(runPack(scratch, {"--preset", "other"}).output, runPack(scratch, {"b.txt"}).output);
        const Json typed = *parseJson(runPack(scratch, {"--format", "json", "../c.txt"}).output);
        QCOMPARE(typed.at("files").at(0).at("text"), Json("three\n"));
    }

    void theOutputIsNotPackedAndNothingElseIsWritten() {
        const Scratch scratch;
        scratch.write({{"a.txt", "one\n"}});
        runPack(scratch, {"-o", "out.md"});
        const Tree first = scratch.tree();
        runPack(scratch, {"-o", "out.md"});
        QCOMPARE(first.size(), 2U);
        QCOMPARE(scratch.tree(), first);
        QVERIFY(!fs::exists(platform::dataDir()));
    }

    void badInputNamesTheCauseAndLosesNothing() {
        const Scratch scratch;
        scratch.write({{"out.md", "earlier"}, {"a.txt", ""}});
        for (const auto& [arguments, cause] : std::vector<std::pair<QStringList, std::string>>{
                 {{"-o", "out.md", "missing.py"}, "No file matches missing.py"},
                 {{"-o", "out.md", "--format", "json", "missing.py"}, "No file matches missing.py"},
                 {{"-o", "out.md", "out.md"}, "0 files"},
                 {{"-o", "out.md", "--budget", "0"}, "--budget takes a number"},
                 {{"-o", "out.md", "--preset", "none"}, "no preset named none"},
                 {{"-o", "no/folder.md"}, "Cannot write no/folder.md"}}) {
            const Packed packed = runPack(scratch, arguments);
            QVERIFY(packed.exit_code != 0);
            QVERIFY_CONTAINS(packed.errors, cause);
        }
        QCOMPARE(scratch.read("out.md"), std::string("earlier"));
    }
};
SLOP_TEST(PackTest)

} // namespace slop::test

#include "pack_test.moc"
