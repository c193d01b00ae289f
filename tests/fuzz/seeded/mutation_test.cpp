#include "../targets.h"
#include "support/test.h"

#include <QRandomGenerator>

namespace slop::test {

class MutationTest : public QObject {
    Q_OBJECT
private slots:
    void aParserKeepsItsPromisesOnDamagedInput_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; const FuzzTarget& target : fuzzTargets())
            QTest::newRow(target.name.c_str()) << index++;
    }
    void aParserKeepsItsPromisesOnDamagedInput() {
        QFETCH(int, index);
        const FuzzTarget& target = fuzzTargets().at(index);
        QRandomGenerator random(index);
        for (int round = 0; round < 500; ++round) {
            std::string input = target.sample;
            for (int damage = round % 4; damage > 0 && !input.empty(); --damage) {
                const auto somewhere = [&] { return random.bounded(int(input.size())); };
                const std::string piece = input.substr(somewhere(), random.bounded(8));
                input.replace(somewhere(), random.bounded(4), piece);
            }
            const Result<> kept = attempt([&] { target.run(input); });
            QVERIFY2(kept, kept ? "" : (kept.error().message + ": " + input).c_str());
        }
    }
};
SLOP_TEST(MutationTest)

} // namespace slop::test

#include "mutation_test.moc"
