#include "loader/plugins.h"
#include "runtime/host.h"
#include "support/scratch.h"
#include "support/test.h"
#include "syntax/index.h"

namespace slop::test {
namespace {

/// The real plugin on the real services.
struct FileTools {
    explicit FileTools(const Tree& files) { scratch.write(files); }

    Result<std::string> call(loader::ToolStep step, std::string_view tool, const Json& arguments) {
        const std::atomic<bool> cancelled = false;
        loader::CallScope scope{draft, host.get<syntax::Index>(), cancelled, budget};
        return host.get<loader::Plugins>().find("files")->callTool(step, tool, dumpJson(arguments), scope);
    }

    std::string read(std::string_view tool, const Json& arguments) {
        const Result<std::string> text = call(loader::ToolStep::Read, tool, arguments);
        return text ? *text : "error: " + text.error().message;
    }

    /// The bytes of the file "a" afterwards.
    std::string edit(std::string_view tool, Json arguments) {
        arguments["path"] = "a";
        const Result<std::string> after = attempt([&] {
            draft.apply(*fromJsonText<std::vector<Effect>>(*call(loader::ToolStep::Plan, tool, arguments))).check();
            return draft.read("a");
        });
        return after ? *after : "error: " + after.error().message;
    }

    Scratch scratch;
    Bus bus;
    runtime::Host host{bus, scratch.project()};
    workspace::Draft draft{std::make_shared<const workspace::Workspace>(scratch.project())};
    std::size_t budget = 100'000;
};

} // namespace

class FileToolsTest : public QObject {
    Q_OBJECT
private slots:
    void edits_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("tool");
        QTest::addColumn<QByteArray>("arguments");
        QTest::addColumn<QByteArray>("after");
        using Bytes = const QByteArray&;
        const auto row = [](const char* name, Bytes before, Bytes tool, const Json& arguments, Bytes after) {
            QTest::newRow(name) << before << tool << QByteArray::fromStdString(dumpJson(arguments)) << after;
        };
        const auto edit = [&](const char* name, Bytes before, const char* old_text, const char* new_text, Bytes after) {
            row(name, before, "edit_file", {{"old_text", old_text}, {"new_text", new_text}}, after);
        };
        const auto slice = [&](const char* name, Bytes before, int first, int last, const char* text, Bytes after) {
            row(name, before, "set_file_slice", {{"start_line", first}, {"end_line", last}, {"new_content", text}},
                after);
        };
        const auto write = [&](const char* name, Bytes before, const char* text, Bytes after) {
            row(name, before, "write_file", {{"content", text}}, after);
        };
        const QByteArray bom = "\xEF\xBB\xBF";
        edit("crlf and bom", bom + "a\r\nb\r\nc", "a\nb", "a\nnew\nb", bom + "a\r\nnew\r\nb\r\nc");
        edit("mixed", "a\nb\r\nc\nd\r\n", "a\nb\nc\n", "a\nb\nnew\nc\n", "a\nb\r\nnew\r\nc\nd\r\n");
        edit("crlf into lf", "a\nb\n", "a\r\n", "x\r\ny\r\n", "x\ny\nb\n");
        edit("joining lines", "a\r\nb\r\n", "\nb", "b", "ab\r\n");
        edit("a final newline when asked", "a\r\nb", "b", "b\n", "a\r\nb\r\n");
        edit("a quoted bom", bom + "x\n", "\xEF\xBB\xBFx", "\xEF\xBB\xBFy", bom + "y\n");
        edit("legacy bytes stay", "\xE9\nold\n\xFF", "old", "new", "\xE9\nnew\n\xFF");
        edit("encodings do not mix", "\xE9\nold\n", "old", "é", "error: only ASCII");
        edit("utf-16", QByteArray("\xFF\xFEx\0", 4), "x", "y", "error: UTF-16");
        edit("twice", "x\ny\nx\n", "x", "z", "error: more than once, at lines 1, 3");
        edit("overlapping", "aaa", "aa", "b", "error: more than once");
        edit("nothing", "x", "", "y", "error: old_text is empty");
        edit("an invented middle", "0\n1\n2\ndef f():\n    real()\n    return x\n",
             "def f():\n    made_up()\n    return x\n", "", "error: 4\tdef f():\n5\t    real()\n");
        edit("a near miss", "a\nb\nc\nd\ntotal = price * count\n", "total = price * amount", "",
             "error: 5\ttotal = price * count");
        edit("a secret", "ghp_" + QByteArray(36, 'a'), "ghp", "", "error: withheld");
        slice("a line", "1\r\n2\r\n3\r\n", 2, 2, "x\ny", "1\r\nx\r\ny\r\n3\r\n");
        slice("the first line", bom + "1\n2\n", 1, 1, "x\n", bom + "x\n2\n");
        slice("the last line", "1\n2", 2, 2, "x\n", "1\nx");
        slice("deleting", "1\n2\n3\n", 2, 3, "", "1\n");
        slice("deleting the last line", "1\r\n2", 2, 2, "", "1");
        slice("inserting", "1\n2\n", 2, 1, "x", "1\nx\n2\n");
        slice("appending", "1\r\n2", 3, 2, "x\n", "1\r\n2\r\nx");
        slice("an empty file", "", 1, 0, "x", "x\n");
        slice("past the end", "1\n2\n", 2, 3, "x", "error: has 2 lines");
        slice("line zero", "1\n2\n", 0, 1, "x", "error: counted from 1");
        write("over crlf and bom", bom + "a\r\nb\r\n", "x\nb\ny\n", bom + "x\r\nb\r\ny\r\n");
        write("one bom", bom + "a\n", "\xEF\xBB\xBFx\n", bom + "x\n");
        write("to crlf", "a\n", "a\r\n", "a\r\n");
        write("what was read from legacy bytes", "\xE9\n", "\uFFFD\n", "error: not UTF-8");
    }
    void edits() {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, tool);
        QFETCH(QByteArray, arguments);
        QFETCH(QByteArray, after);
        FileTools tools({{"a", before.toStdString()}});
        const std::string result = tools.edit(tool.toStdString(), *parseJson(arguments.toStdString()));
        if (after.startsWith("error: "))
            QVERIFY_CONTAINS(result, after.mid(7).toStdString());
        else
            QCOMPARE(result, after.toStdString());
        QCOMPARE(tools.scratch.read("a"), before.toStdString());
    }

    void readingGivesNumberedText() {
        FileTools tools({{"a", "\xEF\xBB\xBFone\r\ntwo\r\nthree"},
                         {"wide", std::string("\xFF\xFEx\0", 4)},
                         {"binary", std::string(1, '\0')},
                         {"empty", ""}});
        QCOMPARE(tools.read("read_file", {{"path", "a"}}), std::string("1\tone\n2\ttwo\n3\tthree\n"));
        QCOMPARE(tools.read("read_file", {{"path", "a"}, {"start_line", 2}, {"end_line", 2}}),
                 std::string("2\ttwo\n[The file has 3 lines.]\n"));
        QCOMPARE(tools.read("read_file", {{"path", "a"}, {"start_line", 3}, {"end_line", 1e18}}),
                 std::string("3\tthree\n"));
        QCOMPARE(tools.read("read_file", {{"path", "wide"}}), std::string("1\tx\n"));
        QVERIFY_CONTAINS(tools.read("read_file", {{"path", "a"}, {"start_line", 4}}), "lines 1 to 3");
        QVERIFY_CONTAINS(tools.read("read_file", {{"path", "binary"}}), "binary file");
        QVERIFY_CONTAINS(tools.read("read_file", {{"path", "empty"}}), "empty");
        QVERIFY_CONTAINS(tools.read("read_file", {{"path", "b"}}), "does not exist");
    }

    void resultsFitTheBudgetAndSayHowToGoOn() {
        Tree files{{"long", QByteArray("some text\n").repeated(500'000).toStdString()},
                   {"wide", std::string(100'000, 'x')}};
        for (int number = 0; number < 300; ++number)
            files["many/a-long-name-" + std::to_string(number)] = "";
        FileTools tools(files);
        tools.budget = 2000;
        for (const auto& [tool, arguments, advice] : std::vector<std::tuple<std::string, Json, std::string>>{
                 {"read_file", {{"path", "long"}}, "500000 lines; go on with start_line="},
                 {"read_file", {{"path", "wide"}}, "more bytes]"},
                 {"search_files", {{"pattern", "text"}}, "narrow the pattern"},
                 {"find_files", {{"glob", "a-*"}}, "narrow the glob"},
                 {"list_directory", {{"path", "many"}}, "more; narrow it"}}) {
            const std::string result = tools.read(tool, arguments);
            QVERIFY_CONTAINS(result, advice);
            QVERIFY(result.size() > 1000 && result.size() <= 2000);
        }
    }

    void listingsSayWhatIsHeldBack() {
        FileTools tools(
            {{".gitignore", "out/"}, {"out/a.py", ""}, {"src/b.py", ""}, {".env", "A=1"}, {".git/HEAD", ""}});
        QCOMPARE(tools.read("list_directory", {{"path", "."}}),
                 std::string("out/ (ignored by git)\nsrc/\n.env (secret, withheld)\n.gitignore\n"));
        QCOMPARE(tools.read("find_files", {{"glob", "*.py"}}), std::string("src/b.py\n"));
        QVERIFY_CONTAINS(tools.read("find_files", {{"glob", ".e*"}}), ".env is withheld");
        QVERIFY_CONTAINS(tools.read("list_directory", {{"path", ".."}}), "outside the project");
    }
};
SLOP_TEST(FileToolsTest)

} // namespace slop::test

#include "file_tools_test.moc"
