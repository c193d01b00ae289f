#pragma once

#include "models/review/diff_section.h"
#include "protocol/approvals.h"

#include <set>

namespace slop::ui {

/// A pending request, and what the reviewer has made of it so far.
class ReviewDraft {
    Q_DECLARE_TR_FUNCTIONS(ReviewDraft)
public:
    explicit ReviewDraft(std::shared_ptr<const Approval> request);

    const Approval& request() const { return *request_; }
    /// What there is to read, with the amendments in place.
    std::vector<DiffSection> sections() const;
    /// What to know before reading, the gravest first. Empty for an ordinary request.
    QStringList alerts(const std::vector<DiffSection>& sections) const;

    bool canEdit(const DiffSection& section) const;
    std::string script() const { return amended_script.value_or(request_->script.value_or("")); }
    /// The ids of the hunks that are still in, of one file or of all that are not amended.
    std::vector<int> takenHunks(const FileDiff& file) const;
    std::vector<int> takenHunks() const;

    bool hasSomethingToApprove() const;
    /// Says what approving would do, such as "Apply 2 of 3 hunks".
    QString approvalText() const;
    Decide decide(Decision decision, const QString& reason) const;

    std::set<int> left_out;
    std::map<std::string, std::shared_ptr<const FileDiff>> amended_files;
    std::optional<std::string> amended_script;
    bool network = false;
    bool unconfined = false;
    bool grant = false;

private:
    DiffSection fileSection(const FileDiff& file) const;
    DiffSection scriptSection() const;
    std::size_t hunkCount() const;

    std::shared_ptr<const Approval> request_;
};

/// Such as "Worker · Add the parser".
QString originText(const Origin& origin);

} // namespace slop::ui
