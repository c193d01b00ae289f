#pragma once

#include "protocol/settings.h"

#include <QStringList>

namespace slop::ui {

/// How a value is written in a form.
enum class FieldShape {
    Line,
    Paragraphs,
    /// A line, with the known models on offer.
    Model,
    Choice,
    /// "on" or "off".
    Switch,
    Integer,
    Number,
    /// A list of words, with double quotes around those that hold spaces.
    CommandLine,
    /// A list, one item a line.
    Lines,
    /// A table, one NAME=value a line.
    Pairs,
    Json,
};

/// One key of a configuration file. An empty text stands for no key.
struct SettingField {
    std::vector<std::string> key;
    QString label;
    FieldShape shape = FieldShape::Line;
    /// Shown in an empty field: the default, or an example.
    QString placeholder = {};
    QString help = {};
    QStringList choices = {};
    SettingsFile file = SettingsFile::User;

    QString text(const Settings& settings) const;
    Result<Json> parse(const QString& text) const;
};

/// A field under `table` for each property of a plugin's JSON Schema.
std::vector<SettingField> schemaFields(const std::vector<std::string>& table, const Json& schema);

} // namespace slop::ui
