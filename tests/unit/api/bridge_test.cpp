#include "api/outside/hook_settings.h"
#include "outside_app.h"
#include "protocol/projects.h"

namespace slop::test {
namespace {

struct BridgeRun : Mslop {
    BridgeRun(const OutsideApp& app, const QString& agent, const std::string& tool, const Json& input,
              const QStringList& flags = {})
        : Mslop(app.scratch.home(), QStringList{"bridge", agent} + flags) {
        send({{"cwd", (app.scratch.project() / "src").string()}, {"tool_name", tool}, {"tool_input", input}});
        process.closeWriteChannel();
    }
};

/// The decision and its reason, which must be all that the hook prints.
std::pair<std::string, std::string> decisionOf(Mslop& bridge) {
    if (bridge.exitCode() != 0)
        return {"a failed hook", ""};
    const Json answer = *parseJson(bridge.process.readAllStandardOutput().toStdString());
    const Json claude = answer.value("hookSpecificOutput", Json::object());
    return {claude.value("permissionDecision", answer.value("decision", "none")),
            claude.value("permissionDecisionReason", answer.value("reason", ""))};
}

} // namespace

class BridgeTest : public QObject {
    Q_OBJECT
private slots:
    void editsAreShownAsDiffsAndNeverPerformed_data() {
        QTest::addColumn<QString>("agent");
        QTest::addColumn<QString>("tool");
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("after");
        const auto row = [](const char* agent, const char* tool, Json input, const char* after) {
            input["file_path"] = "a.txt";
            QTest::newRow(tool) << agent << tool << dumpJson(input).c_str() << after;
        };
        row("gemini", "write_file", {{"content", "z\n"}}, "z\r\n");
        row("gemini", "replace", {{"old_string", "x"}, {"new_string", "$&"}, {"allow_multiple", true}},
            "$&\r\ny\r\n$&\r\n");
        row("claude", "Write", {{"content", "z\n"}}, "z\n");
        row("claude", "Edit", {{"old_string", "x\ny"}, {"new_string", "y\nz"}}, "y\r\nz\r\nx\r\n");
        const Json steps{{{"old_string", "y"}, {"new_string", "x"}},
                         {{"old_string", "x"}, {"new_string", "z"}, {"replace_all", true}}};
        row("claude", "MultiEdit", {{"edits", steps}}, "z\r\nz\r\nz\r\n");
    }
    void editsAreShownAsDiffsAndNeverPerformed() {
        QFETCH(QString, agent);
        QFETCH(QString, tool);
        QFETCH(QString, input);
        QFETCH(QString, after);
        const Tree files{{"src/a.txt", "x\r\ny\r\nx\r\n"}};
        OutsideApp app(files);
        BridgeRun bridge(app, agent, tool.toStdString(), *parseJson(input.toStdString()));
        const Approval approval = app.nextApproval();
        QCOMPARE(approval.changes.at(0).path, std::string("src/a.txt"));
        QCOMPARE(approval.changes.at(0).after.value_or(""), after.toStdString());
        app.decide(approval, Decision::Approve);
        QCOMPARE(decisionOf(bridge).first, std::string("allow"));
        QVERIFY(app.scratch.tree() == files);
    }

    void aScriptIsShownWholeAndTheReasonGoesBack() {
        OutsideApp app;
        BridgeRun bridge(app, "claude", "Bash", {{"command", "true\nrm a"}, {"dangerouslyDisableSandbox", true}});
        const Approval approval = app.nextApproval();
        QCOMPARE(approval.script.value_or(""), std::string("true\nrm a"));
        QVERIFY_CONTAINS(approval.arguments.value_or(""), "dangerouslyDisableSandbox");
        app.decide(approval, Decision::Reject, "Keep that file");
        const auto [decision, reason] = decisionOf(bridge);
        QCOMPARE(decision, std::string("deny"));
        QVERIFY_CONTAINS(reason, "Keep that file");
    }

    void whatCannotBeDiffedIsShownAsArguments() {
        OutsideApp app({{".env", "KEY=top-secret\n"}, {"../outer.txt", "top-secret\n"}});
        for (const char* tool : {"Edit", "mcp__db__query"})
            for (const char* path : {"../.env", "../../outer.txt"}) {
                BridgeRun bridge(app, "claude", tool,
                                 {{"file_path", path}, {"old_string", "top"}, {"new_string", "b"}});
                const Approval approval = app.nextApproval();
                QVERIFY_CONTAINS(approval.arguments.value_or(""), path);
                QVERIFY(!contains(dumpJson(toJson(approval)), "top-secret"));
                app.decide(approval, Decision::Reject);
            }
    }

    void someCallsNeedNoPrompt_data() {
        QTest::addColumn<QString>("agent");
        QTest::addColumn<QString>("tool");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("decision");
        const auto row = [](const char* agent, const char* tool, const char* path, const char* decision) {
            QTest::addRow("%s %s %s", agent, tool, path) << agent << tool << path << decision;
        };
        row("gemini", "read_file", "a.txt", "allow");
        row("claude", "Read", "a.txt", "allow");
        row("claude", "Read", "../../home/notes.txt", "none");
        row("claude", "Read", "~/notes.txt", "none");
        row("claude", "ExitPlanMode", "a.txt", "none");
        row("claude", "Edit", "a.txt", "deny");
        row("gemini", "run_shell_command", "a.txt", "deny");
    }
    void someCallsNeedNoPrompt() {
        QFETCH(QString, agent);
        QFETCH(QString, tool);
        QFETCH(QString, path);
        QFETCH(QString, decision);
        const OutsideApp app(Tree{{"src/a.txt", "x x"}});
        BridgeRun bridge(app, agent, tool.toStdString(),
                         {{"file_path", path.toStdString()}, {"old_string", "x"}, {"new_string", "y"}});
        QCOMPARE(decisionOf(bridge).first, decision.toStdString());
    }

    void everyFailureIsADenial() {
        OutsideApp app;
        const Json input{{"command", "true"}};
        const auto denies = [](Mslop& bridge) { return decisionOf(bridge).first == "deny"; };
        for (const QStringList& flags : {QStringList{"--timeout", "0.2"}, QStringList{"--timeout", "soon"},
                                         QStringList{"--connection-file", "missing.json"}}) {
            BridgeRun bridge(app, "gemini", "run_shell_command", input, flags);
            QVERIFY(denies(bridge));
            app.waitForEmptyInbox();
        }
        Mslop starved(app.scratch.project(), {"bridge", "claude", "--timeout", "0.2"});
        QVERIFY(denies(starved));

        BridgeRun stopped(app, "claude", "Bash", input);
        app.nextApproval();
        stopped.process.terminate();
        QVERIFY(denies(stopped));
        app.waitForEmptyInbox();

        BridgeRun orphaned(app, "claude", "Bash", input);
        app.nextApproval();
        call(app.bus(), OpenProject{app.scratch.home().string()});
        QVERIFY(denies(orphaned));
    }

    void theHeadlessContextLoosensOnlyAnOptedInBridge() {
        OutsideApp app;
        qputenv("GEMINI_CLI_HOOK_CONTEXT", "mma_headless");
        const auto unset = qScopeGuard([] { qunsetenv("GEMINI_CLI_HOOK_CONTEXT"); });
        BridgeRun opted_in(app, "gemini", "run_shell_command", {{"command", "true"}}, {"--allow-headless"});
        QCOMPARE(decisionOf(opted_in).first, std::string("allow"));
        const BridgeRun plain(app, "gemini", "run_shell_command", {{"command", "true"}});
        app.decide(app.nextApproval(), Decision::Reject);
        const Mslop ours(app.scratch.project(), {"tool", "run_shell", "{\"script\": \"true\"}"});
        QCOMPARE(app.nextApproval().tool, std::string("run_shell"));
    }

    void installingKeepsEveryOtherByte_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::newRow("empty") << QByteArray();
        QTest::newRow("no members") << QByteArray("{ /* none */ }");
        QTest::newRow("BOM, CRLF, comments")
            << QByteArray("\xEF\xBB\xBF{\r\n\t\"z\": \"\\\\\\\"}//\", // ]\r\n\t\"a\": 1.50\r\n}\r\n");
        QTest::newRow("other events") << QByteArray("{\"hooks\": {\"AfterTool\": []}, \"a\": null}");
        QTest::newRow("other hooks") << QByteArray(
            "{\"hooks\":{\"BeforeTool\":[{\"hooks\":[{\"command\":\"lint\"}]}]}}");
    }
    void installingKeepsEveryOtherByte() {
        QFETCH(QByteArray, before);
        const api::HookDialect& gemini = api::hookDialect("gemini");
        const std::string once = api::withHook(before.toStdString(), gemini, {"/old/mslop"});
        const std::string twice = api::withHook(once, gemini, {"/it's/mslop", 20});
        QCOMPARE(twice, api::withHook(before.toStdString(), gemini, {"/it's/mslop", 20}));
        const Json hook = Json::parse(twice, nullptr, true, true).at("hooks").at("BeforeTool").back().at("hooks").at(0);
        QCOMPARE(hook.at("timeout"), Json(30'000));
        const auto split = std::ranges::mismatch(before, twice).in1;
        QVERIFY(twice.ends_with(std::string(split, before.end())));
        QVERIFY(!before.contains("\r\n") ||
                QByteArray::fromStdString(twice).count('\n') == std::ranges::count(twice, '\r'));
    }

    void theInstalledCommandRunsAndDeniesWithoutTheProgram() {
        const Scratch scratch;
        const QStringList install{"bridge", "install", "claude", "--project", "."};
        scratch.write({{".claude/settings.local.json", "{oops"}});
        QCOMPARE(Mslop(scratch.project(), install).exitCode(), 1);
        QCOMPARE(scratch.read(".claude/settings.local.json"), std::string("{oops"));
        scratch.write({{".claude/settings.local.json", ""}});
        QCOMPARE(Mslop(scratch.project(), install).exitCode(), 0);

        const auto run = [](const std::string& settings) {
            const Json hook = Json::parse(settings).at("hooks").at("PreToolUse").at(0).at("hooks").at(0);
            Mslop shell(".", {"-c", QString::fromStdString(hook.at("command"))}, "/bin/sh");
            shell.send({{"tool_name", "Read"}});
            shell.process.closeWriteChannel();
            return decisionOf(shell).first;
        };
        QCOMPARE(run(scratch.read(".claude/settings.local.json")), std::string("allow"));
        QCOMPARE(run(api::withHook("", api::hookDialect("claude"), {scratch.root() / "it's gone/mslop"})),
                 std::string("deny"));
    }
};
SLOP_TEST(BridgeTest)

} // namespace slop::test

#include "bridge_test.moc"
