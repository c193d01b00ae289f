#include "outside_app.h"
#include "protocol/changes.h"

namespace slop::test {
namespace {

Json rpcRequest(int id, const std::string& method, Json params = Json::object()) {
    return {{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", std::move(params)}};
}

Json toolRequest(int id, const std::string& name, Json arguments) {
    return rpcRequest(id, "tools/call", {{"name", name}, {"arguments", std::move(arguments)}});
}

Json writeRequest(int id) {
    return toolRequest(id, "write_file", {{"path", "a.txt"}, {"content", "new"}});
}

Json roundTrip(Mslop& server, const Json& request) {
    server.send(request);
    return server.receive();
}

} // namespace

class McpServerTest : public QObject {
    Q_OBJECT
private slots:
    void bothErasAreSpoken() {
        const Scratch scratch;
        Mslop server(scratch.project(), {"mcp"});
        const auto agreed = [&](const char* asked) {
            return roundTrip(server, rpcRequest(1, "initialize", {{"protocolVersion", asked}}))
                .at("result")
                .at("protocolVersion");
        };
        QCOMPARE(agreed("2024-11-05"), Json("2024-11-05"));
        QCOMPARE(agreed("1999-01-01"), Json("2025-11-25"));
        QVERIFY(!roundTrip(server, rpcRequest(2, "tools/list")).at("result").contains("resultType"));

        const auto stateless = [&](const char* method, const char* revision) {
            return roundTrip(
                server, rpcRequest(3, method, {{"_meta", {{"io.modelcontextprotocol/protocolVersion", revision}}}}));
        };
        QCOMPARE(stateless("server/discover", "2026-07-28").at("result").at("supportedVersions").at(0),
                 Json("2026-07-28"));
        QCOMPARE(stateless("tools/list", "2026-07-28").at("result").at("resultType"), Json("complete"));
        QCOMPARE(stateless("tools/list", "2099-01-01").at("error").at("code"), Json(-32022));
    }

    void badMessagesGetErrorsAndTheServerGoesOn() {
        const Scratch scratch;
        Mslop server(scratch.project(), {"mcp"});
        server.process.write("{oops\r\n\n");
        QCOMPARE(server.receive().at("error").at("code"), Json(-32700));
        QCOMPARE(roundTrip(server, rpcRequest(1, "nothing")).at("error").at("code"), Json(-32601));
        QCOMPARE(roundTrip(server, rpcRequest(2, "tools/call", 5)).at("error").at("code"), Json(-32602));
        QCOMPARE(roundTrip(server, toolRequest(3, "nothing", {})).at("error").at("code"), Json(-32602));
        QCOMPARE(roundTrip(server, toolRequest(4, "read_file", {})).at("result").at("isError"), Json(true));
    }

    void withNoAppReadsWorkAndWritesFail() {
        const Scratch scratch;
        scratch.write({{"a.txt", "old"}, {".env", "KEY=top-secret"}});
        Mslop server(scratch.project(), {"mcp"});
        QVERIFY_CONTAINS(dumpJson(roundTrip(server, writeRequest(1))), "not running");
        QCOMPARE(roundTrip(server, toolRequest(2, "read_file", {{"path", ".env"}})).at("result").at("isError"),
                 Json(true));
        server.send(toolRequest(3, "read_file", {{"path", "a.txt"}}));
        server.process.closeWriteChannel();
        QVERIFY_CONTAINS(dumpJson(server.receive()), "old");
        QCOMPARE(server.exitCode(), 0);
    }

    void anApprovedWriteLandsAndCanBeUndone() {
        OutsideApp app(Tree{{"a.txt", "old"}});
        Mslop server(app.scratch.project(), {"mcp"});
        roundTrip(server, rpcRequest(1, "initialize", {{"clientInfo", {{"name", "Editor"}}}}));
        server.send(writeRequest(2));
        const Approval approval = app.nextApproval();
        QCOMPARE(approval.origin.label, std::string("Editor"));
        QVERIFY_CONTAINS(dumpJson(roundTrip(server, toolRequest(3, "read_file", {{"path", "a.txt"}}))), "old");
        app.decide(approval, Decision::Approve);
        QCOMPARE(server.receive().at("result").at("isError"), Json(false));
        QCOMPARE(app.scratch.read("a.txt"), std::string("new"));
        call(app.bus(), UndoChange{call(app.bus(), ListChanges{}).changes.at(0).id});
        QCOMPARE(app.scratch.read("a.txt"), std::string("old"));
    }

    void cancellingOrLeavingWithdrawsTheRequest() {
        OutsideApp app;
        Mslop server(app.scratch.project(), {"mcp"});
        server.send(writeRequest(1));
        app.nextApproval();
        server.send({{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", 1}}}});
        app.waitForEmptyInbox();
        server.send(writeRequest(2));
        app.nextApproval();
        server.process.closeWriteChannel();
        app.waitForEmptyInbox();
        QCOMPARE(server.exitCode(), 0);
        QVERIFY(server.process.readAll().isEmpty() && app.scratch.tree().empty());
    }

    void aToolThatIsTurnedOffIsNeitherOfferedNorRun() {
        const OutsideApp app(Tree{{"manual_slop.toml", "[agent.tools]\nwrite_file = false\n"}});
        Mslop server(app.scratch.project(), {"mcp"});
        const std::string listed = dumpJson(roundTrip(server, rpcRequest(1, "tools/list")));
        QVERIFY(contains(listed, "\"name\":\"edit_file\"") && !contains(listed, "\"name\":\"write_file\""));
        QVERIFY_CONTAINS(dumpJson(roundTrip(server, writeRequest(2))), "turned off");
        QVERIFY_CONTAINS(dumpJson(ask(app.server, "POST /api/tools/call", dumpJson(writeRequest(3).at("params"))).body),
                         "turned off");
    }

    void theToolCommandFollowsTheSameRules() {
        OutsideApp app(Tree{{"sub/a.txt", "old"}});
        const QString write = QString::fromStdString(dumpJson({{"path", "a.txt"}, {"content", "new"}}));
        Mslop elsewhere(app.scratch.project() / "sub", {"tool", "write_file", write});
        QCOMPARE(elsewhere.exitCode(), 1);
        QVERIFY_CONTAINS(elsewhere.process.readAllStandardError().toStdString(), "The app has");
        QCOMPARE(Mslop(app.scratch.project(), {"tool", "write_file", "[]"}).exitCode(), 2);
        for (const Decision decision : {Decision::Reject, Decision::Approve}) {
            const Mslop tool(app.scratch.project(), {"tool", "write_file", write});
            app.decide(app.nextApproval(), decision);
            QCOMPARE(tool.exitCode(), decision == Decision::Approve ? 0 : 1);
            QCOMPARE(app.scratch.tree().contains("a.txt"), decision == Decision::Approve);
        }
    }
};
SLOP_TEST(McpServerTest)

} // namespace slop::test

#include "mcp_test.moc"
