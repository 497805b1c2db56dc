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

-- What a model last proposed, kept because it was paid for. `notes` is a JSON list of ids.
CREATE TABLE note_group (model TEXT NOT NULL, title TEXT NOT NULL, definition TEXT NOT NULL, notes TEXT NOT NULL) STRICT;

-- The names of the codes that a review looked for, as JSON. The id is their hash.
CREATE TABLE code_list (id TEXT PRIMARY KEY, names TEXT NOT NULL) STRICT;

-- `codebook` is the id of a code_list. Where a review has none, its time says which codes there were.
ALTER TABLE label ADD COLUMN origin TEXT NOT NULL DEFAULT 'review';
ALTER TABLE label ADD COLUMN from_note TEXT;
ALTER TABLE label ADD COLUMN codebook TEXT;
ALTER TABLE mark ADD COLUMN codebook TEXT;

-- JSON: the codes that it was renamed from or split off.
ALTER TABLE code ADD COLUMN ancestors TEXT NOT NULL DEFAULT '[]';

-- Triggers draw a table's token anew whenever one of its rows is written.
CREATE TABLE table_version (name TEXT PRIMARY KEY, token INTEGER NOT NULL) STRICT;

-- A dropped code is out of the codebook. Its detector still flags it, and a label brings it back.
ALTER TABLE code ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;

-- A starting code has a key only once it is used, or given one.
UPDATE code SET key = NULL WHERE changed = ''
    AND name IN (
        'hallucination', 'format-collapse', 'lost-answer', 'gave-up', 'lucky-pass', 'starved-helper', 'never-read',
        'silent-repl', 'phantom-tool', 'invented-output', 'stall', 'endless-verification', 'error-loop',
        'context-growth', 'out-of-steps', 'cut-off', 'provider-error')
    AND name NOT IN (SELECT current FROM code WHERE name IN (SELECT code FROM label));

-- Of the file's bytes, as several versions of a file may have a record that hashes alike.
ALTER TABLE pinned_id ADD COLUMN hash TEXT;
