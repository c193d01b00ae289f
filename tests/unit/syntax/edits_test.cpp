#include "fixture.h"
#include "syntax/edits.h"
#include "workspace/splice.h"

#include <QRegularExpression>

using namespace slop;
using namespace slop::test;
using syntax::EditPart;

class EditsTest : public QObject {
    Q_OBJECT
private slots:
    void definitions_data();
    void definitions() { check(EditPart::Definition); }
    void signatures_data();
    void signatures() { check(EditPart::Signature); }
    void declarations_data();
    void declarations() { check(EditPart::Declaration); }
    void refusals_data();
    void refusals();
    void aSignatureCannotCommentOutItsBody();
    void ownTextKeepsMixedLineEndings();

private:
    static std::string edited(const std::string& path, const std::string& text, EditPart part, std::string_view name,
                              std::string_view content);
    static void check(EditPart part);
};
SLOP_TEST(EditsTest)

std::string EditsTest::edited(const std::string& path, const std::string& text, EditPart part, std::string_view name,
                              std::string_view content) {
    const syntax::Splice splice = planEdit({sharedIndex().languages().require(path), path, text}, part, name, content);
    return workspace::spliceText(text, splice.range.start, splice.range.size(), splice.text);
}

/// In each row's source, `«old|new»` marks what changes.
void EditsTest::check(EditPart part) {
    QFETCH(std::string, path);
    QFETCH(std::string, source);
    QFETCH(std::string, name);
    QFETCH(std::string, content);
    const QRegularExpression change("«([^|]*)\\|([^»]*)»");
    const std::string before = QString::fromStdString(source).replace(change, "\\1").toStdString();
    const std::string after = QString::fromStdString(source).replace(change, "\\2").toStdString();
    QCOMPARE(edited(path, before, part, name, content), after);
    const std::string bom = "\xEF\xBB\xBF";
    QCOMPARE(edited(path, bom + withCrlf(before), part, name, content), bom + withCrlf(after));
}

void EditsTest::definitions_data() {
    addColumns({"path", "source", "name", "content"});
    const std::string cart = "class Cart:\n    # Sums.\n    @traced\n    def total(self):\n        return «1|3»\n\ndef "
                             "total():\n    return 2\n";
    addRow("dedented", {"a.py", cart, "Cart.total", "def total(self):\n    return 3\n"});
    addRow("indented", {"a.py", cart, "Cart.total", "\n    def total(self):\n        return 3\n\n"});
    addRow("over-indented", {"a.py", cart, "Cart::total", "        def total(self):\n            return 3"});
    addRow("first line bare", {"a.py", cart, "Cart.total", "def total(self):\n        return 3"});
    addRow("tabs into spaces", {"a.py", cart, "Cart.total", "def total(self):\n\treturn 3"});
    addRow("same lead", {"a.py", cart, "Cart.total", "# Sums.\n@traced\ndef total(self):\n    return 3"});
    addRow("spaces into tabs", {"a.py", "class A:\n\tdef f(self):\n\t\t«pass|if a:\n\t\t\tb()»\n", "f",
                                "def f(self):\n    if a:\n        b()"});
    addRow("own decorator", {"a.py", "# Doc.\n@«a\n@b|c»\ndef f(): pass\n", "f", "@c\ndef f(): pass"});
    addRow("own comment", {"a.py", "# «Old|New».\n@a\ndef f(): pass\n", "f", "# New.\ndef f(): pass"});
    addRow("helper before",
           {"a.py", "«|def g(): pass\n\n»@a\ndef f(): «pass|g()»\n", "f", "def g(): pass\n\ndef f(): g()"});
    addRow("string keeps its value",
           {"a.py", "class A:\n    def f(self):\n        «pass|'''Doc\n        more.'''\n        return '''\nx\n'''»\n",
            "A.f", "def f(self):\n    '''Doc\n    more.'''\n    return '''\nx\n'''"});
    addRow("exact name wins",
           {"a.py", "class A:\n    def f(self): pass\ndef f(): «pass|return»", "f", "def f(): return"});
    addRow("overload by line",
           {"a.cpp", "int f(int) { return 1; }\nint f(long) { return «2|3»; }\n", "f@2", "int f(long) { return 3; }"});
    addRow("overload by parameters", {"a.cpp", "int f(int a) { return «1|3»; }\nint f(long) { return 2; }\n",
                                      "f(int a)", "int f(int a) { return 3; }"});
    addRow("not the prototype",
           {"a.c", "int f(int a);\nint f(int a) { return «1|2»; }\n", "f", "int f(int a) { return 2; }"});
    addRow("out of line", {"a.cpp", "namespace s {\n[[nodiscard]] API int C<T>::t() { «a|b»(); }\n}\n", "s::C::t",
                           "API int C<T>::t() { b(); }"});
    addRow("class, not constructor",
           {"a.h", "namespace n {\nclass W { «W()|int a»; };\n}\n", "W", "class W { int a; }"});
    addRow("after Q_OBJECT", {"a.h", "class W {\n  Q_OBJECT\n  «W()|[[a]] W(int)»;\n};\n", "W::W", "[[a]] W(int)"});
    addRow("beside an error", {"a.cpp", "int a b c;\nint f() { return «1|2»; }\n", "f", "int f() { return 2; }"});
    addRow("rust attribute", {"a.rs", "struct P;\nimpl P {\n    #[inline]\n    fn f() {\n        «1|2»\n    }\n}\n",
                              "P::f", "fn f() {\n    2\n}"});
    addRow("rust type, not impl", {"a.rs", "struct P«;| { a: u8 }»\nimpl P {}\n", "P", "struct P { a: u8 }"});
    addRow("go method",
           {"a.go", "package p\n\n// F.\nfunc (p *P) F() {\n\t«a|b»()\n}\n", "(*P).F", "func (p *P) F() {\n\tb()\n}"});
    addRow("java", {"A.java", "package p;\nclass A {\n  @Override public int f() {\n    return «1|2»;\n  }\n}\n",
                    "p.A.f", "public int f() {\n    return 2;\n  }"});
    addRow("c#",
           {"A.cs", "namespace N {\n  class A {\n    [Pure]\n    int F() => «1|2»;\n  }\n}\n", "A.F", "int F() => 2"});
    addRow("typescript", {"a.ts", "class A {\n  @log\n  f() { «a|b»(); }\n}\n", "A.f", "f() { b(); }"});
    addRow("arrow", {"a.js", "export const f = () => { «a|b»(); };\n", "f", "export const f = () => { b(); }"});
    addRow("here-document",
           {"a.sh", "if a; then\n  f() {\n    «:|cat <<E\nx\nE»\n  }\nfi\n", "f", "f() {\n  cat <<E\nx\nE\n}"});
}

void EditsTest::signatures_data() {
    addColumns({"path", "source", "name", "content"});
    const std::string method = "class A:\n    @d\n    def f(self«|, b»):  # why\n        pass\n";
    addRow("python", {"a.py", method, "A.f", "def f(self, b)"});
    addRow("python with colon", {"a.py", method, "A.f", "    def f(self, b):\n"});
    addRow("python over lines",
           {"a.py", "class A:\n    def f(«self|\n        self,\n    »): pass\n", "f", "def f(\n    self,\n):"});
    addRow("python class", {"a.py", "class A«|(B)»:\n    # c\n    x = 1\n", "A", "class A(B)"});
    addRow("constructor", {"a.cpp", "A::A(«|int b»)\n    : a(1) {}\n", "A::A", "A::A(int b) {"});
    addRow("pure virtual", {"a.h", "struct A {\n  virtual void f(«|int») = 0;\n};\n", "f", "virtual void f(int);"});
    addRow("arrow", {"a.ts", "const f = (a«|, b») => a;\n", "f", "const f = (a, b)"});
    addRow("rust", {"a.rs", "#[a]\n«|pub »fn f() {}\n", "f", "pub fn f()"});
    addRow("go", {"a.go", "package p\nfunc F() «|error »{}\n", "F", "func F() error"});
}

void EditsTest::declarations_data() {
    addColumns({"path", "source", "name", "content"});
    addRow("python", {"a.py", "RATE«|: int» = «1|5»  # why\n", "RATE", "RATE: int = 5"});
    addRow("field", {"a.py", "class A:\n    x = «1|[\n        2,\n    ]»\n", "A.x", "x = [\n    2,\n]"});
    addRow("semicolon stays", {"a.cpp", "static int a[] = {«1|2»};\n", "a", "static int a[] = {2}"});
    addRow("semicolon stays after a URL", {"a.cpp", "auto a = «0|\"http://x\"»;\n", "a", "auto a = \"http://x\""});
    addRow("one of a list", {"a.js", "let a = 1, b = «2|3»;\n", "b", "b = 3"});
    addRow("both of two", {"a.c", "int a«| = 1», b;\n", "a", "int a = 1, b;"});
    addRow("macro", {"a.c", "#define A «1|2» // why\n", "A", "#define A 2"});
    addRow("one of two", {"a.js", "let a = «1|3», b = 2;\n", "a", "a = 3"});
    addRow("exported", {"a.ts", "export const a = «1|2»;\n", "a", "export const a = 2;"});
    addRow("go group", {"a.go", "package p\nconst (\n\tA = «1|2»\n\tB = 1\n)\n", "A", "A = 2"});
    addRow("java", {"A.java", "class A { @Id int a«| = 1»; int a() {} }\n", "a", "int a = 1;"});
    addRow("rust", {"a.rs", "const A: u8 = «1|2»;\n", "A", "const A: u8 = 2;"});
    addRow("bash", {"a.sh", "export A=«1|2»\n", "A", "export A=2"});
}

void EditsTest::refusals_data() {
    addColumns({"path", "source", "name", "content", "reason"});
    addRow("overloads",
           {"a.cpp", "int f(int a) {}\nint f(double a) {}\n", "f", "x", "f@1  int f(int a)\nf@2  int f(double a)"});
    addRow("shared keyword",
           {"a.js", "let a = 1, b = 2;\n", "b", "let a = 1, b = 3;", "Replace only this text:\nb = 2"});
    addRow("two classes", {"a.py", "class A:\n def f(s): 1\nclass B:\n def f(s): 2\n", "f", "x", "B.f@4"});
    addRow("unknown", {"a.py", "class A:\n def total(s): 1\n", "B.total", "x", "Similar:\nA.total@2"});
    addRow("wrong parameters", {"a.cpp", "int f(int a) {}\n", "f(double)", "x", "no fitting definition"});
    addRow("empty", {"a.py", "def f(): pass\n", "f", " \n", "empty"});
    addRow("companion lost", {"a.c", "int a, b;\n", "a", "int a;", "also declares b"});
    addRow("unclosed", {"a.cpp", "int f() { if (a) {\n}\nint g() {}\n", "f", "x", "uncertain"});
    addRow("across #if", {"a.c", "#if A\nint f(int a)\n#else\nint f()\n#endif\n{}\n", "f", "x", "uncertain"});
}

void EditsTest::refusals() {
    QFETCH(std::string, path);
    QFETCH(std::string, source);
    QFETCH(std::string, name);
    QFETCH(std::string, content);
    QFETCH(std::string, reason);
    const auto result = attempt([&] { return edited(path, source, EditPart::Definition, name, content); });
    QVERIFY(!result);
    QVERIFY_CONTAINS(result.error().message, reason);
}

void EditsTest::aSignatureCannotCommentOutItsBody() {
    const auto with = [](const char* signature) {
        return attempt([&] { return edited("a.py", "def f(): return 1\n", EditPart::Signature, "f", signature); });
    };
    QVERIFY(!with("def f(a):  # new"));
    QCOMPARE(*with("def f(a='#')"), std::string("def f(a='#'): return 1\n"));
}

void EditsTest::ownTextKeepsMixedLineEndings() {
    const std::string text = "class A:\r\n\tdef f(self):  \n\t\treturn '''\r\n x\n'''\r\n";
    QCOMPARE(edited("a.py", text, EditPart::Definition, "f", "\tdef f(self):  \n\t\treturn '''\n x\n'''\n"), text);
}

#include "edits_test.moc"
