-- `id` tells this study's sources from another's, and `changes` counts the commits that changed them.
CREATE TABLE state (id TEXT NOT NULL, changes INTEGER NOT NULL) STRICT;
INSERT INTO state VALUES (hex(randomblob(8)), 0);

-- Files whose copies a restore could not save. The next start imports them again.
CREATE TABLE to_import (path TEXT PRIMARY KEY) STRICT;
