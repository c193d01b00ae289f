#pragma once

#include "protocol/bus.h"
#include "protocol/models.h"

#include <QDialog>

class QComboBox;
class QTabBar;

namespace slop::ui {

class Banner;
class CodeView;
class PlainLabel;

/// Shows exactly what sending the draft would send, or what any past request sent.
class RequestDialog : public QDialog {
    Q_OBJECT
public:
    /// `past` is a request's id in the traffic log; without one, it opens on the next request. It deletes itself.
    RequestDialog(const Client& client, QWidget* parent, std::optional<std::int64_t> past = {});

private:
    void listPast(std::optional<std::int64_t> before);
    void choose();
    void loadNext();
    void loadPast(std::int64_t id);
    void present(const QString& facts, std::string body);
    void showBody();
    void saveBody();

    Client client_;
    QComboBox* requests_;
    QTabBar* forms_;
    PlainLabel* facts_;
    Banner* banner_;
    CodeView* text_;
    std::string body_;
    std::optional<std::int64_t> wanted_;
    /// Receives the answers for the present choice; a late one for another choice finds it gone.
    std::unique_ptr<QObject> loading_;
};

} // namespace slop::ui
