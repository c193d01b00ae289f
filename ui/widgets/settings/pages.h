#pragma once

#include "protocol/bus.h"

#include <QWidget>

// The pages of the settings dialog.
namespace slop::ui::settings_pages {

QWidget* general(const Client& client);
QWidget* providers(const Client& client);
QWidget* prices(const Client& client);
QWidget* tiers(const Client& client);
QWidget* prompts(const Client& client);
QWidget* tools(const Client& client);
QWidget* commands(const Client& client);
QWidget* limits(const Client& client);
QWidget* mcpServers(const Client& client);
QWidget* agents(const Client& client);
QWidget* plugins(const Client& client);

} // namespace slop::ui::settings_pages
