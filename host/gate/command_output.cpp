#include "gate/command_output.h"

#include "gate/wording.h"

#include <QRegularExpression>

namespace slop::gate {
namespace {

// Invalid bytes take three each as text, and the whole still fits a report.
constexpr std::size_t output_head_bytes = 10'000;
constexpr std::size_t output_tail_bytes = 20'000;
constexpr std::size_t sampled_bytes = 96'000;
constexpr int sample_interval_ms = 30;

std::string withoutTerminalCodes(QString text) {
    static const QRegularExpression codes(R"(\e\[[0-?]*[ -/]*[@-~]|\e\][^\a\e\n]*(\a|\e\\)|[\x00-\x08\x0b-\x1f\x7f])");
    return text.replace("\r\n", "\n").replace('\r', '\n').remove(codes).toStdString();
}

} // namespace

CommandOutput::CommandOutput(std::function<void(const std::string&)> sample) : sample_(std::move(sample)) {
    batching_.setSingleShot(true);
    batching_.callOnTimeout([this] { sendSample(); });
}

void CommandOutput::append(const QByteArray& piece) {
    std::string_view bytes(piece.constData(), static_cast<std::size_t>(piece.size()));
    if (total_ <= sampled_bytes) {
        unsent_ += bytes.substr(0, sampled_bytes - total_);
        if (total_ + bytes.size() > sampled_bytes)
            unsent_ += "\n[More follows. The end is shown when the command has finished.]\n";
        if (!batching_.isActive())
            batching_.start(sample_interval_ms);
    }
    total_ += bytes.size();
    const std::size_t for_head = std::min(bytes.size(), output_head_bytes - head_.size());
    head_ += bytes.substr(0, for_head);
    bytes.remove_prefix(for_head);
    tail_ += bytes.substr(bytes.size() - std::min(bytes.size(), output_tail_bytes));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), output_tail_bytes));
}

void CommandOutput::sendSample() {
    const std::string bytes = std::exchange(unsent_, {});
    if (const std::string text = withoutTerminalCodes(decoder_(QByteArrayView(bytes))); !text.empty())
        sample_(text);
}

std::string CommandOutput::finish() {
    batching_.stop();
    sendSample();
    const std::uint64_t dropped = total_ - head_.size() - tail_.size();
    const std::string gap = dropped == 0 ? "" : "\n[" + counted(dropped, "byte") + " left out]\n";
    return withoutTerminalCodes(QString::fromStdString(head_ + gap + tail_));
}

} // namespace slop::gate
