#pragma once

#include "agent/models/provider_run.h"
#include "loader/plugins.h"

namespace slop::agent {

/// A model's name, resolved.
struct ModelTarget {
    EndpointPtr endpoint;
    /// Without the provider's name.
    std::string id;
    /// The user's settings, over what the server has told, over the shipped table.
    ModelFacts facts;
    /// The user set the price, so a cost that the server reports does not replace it.
    bool own_price = false;
};

/// The providers that the configuration and the plugins make, and their keys. Handles the provider commands.
class Providers : public QObject {
public:
    Providers(Bus& bus, const store::Configuration& configuration, const loader::Plugins& plugins);

    std::string defaultModel();
    Result<ModelTarget> resolve(const std::string& model);
    /// Empty where the server may need none. `done` may run before this returns.
    void findKey(const EndpointPtr& endpoint, QObject* receiver, Done<std::string> done);
    /// Keeps a context window that the server reported, until the settings change.
    void learnWindow(const std::string& model, std::int64_t tokens) { learnt_windows_[model] = tokens; }

    platform::HttpClient& http() { return http_; }
    const Settings& settings() const { return *configuration_.current(); }

private:
    using Listed = std::function<void(std::vector<ModelInfo>, std::optional<Problem>)>;

    Result<EndpointPtr> endpoint(const std::string& name);
    ModelTarget target(EndpointPtr endpoint, const std::string& id) const;
    ModelInfo modelInfo(const EndpointPtr& endpoint, const ModelInfo& listed) const;
    ProviderInfo providerInfo(const std::string& name);
    ListProviders::Reply list();
    void listModels(const std::string& provider, Listed done);
    void storeKey(const StoreKey& command, Done<> done);

    Bus& bus_;
    const store::Configuration& configuration_;
    const loader::Plugins& plugins_;
    platform::HttpClient http_;
    std::map<std::string, EndpointPtr> endpoints_;

    std::map<std::string, std::int64_t> learnt_windows_;
    std::map<const void*, std::unique_ptr<ProviderRun>> listings_;
};

} // namespace slop::agent
