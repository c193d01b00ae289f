#pragma once

#include "protocol/bus.h"

namespace slop::ui {

/// The words of an `editor` setting for one file. Without {file}, the file is the last word.
QStringList editorCommand(const QString& setting, const QString& file, int line);

/// Starts the user's editor on a file, absolute or relative to the project, and does not wait for it.
/// Call it only on a click.
void openInEditor(const Client& client, const QString& path, int line, QObject* receiver, Done<> done);

} // namespace slop::ui
