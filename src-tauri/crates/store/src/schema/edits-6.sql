-- Which record an id meant when its file was removed, so that it means that record again if the same bytes come back
-- under another name. `hash` is the source's, `position` counts its entries, and `start` is the record's first byte.
CREATE TABLE remembered_id (
    id TEXT NOT NULL,
    hash TEXT NOT NULL,
    position INTEGER NOT NULL,
    start INTEGER NOT NULL,
    PRIMARY KEY (id, hash)
) STRICT, WITHOUT ROWID;
