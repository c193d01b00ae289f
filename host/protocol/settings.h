#pragma once

#include "protocol/command.h"
#include "protocol/context_item.h"

namespace slop {

struct ProviderSettings {
    /// The provider's own name when absent.
    std::optional<std::string> plugin;
    std::optional<std::string> base_url;
    std::optional<std::string> api_key_env;
    /// Offered in the model picker.
    std::vector<std::string> models;
    std::optional<std::int64_t> context_window;
    std::optional<std::int64_t> max_output_tokens;
    /// The table's other keys, which the plugin defines.
    Json options;
    SLOP_FIELDS(plugin, base_url, api_key_env, models, context_window, max_output_tokens, options)
};

/// USD per million tokens.
struct Price {
    double input = 0;
    double output = 0;
    std::optional<double> cache_read;
    std::optional<double> cache_write;
    SLOP_FIELDS(input, output, cache_read, cache_write)
};

struct LimitSettings {
    std::optional<double> max_cost_usd;
    std::optional<std::int64_t> max_storage_mb;
    SLOP_FIELDS(max_cost_usd, max_storage_mb)
};

struct TierSettings {
    std::optional<std::string> model;
    std::optional<std::string> retry_model;
    std::optional<std::string> effort;
    std::optional<std::string> prompt;
    std::vector<std::string> tools;
    std::optional<std::int64_t> context_budget;
    /// Added to the context of each of the tier's workers.
    std::vector<ContextItem> files;
    SLOP_FIELDS(model, retry_model, effort, prompt, tools, context_budget, files)
};

struct McpServerSettings {
    std::vector<std::string> command;
    std::map<std::string, std::string> env;
    std::optional<std::string> url;
    std::optional<std::string> token_env;
    /// The server's tools that run without asking.
    std::vector<std::string> read_only;
    std::optional<double> timeout_s;
    SLOP_FIELDS(command, env, url, token_env, read_only, timeout_s)
};

/// A program that speaks the Agent Client Protocol.
struct AgentProgramSettings {
    std::vector<std::string> command;
    std::map<std::string, std::string> env;
    /// Variables of ours that it needs, such as its key.
    std::vector<std::string> pass_env;
    /// Folders outside its copy of the project that it may read and write.
    std::vector<std::string> writable;
    SLOP_FIELDS(command, env, pass_env, writable)
};

struct CommandSettings {
    /// Added to what a confined command may write.
    std::vector<std::string> writable;
    /// Variables that commands get although their names look secret.
    std::vector<std::string> pass_env;
    SLOP_FIELDS(writable, pass_env)
};

/// config.toml, the user's own.
struct UserSettings {
    std::optional<std::string> model;
    std::optional<std::string> effort;
    std::optional<std::string> system_prompt;
    /// A command line in which {file} and {line} are replaced.
    std::optional<std::string> editor;
    std::optional<std::string> theme;
    std::map<std::string, ProviderSettings> providers;
    std::map<std::string, Price> prices;
    LimitSettings limits;
    /// Keyed "1" to "4".
    std::map<std::string, TierSettings> tiers;
    std::map<std::string, McpServerSettings> mcp_servers;
    std::map<std::string, AgentProgramSettings> agents;
    /// Whether each plugin is enabled.
    std::map<std::string, bool> plugins;
    CommandSettings commands;
    /// Absolute paths of files that the secret checks let through.
    std::vector<std::string> allow_secrets;
    SLOP_FIELDS(model, effort, system_prompt, editor, theme, providers, prices, limits, tiers, mcp_servers, agents,
                plugins, commands, allow_secrets)
};

struct ContextSettings {
    std::vector<ContextItem> files;
    std::optional<std::int64_t> budget;
    std::map<std::string, std::vector<ContextItem>> presets;
    SLOP_FIELDS(files, budget, presets)
};

struct AgentSettings {
    int max_tool_rounds = 50;
    std::optional<std::string> system_prompt;
    std::map<std::string, bool> tools;
    SLOP_FIELDS(max_tool_rounds, system_prompt, tools)
};

struct MmaSettings {
    int max_workers = 4;
    int max_retries = 2;
    SLOP_FIELDS(max_workers, max_retries)
};

/// manual_slop.toml, which is untrusted.
struct ProjectSettings {
    ContextSettings context;
    AgentSettings agent;
    MmaSettings mma;
    SLOP_FIELDS(context, agent, mma)
};

struct Settings {
    UserSettings user;
    ProjectSettings project;
    std::string user_file;
    std::string project_file;
    /// Each names a file and a line. While there is one, no turn starts and no tool runs.
    std::vector<std::string> errors;
    std::vector<std::string> warnings;
    SLOP_FIELDS(user, project, user_file, project_file, errors, warnings)
};

/// Stands for what may be secret. A value that comes back in ChangeSettings as it was shown keeps the real one.
constexpr const char* hidden_setting = "(hidden)";

struct GetSettings {
    static constexpr CommandInfo info{"GET", "/api/settings", "Both configuration files, less what may be secret"};
    using Reply = Settings;
};

enum class SettingsFile { User, Project };
SLOP_ENUM(SettingsFile, "user", "project")

struct SettingEdit {
    /// Such as ["providers", "work", "base_url"].
    std::vector<std::string> key;
    /// Left out to remove the key or table.
    Json value;
    SLOP_FIELDS(key, value)
};

struct ChangeSettings {
    static constexpr CommandInfo info{"POST", "/api/settings", "Set values in a configuration file, keeping the rest",
                                      Authority::Approver};
    using Reply = Nothing;
    SettingsFile file = SettingsFile::User;
    std::vector<SettingEdit> edits;
    SLOP_FIELDS(file, edits)
};

struct SettingsChanged {
    static constexpr EventInfo info{Category::Gui, "settings.changed"};
};

} // namespace slop
