#include "cli/standard_input.h"

#include "platform/pool.h"

#include <iostream>
#include <thread>

namespace slop::cli {

void readStandardInput(QObject* receiver, std::function<void(const std::string&)> take) {
    // Gives std::cin a buffer of its own, which tells how much has arrived.
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::thread([receiver = QPointer<QObject>(receiver), take = std::move(take)] {
        for (bool more = true; more;) {
            std::string piece;
            if (char first = 0; std::cin.get(first)) {
                piece.resize(1 + static_cast<std::size_t>(std::max<std::streamsize>(std::cin.rdbuf()->in_avail(), 0)),
                             first);
                std::cin.read(piece.data() + 1, static_cast<std::streamsize>(piece.size() - 1));
            }
            more = !piece.empty();
            platform::post(receiver, [take, piece = std::move(piece)] { take(piece); });
        }
    }).detach();
}

} // namespace slop::cli
