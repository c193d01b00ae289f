-- Only ever appended to.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    time_ms INTEGER NOT NULL,
    event TEXT NOT NULL,
    request TEXT,
    detail TEXT NOT NULL
);
CREATE INDEX audit_by_request ON audit (request);

-- Requests that have not ended. Any that is here at the start was cut off.
CREATE TABLE open_requests (
    id TEXT PRIMARY KEY,
    approved INTEGER NOT NULL DEFAULT 0,
    -- While its command runs: the change that it will become, and when it will have ended.
    running TEXT,
    deadline_ms INTEGER
) WITHOUT ROWID;

CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    record TEXT NOT NULL,
    uses INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    record TEXT NOT NULL,
    footprint TEXT NOT NULL
);

-- Writes that are under way. Any that is here at the start is rolled back.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    footprint TEXT NOT NULL
);

-- The project as it was last seen around a command. `blob` is empty for a file that undo does not cover.
CREATE TABLE snapshot (
    path BLOB PRIMARY KEY,
    stamp INTEGER NOT NULL,
    blob TEXT NOT NULL,
    mode INTEGER NOT NULL,
    size INTEGER NOT NULL
) WITHOUT ROWID;

-- What that snapshot did not look into.
CREATE TABLE snapshot_unseen (path BLOB PRIMARY KEY) WITHOUT ROWID;
