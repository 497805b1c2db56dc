-- `id` tells this study's sources from another's, and `changes` counts the commits that changed them.
CREATE TABLE state (id TEXT NOT NULL, changes INTEGER NOT NULL) STRICT;
INSERT INTO state VALUES (hex(randomblob(8)), 0);

-- A random number for each change. A copy that has gone its own way has other ones.
CREATE TABLE history (changes INTEGER PRIMARY KEY, token INTEGER NOT NULL) STRICT;
INSERT INTO history SELECT changes, random() FROM state;
CREATE TRIGGER keep_history AFTER UPDATE OF changes ON state BEGIN
    REPLACE INTO history VALUES (new.changes, random());
END;

-- Files whose copies a restore could not save. The next start imports them again.
CREATE TABLE to_import (path TEXT PRIMARY KEY) STRICT;
