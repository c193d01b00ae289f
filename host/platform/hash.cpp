#include "platform/hash.h"

#include <QCryptographicHash>
#include <QRandomGenerator>
#include <xxhash.h>

namespace slop::platform {

std::string sha256(std::string_view bytes) {
    return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex().toStdString();
}

std::uint64_t quickHash(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string randomHex(int bytes) {
    QByteArray random(bytes, '\0');
    for (char& byte : random)
        byte = static_cast<char>(QRandomGenerator::system()->generate());
    return random.toHex().toStdString();
}

} // namespace slop::platform
