-- Words about a run, with no code. Its place is kept as a label's is.
CREATE TABLE note (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    text TEXT NOT NULL,
    step TEXT,
    -- JSON: the quote, and what it takes to find it again.
    anchor TEXT,
    author TEXT NOT NULL,
    is_by_model INTEGER NOT NULL,
    created TEXT NOT NULL,
    changed TEXT NOT NULL,
    removed INTEGER NOT NULL
) STRICT;
CREATE INDEX note_by_run ON note (run);
