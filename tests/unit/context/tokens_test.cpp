#include "context/calibration.h"
#include "context/tokens.h"
#include "support/test.h"

namespace slop::test {

class TokensTest : public QObject {
    Q_OBJECT
private slots:
    void theEstimateIsNearO200k_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("counted");
        QTest::newRow("python")
            << "def total(self, tax: float = 0.0) -> float:\n    \"\"\"The price of every item, with tax.\"\"\"\n    "
               "subtotal = sum(item.price * item.count for item in self.items)\n    if self.coupon is not None:\n      "
               "  subtotal -= self.coupon.discount(subtotal)\n    return round(subtotal * (1 + tax), 2)\n"
            << 75;
        QTest::newRow("c++")
            << "std::optional<int> findLine(const std::vector<std::string>& lines, std::string_view wanted) {\n    for "
               "(std::size_t index = 0; index < lines.size(); ++index)\n        if (lines[index] == wanted)\n          "
               "  return static_cast<int>(index) + 1;\n    return std::nullopt;\n}\n"
            << 73;
        QTest::newRow("prose") << "The shop opens at nine, and by then the bread has to be on the shelves. Whoever "
                                  "comes in first counts the change, turns on the lights and writes down what was left "
                                  "over from the day before, so that the next order can be smaller.\n"
                               << 51;
        QTest::newRow("chinese")
            << "这个程序会先读取项目中的所有文件，然后根据用户选择的视图生成上下文。如果内容超过了预算，最不相关的文件"
               "会被缩短，直到总数符合要求为止。每一次修改都需要用户确认，而且可以随时撤销。\n"
            << 57;
        QTest::newRow("japanese")
            << "このプログラムは、まずプロジェクトのすべてのファイルを読み込み、ユーザーが選んだ表示方法に従ってコンテ"
               "キストを作成します。予算を超えた場合は、関連性の低いファイルから順に短くなります。\n"
            << 66;
        QTest::newRow("korean")
            << "이 프로그램은 먼저 프로젝트의 모든 파일을 읽은 다음 사용자가 선택한 보기에 따라 컨텍스트를 만듭니다. "
               "예산을 초과하면 관련성이 가장 낮은 파일부터 차례로 줄어듭니다.\n"
            << 50;
    }
    void theEstimateIsNearO200k() {
        QFETCH(QString, text);
        QFETCH(int, counted);
        // Texts this short stray further than whole files do.
        const std::int64_t estimate = context::estimateTokens(text.toStdString());
        QVERIFY2(std::abs(estimate - counted) <= counted * 15 / 100, std::to_string(estimate).c_str());
    }

    void noByteIsFree() {
        QCOMPARE(context::estimateTokens(""), 0);
        for (int byte = 0; byte < 128; ++byte)
            QVERIFY(context::estimateTokens(std::string(6400, static_cast<char>(byte))) >= 100);
    }

    void reportedUsageCalibratesEachModel() {
        context::Calibration calibration;
        calibration.observe("a", 1000, 1400);
        calibration.observe("a", 1000, 1200);
        calibration.observe("a", 1000, 0);
        calibration.observe("a", 1000, 90'000);
        QCOMPARE(calibration.scaled("a", 100), 130);
        QCOMPARE(calibration.scaled("b", 100), 100);
    }
};
SLOP_TEST(TokensTest)

} // namespace slop::test

#include "tokens_test.moc"
