#pragma once

#include "tracks/track_run.h"

namespace slop::tracks {

/// The project's tracks, from conductor/ and from the store. Handles their commands, and shares the workers' places
/// between those that run.
class Tracks : public QObject {
public:
    explicit Tracks(Crew& crew);

    /// Reads conductor/ afresh, and the store the first time.
    void refresh(Done<> done);
    bool has(const std::string& id) const { return tracks_.contains(id); }

private:
    struct Stored {
        TrackRecord record;
        std::vector<TicketState> tickets;
    };
    struct Reading {
        std::map<std::string, Stored> stored;
        ConductorFolder folder;
    };

    void handleQueries();
    void handleRuns();
    void handleEdits();
    /// Calls `action` with the track, up to date with its files. What either throws goes to `done`.
    template <class Reply>
    void withTrack(const std::optional<std::string>& id, Done<Reply> done, std::function<void(TrackRun&)> action);

    void adopt(Reading reading, const std::map<std::string, int>& revisions);
    TrackRun& add(const std::string& id, Stored stored);
    void create(const CreateTrack& command, const Done<CreatedId>& done);
    void run(const RunTrack& command, Principal by, const Done<>& done);
    void forget(TrackRun& track, Done<> done);
    void schedule();
    TrackList list() const;
    std::optional<std::string> activeTrack() const;

    Crew& crew_;
    std::map<std::string, std::unique_ptr<TrackRun>> tracks_;
    std::vector<std::string> warnings_;
    bool has_conductor_ = false;
    bool loaded_ = false;
    /// One reading at a time, so that a later one is never older.
    QThreadPool reader_;
};

} // namespace slop::tracks
