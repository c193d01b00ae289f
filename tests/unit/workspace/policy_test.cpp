#include "support/scratch.h"
#include "support/test.h"
#include "workspace/secrets.h"
#include "workspace/workspace.h"

#include <QRandomGenerator>
#include <sys/stat.h>

#include <QStringEncoder>

namespace slop::test {

using workspace::Access;
using workspace::Workspace;

class PolicyTest : public QObject {
    Q_OBJECT
private slots:
    void resolving_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("outcome");
        const auto row = [](const char* path, const char* outcome) { QTest::newRow(path) << path << outcome; };
        row("src/a.py", "=src/a.py");
        row("./src//../src/a.py", "=src/a.py");
        row("new/folder/b.py", "=new/folder/b.py");
        row("../project/src/a.py", "=src/a.py");
        row("inward", "=src/a.py");
        row("dangling_inward", "=src/later.py");
        row(".gitignore", "=.gitignore");
        row(".github/ci.yml", "=.github/ci.yml");
        row(".env.example", "=.env.example");
        row("id_rsa.pub", "=id_rsa.pub");
        row("src/credentials.py", "=src/credentials.py");
        row("venv/.env/lib.py", "=venv/.env/lib.py");
        row("../outside.txt", "outside the project");
        row("../project-two/a", "outside the project");
        row("/etc/hostname", "outside the project");
        row("outward/outside.txt", "outside the project");
        row("missing/../outward/outside.txt", "outside the project");
        row("dangling_outward", "outside the project");
        row("loop", "too many symbolic links");
        row("src", "is a folder");
        for (const char* path : {".git/hooks/pre-commit", ".GIT/config", ".git./config", "GIT~1/config", "sub/.git",
                                 ".g\u200Cit/config", "to_git/config"})
            row(path, "is in .git");
        for (const char* path : {".env", ".ENV", ".env ", ".env::$DATA", "a/.env.local", "prod.env", "id_ed25519",
                                 "tls.key", ".aws/config", "secrets.yaml", ".netrc", "to_secret"})
            row(path, "withheld");
    }
    void resolving() {
        QFETCH(QString, path);
        QFETCH(QString, outcome);
        const Scratch scratch;
        scratch.write({{"src/a.py", ""}, {".env", ""}, {".git/config", ""}, {"../outside.txt", ""}});
        for (const auto& [link, target] : Tree{{"inward", "src/a.py"},
                                               {"dangling_inward", "src/later.py"},
                                               {"outward", ".."},
                                               {"dangling_outward", "../later.txt"},
                                               {"loop", "loop"},
                                               {"to_git", ".git"},
                                               {"to_secret", ".env"}})
            fs::create_symlink(target, scratch.project() / link);
        const auto resolved = Workspace(scratch.project()).resolve(path.toStdString(), Access::Write);
        if (outcome.startsWith('='))
            QCOMPARE(*resolved, outcome.mid(1).toStdString());
        else
            QVERIFY_CONTAINS(resolved ? *resolved : resolved.error().message, outcome.toStdString());
    }

    void theUserLetsOneSecretThrough() {
        const Scratch scratch;
        const std::string token = "\nghp_" + std::string(36, 'a');
        scratch.write({{".env", "A=1"}, {"b/.env", "B=1"}, {"a.py", token}, {"b.py", token}});
        const Workspace workspace(scratch.project(), {{scratch.project() / ".env", scratch.project() / "a.py"}});
        QCOMPARE(*workspace.read(".env"), std::string("A=1"));
        QCOMPARE(*workspace.readText("a.py"), token);
        QCOMPARE(workspace.read("b/.env").error().code, ErrorCode::Forbidden);
        QVERIFY_CONTAINS(workspace.readText("b.py").error().message, "line 2 holds a GitHub token");
    }

    void commandsLoseIgnoredSecretsButKeepCertificates() {
        const Scratch scratch;
        scratch.write({{".gitignore", ".env\n"},
                       {".env", ""},
                       {"a/key.pem", "-----BEGIN PRIVATE"},
                       {"a/cert.pem", "-----BEGIN CERT"},
                       {".npmrc", "fund=false"},
                       {"a/.npmrc", "//host/:_authToken=1"},
                       {"a/b.py", ""}});
        QCOMPARE(toJson(*Workspace(scratch.project()).secretFiles()), (Json{".env", "a/.npmrc", "a/key.pem"}));
    }

    void secretsInText_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("kind");
        const auto row = [](const char* name, const QString& text, const char* kind) {
            QTest::newRow(name) << text << kind;
        };
        const QString begin = QString("-----BEGIN RSA PRIVATE") + " KEY-----";
        const QString body(64, 'M');
        row("pem", begin + "\n" + body, "a private key");
        row("pem, crlf and indented", "key: |\r\n  " + begin + "\r\n  abc\r\n", "a private key");
        row("pem in json", "{\"key\": \"" + begin + "\\nMIIE\\n\"}", "a private key");
        row("pem in joined strings", "\"" + begin + "\" +\n\"" + body + "\"", "a private key");
        row("pgp", QString("-----BEGIN PGP PRIVATE") + " KEY BLOCK-----\n\nlQ", "a private key");
        row("the first line alone", "if line == \"" + begin + "\":\n    pass\n", "");
        row("a public key", "-----BEGIN PUBLIC KEY-----\n" + body, "");
        row("aws", "id=AKIA" + QString(16, 'B') + ";", "an AWS access key");
        row("aws, too long", "AKIA" + QString(17, 'B'), "");
        row("anthropic", "sk-ant-api03-" + body, "an Anthropic key");
        row("openai", "'sk-" + body + "'", "an API key");
        row("after an escape", "a\\nxoxb-" + body, "a Slack token");
        row("in a url", "token%3Dghp_" + body, "a GitHub token");
        row("a placeholder", "sk-ant-... or ghp_YOUR_TOKEN_GOES_HERE_PLEASE_THANK_YOU", "");
        row("a css class", "sk-fading-circle-with-a-very-long-class-name", "");
        row("inside a word", "disk-" + body, "");
    }
    void secretsInText() {
        QFETCH(QString, text);
        QFETCH(QString, kind);
        const std::string bytes = text.toStdString();
        QCOMPARE(std::string(workspace::findSecret(bytes).value_or(workspace::FoundSecret()).kind), kind.toStdString());
    }

    void aTokenIsFoundWhereverItLies() {
        QRandomGenerator random(7);
        for (int round = 0; round < 2000; ++round) {
            std::string text(random.bounded(120), ' ');
            for (char& letter : text)
                letter = "abcdefghijklmnopqrst_ \n="[random.bounded(24)];
            const std::size_t offset = text.size() + 1;
            text += " AKIA" + std::string(16, 'Q') + (round % 2 == 0 ? "" : "\n");
            QCOMPARE(workspace::findSecret(text).value().offset, offset);
        }
    }

    void textIsIncludedCorrectlyOrRefusedWithTheReason_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QByteArray>("outcome");
        const auto row = [](const char* name, const QByteArray& bytes, const QByteArray& outcome) {
            QTest::newRow(name) << bytes << outcome;
        };
        row("bom", "\xEF\xBB\xBFé\r\n", "=é\r\n");
        row("empty", "", "=");
        row("utf-16le", QByteArray("\xFF\xFE\xE9\0\n\0", 6), "=é\n");
        row("utf-16be", QByteArray("\xFE\xFF\0\xE9\0\n", 6), "=é\n");
        row("a token in utf-16",
            QStringEncoder(QStringConverter::Utf16, QStringConverter::Flag::WriteBom).encode("ghp_" + QString(36, 'a')),
            "holds a GitHub token");
        row("latin-1", "caf\xE9\n", "legacy encoding");
        row("binary", QByteArray("a\0b", 3), "binary");
        row("minified", QByteArray("a=1;").repeated(5000), "minified");
        row("long paragraphs", (QByteArray("word ").repeated(150) + "\n").repeated(20),
            "=" + (QByteArray("word ").repeated(150) + "\n").repeated(20));
        row("huge", QByteArray("a\n").repeated(3 << 20), "too large");
    }
    void textIsIncludedCorrectlyOrRefusedWithTheReason() {
        QFETCH(QByteArray, bytes);
        QFETCH(QByteArray, outcome);
        const Scratch scratch;
        scratch.write({{"a", bytes.toStdString()}});
        const auto text = Workspace(scratch.project()).readText("a");
        if (outcome.startsWith('='))
            QCOMPARE(*text, outcome.mid(1).toStdString());
        else
            QVERIFY_CONTAINS(text.error().message, outcome.toStdString());
    }

    void aNamedPipeIsRefusedWithoutWaiting() {
        const Scratch scratch;
        QCOMPARE(::mkfifo((scratch.project() / "pipe").c_str(), 0600), 0);
        const Workspace workspace(scratch.project());
        QVERIFY_CONTAINS(workspace.read("pipe").error().message, "not a regular file");
        QCOMPARE(workspace.list()->skipped.at(0).path, std::string("pipe"));
    }

    void aStampSeesAnEditThatKeepsSizeAndTime() {
        const Scratch scratch;
        const Workspace workspace(scratch.project());
        const auto settled = [&] {
            waitUntil([&] { return workspace.stamp("a")->stamp != 0; });
            return workspace.stamp("a")->stamp;
        };
        scratch.write({{"a", "one"}});
        const auto time = fs::last_write_time(scratch.project() / "a");
        const std::uint64_t before = settled();
        scratch.write({{"a", "two"}});
        fs::last_write_time(scratch.project() / "a", time);
        QVERIFY(settled() != before);
        QCOMPARE(workspace.list()->files.at(0).stamp, settled());
    }
};
SLOP_TEST(PolicyTest)

} // namespace slop::test

#include "policy_test.moc"
