-- A track in conductor/ has only its run state here; one made over the API has its tickets too.
CREATE TABLE tracks (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE track_tickets (
    track TEXT NOT NULL REFERENCES tracks ON DELETE CASCADE,
    id TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (track, id)
);

CREATE TABLE track_plans (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

-- Workers that have ended, with their traces.
CREATE TABLE workers (
    uid TEXT PRIMARY KEY,
    brief TEXT NOT NULL,
    trace TEXT NOT NULL
);
