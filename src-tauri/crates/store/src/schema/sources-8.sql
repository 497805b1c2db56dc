-- A source is made of extents: so many bytes of a frame, from some place in it. Text that recurs is stored once.
ALTER TABLE source_frame ADD COLUMN frame_start INTEGER NOT NULL DEFAULT 0;
ALTER TABLE source_frame ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
UPDATE source_frame SET bytes = min(4194304, (SELECT source.bytes FROM source WHERE number = source) - start);
CREATE INDEX source_frame_by_frame ON source_frame (frame);

-- A source's hash is that of the hashes of its blocks of 4 MiB. They are listed here if there are several.
ALTER TABLE source ADD COLUMN blocks BLOB;
UPDATE source SET blocks = (
    SELECT unhex(group_concat(hex(frame.hash), '' ORDER BY start))
    FROM source_frame JOIN frame ON frame.number = frame WHERE source_frame.source = source.number
) WHERE bytes > 4194304;

-- Where chunks of long lines begin, by a hash of their first bytes. It is only a hint: the text itself is compared.
CREATE TABLE chunk (key INTEGER PRIMARY KEY, frame INTEGER NOT NULL, frame_start INTEGER NOT NULL) STRICT;

-- Sources that a file has ceased to have. A later import deletes those that no other file has.
CREATE TABLE released (source INTEGER PRIMARY KEY) STRICT;
INSERT INTO released SELECT number FROM source EXCEPT SELECT source FROM sighting;
CREATE INDEX sighting_by_source ON sighting (source);
CREATE TRIGGER release_removed AFTER DELETE ON sighting BEGIN
    INSERT OR IGNORE INTO released VALUES (old.source);
END;
CREATE TRIGGER release_outgrown AFTER UPDATE OF source ON sighting BEGIN
    INSERT OR IGNORE INTO released VALUES (old.source);
END;
