#pragma once

#include <QStringDecoder>
#include <QTimer>
#include <functional>

namespace slop::gate {

/// A command's output in flat memory: its head and tail, and a bounded sample as it comes.
class CommandOutput {
public:
    explicit CommandOutput(std::function<void(const std::string&)> sample);

    void append(const QByteArray& piece);
    /// Sends what is left of the sample, and answers head and tail as valid text without terminal codes.
    std::string finish();

private:
    void sendSample();

    std::function<void(const std::string&)> sample_;
    std::string head_;
    std::string tail_;
    std::uint64_t total_ = 0;
    std::string unsent_;
    QStringDecoder decoder_{QStringDecoder::Utf8};
    QTimer batching_;
};

} // namespace slop::gate
