#include "context/slices.h"
#include "support/test.h"

namespace slop::test {
namespace {

/// One line for each letter; a dot is a blank line.
std::string linesOf(const QString& letters) {
    return QString(letters.split("", Qt::SkipEmptyParts).join('\n') + '\n').remove('.').toStdString();
}

} // namespace

class SlicesTest : public QObject {
    Q_OBJECT
private slots:
    void slicesFollowEdits_data() {
        QTest::addColumn<QString>("after");
        QTest::addColumn<int>("first");
        QTest::addColumn<QString>("shown");
        QTest::newRow("no edit") << "abc}.defg}.hij}" << 6 << "defg}";
        QTest::newRow("lines above") << "xyzabc}.xy}.defg}.hij}" << 13 << "defg}";
        QTest::newRow("less above") << "defg}.hij}" << 1 << "defg}";
        QTest::newRow("lines within") << "abc}.dxefgyy}.hij}" << 6 << "dxefgyy}";
        QTest::newRow("less within") << "abc}.dg}.hij}" << 6 << "dg}";
        QTest::newRow("lines just below") << "abc}.defg}xy}.hij}" << 6 << "defg}";
        QTest::newRow("a new first line") << "zabc}.Defg}.hij}" << 7 << "Defg}";
        QTest::newRow("moved") << "abc}.hij}.defg}" << 11 << "defg}";
        QTest::newRow("all new") << "uvwxyzuvwxyz" << 0 << "";
    }
    void slicesFollowEdits() {
        QFETCH(QString, after);
        QFETCH(int, first);
        QFETCH(QString, shown);
        const std::array slices{*context::anchorSlice({6, 10}, linesOf("abc}.defg}.hij}"))};
        const Result<std::string> text = context::sliceText(slices, linesOf(after));
        if (first == 0)
            QVERIFY_CONTAINS(text.error().message, "no longer in the file");
        else
            QCOMPARE(*text, QString("[lines %1-%2]\n").arg(first).arg(first + shown.size() - 1).toStdString() +
                                linesOf(shown));
    }

    void ofEqualPlacesTheNearestIsTaken() {
        const std::string text = linesOf(QString("abc").repeated(20));
        const std::array slices{*context::anchorSlice({31, 36}, text)};
        QCOMPARE(*context::sliceText(slices, text), "[lines 31-36]\n" + linesOf("abcabc"));
    }

    void aRangeMustStartInTheFile() {
        QCOMPARE(context::anchorSlice({2, 99}, "a\nb\n")->end_line, 2);
        for (const Slice& slice : {Slice{0, 1}, Slice{3, 3}, Slice{2, 1}})
            QVERIFY_CONTAINS(context::anchorSlice(slice, "a\nb\n").error().message, "with 2 lines");
    }
};
SLOP_TEST(SlicesTest)

} // namespace slop::test

#include "slices_test.moc"
