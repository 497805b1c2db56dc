-- `id` tells this study's edits from another's.
ALTER TABLE state ADD COLUMN id TEXT NOT NULL DEFAULT '';
UPDATE state SET id = hex(randomblob(8));

-- A random number for each change. A copy that has gone its own way has other ones.
CREATE TABLE history (changes INTEGER PRIMARY KEY, token INTEGER NOT NULL) STRICT;
INSERT INTO history SELECT changes, random() FROM state;
CREATE TRIGGER keep_history AFTER UPDATE OF changes ON state BEGIN
    REPLACE INTO history VALUES (new.changes, random());
END;

-- What lost in a merge. `subject` is a label's id, a code's name or a run's id, as `kind` says.
-- A dismissed one keeps its row, so that merging the same file again does not bring it back.
CREATE TABLE replaced_text (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    text TEXT NOT NULL,
    dismissed INTEGER NOT NULL,
    created TEXT NOT NULL
) STRICT;
