#include "fixture.h"
#include "loader/plugin.h"
#include "platform/library.h"
#include "protocol/code_index.h"
#include "protocol/highlight.h"
#include "runtime/host.h"
#include "support/scratch.h"
#include "syntax/indexer.h"

using namespace slop;
using namespace slop::test;

class CodeToolsTest : public QObject {
    Q_OBJECT
private slots:
    void reading_data();
    void reading();
    void editsOfOneReplySeeEachOther();
    void legacyBytesOutsideTheEditStay();
    void indexingReportsProgress();
    void highlighting_data();
    void highlighting();
};
SLOP_TEST(CodeToolsTest)

namespace {

struct ToolBench {
    Result<std::string> run(loader::ToolStep step, std::string_view tool, const Json& arguments) {
        static const auto plugin = *loader::loadInProcess(platform::libraryDir() / "plugins" /
                                                          (std::string("code") + platform::moduleSuffix()));
        loader::CallScope scope{draft, index, cancelled, 600};
        return plugin->callTool(step, tool, dumpJson(arguments), scope);
    }
    Result<> edit(std::string_view tool, const Json& arguments) {
        return attempt([&] {
            draft.apply(*fromJsonText<std::vector<Effect>>(*run(loader::ToolStep::Plan, tool, arguments))).check();
        });
    }

    Scratch scratch;
    workspace::Draft draft{std::make_shared<workspace::Workspace>(scratch.project())};
    syntax::Index index{scratch.project()};
    std::atomic<bool> cancelled = false;
};

} // namespace

void CodeToolsTest::reading_data() {
    addColumns({"tool", "path", "name", "answer"});
    addRow("skeleton", {"get_skeleton", "a.py", "", "class A:\n    def f(self): ...\n"});
    addRow("no room", {"get_skeleton", "long.py", "", "variable value0 1\n"});
    addRow("UTF-16", {"get_skeleton", "wide.py", "", "a=1\n"});
    addRow("definition", {"get_definition", "a.py", "A.f", "[A.f@2, lines 2-3]\n    def f(self):\n        return 1\n"});
    addRow("every candidate", {"get_definition", "a.py", "f", "[B.f@5, lines 5-5]"});
    addRow("references", {"find_references", "", "A", "a.py:1:class A:\na.py:4:class B(A):\n"});
    addRow("no references", {"find_references", "", "zebra", "No code names it"});
    addRow("outside", {"get_skeleton", "../home/a.py", "", "outside"});
    addRow("missing", {"get_definition", "b.py", "f", "does not exist"});
    addRow("minified", {"get_skeleton", "a.min.js", "", "minified"});
    addRow("not code", {"get_skeleton", "a.txt", "", "no known language"});
}

void CodeToolsTest::reading() {
    QFETCH(std::string, tool);
    QFETCH(std::string, path);
    QFETCH(std::string, name);
    QFETCH(std::string, answer);
    ToolBench bench;
    std::string long_file;
    for (int line = 0; line < 100; ++line)
        long_file += "value" + std::to_string(line) + " = 1\n";
    bench.scratch.write({{"a.py", "class A:\n    def f(self):\n        return 1\nclass B(A):\n    def f(self): pass\n"},
                         {"long.py", long_file},
                         {"a.min.js", std::string(100000, ';')},
                         {"wide.py", std::string("\xFF\xFE"
                                                 "a\0=\0"
                                                 "1\0",
                                                 8)},
                         {"../home/a.py", "a = 1\n"}});
    const Result<std::string> result = bench.run(loader::ToolStep::Read, tool, {{"path", path}, {"name", name}});
    const std::string text = result ? *result : result.error().message;
    QVERIFY_CONTAINS(text, answer);
    QVERIFY(text.size() <= 600);
}

void CodeToolsTest::editsOfOneReplySeeEachOther() {
    ToolBench bench;
    const Tree files{{"a.py", "A = 1\r\ndef f():\r\n    pass\r\n"}};
    bench.scratch.write(files);
    bench.edit("set_var_declaration", {{"path", "a.py"}, {"name", "A"}, {"new_declaration", "A = [\n    1]"}}).check();
    bench.edit("update_definition", {{"path", "a.py"}, {"name", "f"}, {"new_content", "def g():\n    a\n    b"}})
        .check();
    bench.edit("set_signature", {{"path", "a.py"}, {"name", "g"}, {"new_signature", "def g(x)"}}).check();
    QCOMPARE(*bench.draft.read("a.py"), "A = [\r\n    1]\r\ndef g(x):\r\n    a\r\n    b\r\n");
    QCOMPARE(bench.scratch.tree(), files);
}

void CodeToolsTest::legacyBytesOutsideTheEditStay() {
    ToolBench bench;
    bench.scratch.write({{"a.py", "# caf\xE9\nA = 1\n"}});
    bench.edit("set_var_declaration", {{"path", "a.py"}, {"name", "A"}, {"new_declaration", "A = 2"}}).check();
    QCOMPARE(*bench.draft.read("a.py"), "# caf\xE9\nA = 2\n");
}

void CodeToolsTest::indexingReportsProgress() {
    const Scratch scratch;
    scratch.write({{"a.py", "a = 1\n"}, {"b.go", "package b\n"}});
    Bus bus;
    runtime::Host host(bus, scratch.project());
    host.get<syntax::Indexer>();
    Json events = Json::array();
    bus.subscribe<IndexProgress>(this,
                                 [&](const IndexProgress& event) { events.push_back({event.running, event.done}); });
    QCOMPARE(call(bus, RefreshIndex{}).total, 2);
    QCOMPARE(events, Json::parse("[[true, 0], [true, 2], [false, 2]]"));
}

void CodeToolsTest::highlighting_data() {
    addColumns({"language", "text", "spans"});
    addRow("path", {"src/a.py", "def f(): 'é' # c", "keyword:def function:f string:'é' comment:# c "});
    addRow("fence", {"C++", "return 1;", "keyword:return number:1 "});
    addRow("unknown", {"cobol", "return 1;", ""});
    for (const char* name : {"c", "js", "typescript", "tsx", "rust", "golang", "java", "c#"})
        addRow(name, {name, "/* a */", "comment:/* a */ "});
    addRow("bash", {"sh", "# a", "comment:# a "});
}

void CodeToolsTest::highlighting() {
    QFETCH(std::string, language);
    QFETCH(std::string, text);
    QFETCH(std::string, spans);
    const Scratch scratch;
    Bus bus;
    runtime::Host host(bus, scratch.project());
    host.get<syntax::Indexer>();
    std::string found;
    for (const HighlightSpan& span : call(bus, Highlight{language, text}).spans)
        found += std::string(nameOf(span.kind)) + ":" + text.substr(span.start, span.end - span.start) + " ";
    QCOMPARE(found, spans);
}

#include "tools_test.moc"
