#pragma once

#include "models/settings/setting_field.h"
#include "widgets/review/panel_parts.h"

#include <QComboBox>

namespace slop::ui {

/// Fields of the configuration files. It writes only the fields that the user changed, and follows outside edits in
/// the others. Each editor's object name is its key, joined by dots.
class SettingsForm : public QWidget {
    Q_OBJECT
public:
    /// A half-typed address or command must not take effect, so such forms wait for their Save button.
    enum class Saving { OnLeavingAField, OnRequest };

    SettingsForm(const Client& client, const std::vector<SettingField>& fields, Saving saving);

    /// Adds a widget of the caller's above the fields.
    void addSection(QWidget* section);
    /// `then` runs once nothing is unsaved.
    void save(std::function<void()> then = {});

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Row {
        SettingField field;
        std::function<QString()> get;
        std::function<void(const QString&)> set;
        /// What the file holds.
        QString stored = {};
        bool isEdited() const { return get() != stored; }
    };

    QWidget* makeEditor(Row& row);
    QComboBox* makeChooser(Row& row);
    void offerModels(QComboBox* box);
    void reload();
    void showUnsaved();
    void leftField();
    void showFailure(const Error& error);

    Client client_;
    Saving saving_;
    std::vector<Row> rows_;
    QVBoxLayout* sections_;
    Banner* banner_;
    QPushButton* save_;
    PlainLabel* unsaved_;
};

} // namespace slop::ui
