#pragma once

#include "agent/models/models.h"
#include "agent/models/stepper.h"
#include "protocol/usage.h"
#include "runtime/host.h"
#include "support/model_server.h"
#include "support/scratch.h"
#include "support/test.h"

Q_DECLARE_METATYPE(slop::test::Dialect)

namespace slop::test {

/// Models in a scratch project, with a conversation that grows as the turn loop would grow it.
class Rig {
public:
    explicit Rig(const std::string& config);

    /// As after a restart.
    void reopen(const std::string& config);
    agent::Models& models() { return host->get<agent::Models>(); }
    /// The plugin of the provider "test", with no network.
    agent::EndpointPtr endpoint();

    void say(const std::string& text);
    /// A good reply joins the conversation, with a result for each call.
    agent::ModelReply ask();
    /// The problem that ask() ends with. Throws if there is none.
    Problem fail();
    std::unique_ptr<QObject> start();
    Financials financials() { return call(bus, GetFinancials{}); }

    Scratch scratch;
    Bus bus;
    std::optional<runtime::Host> host;
    agent::ModelRequest request;

    std::string streamed;
    std::string reasoned;
    std::vector<std::int64_t> retry_delays;
    std::optional<agent::ModelReply> reply;
};

/// A table for the provider "test" that needs no key.
std::string configFor(const std::string& plugin, const std::string& base_url);
/// Adds the column "dialect", and a row for each.
void addDialectRows();

} // namespace slop::test
