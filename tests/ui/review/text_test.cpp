#include "models/review/changed_words.h"
#include "models/review/visible_text.h"
#include "support/test.h"

#include <QRegularExpression>
#include <QTextDocument>
#include <random>

using namespace slop;
using namespace slop::ui;

namespace {

std::string randomBytes(std::mt19937& random) {
    static const std::vector<std::string> pieces = {
        "a",  "word", " ",    "\t",           "\n",           "\r\n",     "\r",       std::string(1, '\0'),
        "é",  "漢",   "\xE9", "\xEF\xBB\xBF", "\xE2\x80\xA8", "\xC2\xA0", "\xE2\x80", "\xED\xA0\x80",
        "😀", "‹",    "›",    "‹U+0041›",     "\xEF\xB7\x90", "\xCC\x81", "\xFF",     "\xEF\xBF\xBD"};
    std::string bytes;
    for (auto count = random() % 12; count > 0; --count)
        bytes += pieces[random() % pieces.size()];
    return bytes;
}

std::string bracketed(std::string line, const std::vector<ByteRange>& marks) {
    for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark)
        line.insert(mark->end, "]").insert(mark->start, "[");
    return line;
}

} // namespace

class ReviewTextTest : public QObject {
    Q_OBJECT
private slots:
    void spellsOutWhatCannotBeSeen_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("shown");
        QTest::addColumn<int>("hidden");
        QTest::newRow("markup") << QByteArray("<b>a</b> &amp;") << "<b>a</b> &amp;" << 0;
        QTest::newRow("other scripts") << QByteArray("é 漢 שלום ❤️") << "é 漢 שלום ❤️" << 0;
        QTest::newRow("bidirectional") << QByteArray("a\xE2\x80\xAEz\xE2\x81\xA6") << "a‹U+202E›z‹U+2066›" << 2;
        QTest::newRow("zero width") << QByteArray("r\xE2\x80\x8Bm") << "r‹U+200B›m" << 1;
        QTest::newRow("terminal") << QByteArray("\x1B[2K\r\x7F") << "‹U+001B›[2K‹U+000D›‹U+007F›" << 3;
        QTest::newRow("NUL") << QByteArray("x\0y", 3) << "x‹U+0000›y" << 1;
        QTest::newRow("other spaces") << QByteArray("\xC2\xA0\xE2\x80\xA8") << "‹U+00A0›‹U+2028›" << 2;
        QTest::newRow("blank letter") << QByteArray("\xE3\x85\xA4") << "‹U+3164›" << 1;
        QTest::newRow("tag") << QByteArray("\xF3\xA0\x81\x81") << "‹U+E0041›" << 1;
        QTest::newRow("selector") << QByteArray("x\xEF\xB8\x8F") << "x‹U+FE0F›" << 1;
        QTest::newRow("byte order mark") << QByteArray("\xEF\xBB\xBFx") << "‹U+FEFF›x" << 1;
        QTest::newRow("overlong") << QByteArray("\xC0\xAF") << "‹0xC0›‹0xAF›" << 2;
        QTest::newRow("Latin-1") << QByteArray("caf\xE9 x") << "caf‹0xE9› x" << 1;
    }
    void spellsOutWhatCannotBeSeen() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, shown);
        QCOMPARE(showLine(bytes.toStdString()).text, shown);
        QCOMPARE(visibleText(bytes.toStdString()), shown);
        QTEST(hiddenCharacterCount(bytes.toStdString()), "hidden");
    }

    void countsCells() {
        QCOMPARE(cellCount("a\tb"), 5);
        QCOMPARE(cellCount("漢e\xCC\x81"), 3);
        std::mt19937 random(1);
        for (int round = 0; round < 500; ++round) {
            const std::string bytes = randomBytes(random);
            QCOMPARE(std::size_t(cellCount(bytes)), showLine(bytes).cells.size());
        }
    }

    void anyBytesSurviveAnEditor() {
        std::mt19937 random(2);
        QTextDocument document;
        for (int round = 0; round < 1000; ++round) {
            const std::string bytes = randomBytes(random);
            const EditableText editable(bytes);
            document.setPlainText(editable.text());
            QCOMPARE(QByteArray::fromStdString(editable.bytes(document.toPlainText())),
                     QByteArray::fromStdString(bytes));
        }
    }

    void anEditChangesOnlyWhatItTouches_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        QTest::newRow("LF") << QByteArray("a\nx\n") << QByteArray("a\ny\nz\n");
        QTest::newRow("CRLF") << QByteArray("a\r\nx\r\n") << QByteArray("a\r\ny\r\nz\r\n");
        QTest::newRow("mixed") << QByteArray("a\r\nx\nb\r\n") << QByteArray("a\r\ny\nz\nb\r\n");
        QTest::newRow("BOM, no last newline") << QByteArray("\xEF\xBB\xBFx") << QByteArray("\xEF\xBB\xBFy\nz");
        QTest::newRow("Latin-1") << QByteArray("\xE9\nx\n") << QByteArray("\xE9\ny\nz\n");
    }
    void anEditChangesOnlyWhatItTouches() {
        QFETCH(QByteArray, before);
        const EditableText editable(before.toStdString());
        const QString edited = QString(editable.text()).replace(QRegularExpression("(?<!0)x"), "y\nz");
        QTEST(QByteArray::fromStdString(editable.bytes(edited)), "after");
    }

    void marksChangedWords_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::newRow("one word") << "return [total] * rate;" << "return [subtotal] * rate;";
        QTest::newRow("two places") << "f([a], b, [c])" << "f([x], b, [y])";
        QTest::newRow("insertion") << "call(a)" << "call(a[, extra])";
        QTest::newRow("trailing space") << "value = 1" << "value = 1[ ]";
        QTest::newRow("other scripts") << "name = [größe] + 1" << "name = [größer] + 1";
        QTest::newRow("nothing in common") << "alpha beta" << "gamma delta";
    }
    void marksChangedWords() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        const auto bare = [](QString line) { return line.remove('[').remove(']').toStdString(); };
        const ChangedWords marks = changedWords(bare(before), bare(after));
        QCOMPARE(bracketed(bare(before), marks.before), before.toStdString());
        QCOMPARE(bracketed(bare(after), marks.after), after.toStdString());
    }
};

SLOP_TEST(ReviewTextTest)
#include "text_test.moc"
