#pragma once

#include "loader/plugins.h"
#include "protocol/agents.h"
#include "protocol/conversation.h"

namespace slop::agent {

/// How to start a program that speaks the Agent Client Protocol.
struct AgentProfile {
    std::string label;
    std::vector<std::string> command;
    /// The option that names the model.
    std::optional<std::string> model_option;
    std::vector<std::string> models;
    std::map<std::string, std::string> env;
    std::vector<std::string> pass_env;
    /// A variable that moves the program's settings and state to a folder that lasts for one turn.
    std::optional<std::string> home_variable;
    /// For `authenticate`, when the program has such a folder and so knows nothing of the user.
    std::optional<std::string> auth_method;
    SLOP_FIELDS(label, command, model_option, models, env, pass_env, home_variable, auth_method)

    /// From the user's configuration alone.
    std::vector<std::string> writable;

    std::optional<Problem> missingProgram() const;
};

/// The agent programs of the plugins and of the user's configuration.
class AgentPrograms : public QObject {
public:
    AgentPrograms(Bus& bus, const store::Configuration& configuration, const loader::Plugins& plugins);

    /// The profile for a model such as "NAME/default", with the model among its arguments.
    std::optional<AgentProfile> find(const std::string& model) const;

private:
    std::optional<AgentProfile> profile(const std::string& name) const;

    const store::Configuration& configuration_;
    const loader::Plugins& plugins_;
};

} // namespace slop::agent
