-- `id` tells this study's edits from another's. `restored` is when a restore last went on without some of them.
ALTER TABLE state ADD COLUMN id TEXT NOT NULL DEFAULT '';
ALTER TABLE state ADD COLUMN restored TEXT NOT NULL DEFAULT '';
UPDATE state SET id = hex(randomblob(8));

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
