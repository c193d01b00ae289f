#include "widgets/common/links.h"

#include <QCoreApplication>
#include <QDesktopServices>
#include <QRegularExpression>
#include <QUrl>

namespace slop::ui {

Result<> openLink(Shell& shell, const QString& target) {
    if (const QUrl url(target); QStringList{"http", "https", "mailto"}.contains(url.scheme())) {
        if (QDesktopServices::openUrl(url))
            return {};
        return Error{ErrorCode::Unavailable,
                     QCoreApplication::translate("Links", "No program could open %1").arg(target).toStdString()};
    }
    static const QRegularExpression place(R"(^(?:file:/{2})?(.*?)(?:(?::|#L)(\d+)(?:[-:]L?\d+)?)?$)");
    const QRegularExpressionMatch match = place.match(target);
    shell.openFile(QUrl::fromPercentEncoding(match.captured(1).toUtf8()), std::max(match.captured(2).toInt(), 1));
    return {};
}

} // namespace slop::ui
