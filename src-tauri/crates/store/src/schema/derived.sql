-- All of this is rebuilt from the sources. After a change here, raise DERIVED_VERSION.
-- The runs reflect the corrections up to `revision`. `detectors` lists the user's own as they were when every run
-- had been flagged, and is null until then. `mappings` lists those that the files were read by.
CREATE TABLE state (
    build TEXT NOT NULL,
    generation INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    detectors TEXT,
    mappings TEXT NOT NULL,
    index_commits INTEGER NOT NULL
) STRICT;
INSERT INTO state VALUES (hex(randomblob(8)), 0, 0, '[]', '[]', 0);

-- The token of the change to the sources that the files were last brought in step with.
ALTER TABLE state ADD COLUMN sources INTEGER;

-- A source file that has been read, under the same number. Its entries are numbered from first to last.
CREATE TABLE file (
    number INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    source INTEGER NOT NULL,
    hash TEXT NOT NULL,
    content INTEGER NOT NULL,
    format TEXT NOT NULL,
    kind INTEGER,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    -- Of a file in no known format: its shape, and the names of its first run.
    shape INTEGER,
    columns TEXT,
    -- All of its entries are the demo's.
    is_demo INTEGER NOT NULL
) STRICT;
CREATE INDEX file_by_path ON file (path);

-- How the files of each shape are read, as JSON.
CREATE TABLE shape (key INTEGER PRIMARY KEY, reading TEXT NOT NULL) STRICT;

CREATE TABLE problem (file INTEGER NOT NULL, line INTEGER, message TEXT NOT NULL) STRICT;
CREATE INDEX problem_by_file ON problem (file);

-- Entries: logged runs, result rows and datasets' samples. A block holds some neighbours of one file, compressed.
CREATE TABLE entry_block (
    last INTEGER PRIMARY KEY,
    first INTEGER NOT NULL,
    file INTEGER NOT NULL,
    -- Null if none of them has fields.
    fields BLOB,
    records BLOB NOT NULL
) STRICT;

-- The names of a record's fields. Most records of a file share one list.
CREATE TABLE field_names (number INTEGER PRIMARY KEY, list BLOB NOT NULL UNIQUE) STRICT;

-- The lists that each file's entries have.
CREATE TABLE file_fields (file INTEGER, names INTEGER, PRIMARY KEY (file, names)) STRICT, WITHOUT ROWID;
CREATE INDEX file_fields_by_names ON file_fields (names);

-- The fields that a run has beyond those of `entry`, its lead.
CREATE TABLE added_fields (entry INTEGER PRIMARY KEY, names INTEGER NOT NULL, texts BLOB NOT NULL) STRICT;
CREATE INDEX added_fields_by_names ON added_fields (names);

-- Each entry of a file's earlier versions, and the later entry that is the same record or that replaced it.
CREATE TABLE fate (entry INTEGER PRIMARY KEY, later INTEGER, is_replaced INTEGER NOT NULL) STRICT;
CREATE INDEX fate_by_later ON fate (later);

-- Every id that a run may have been shown under. The first entry to bear an id keeps it.
CREATE TABLE name (id TEXT PRIMARY KEY, entry INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX name_by_entry ON name (entry);

-- The entries that share each key, as the differences between their numbers.
CREATE TABLE link_key (key INTEGER PRIMARY KEY, entries BLOB NOT NULL) STRICT;

CREATE TABLE claim (
    subject INTEGER,
    target INTEGER,
    -- The basis and strength.
    evidence BLOB,
    PRIMARY KEY (subject, target, evidence)
) STRICT, WITHOUT ROWID;
CREATE INDEX claim_by_target ON claim (target);

CREATE TABLE member (entry INTEGER PRIMARY KEY, run INTEGER NOT NULL) STRICT;
CREATE INDEX member_by_run ON member (run);

-- Questions, answers and expected answers, once each.
CREATE TABLE text (key INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;

-- The texts that the search index holds.
CREATE TABLE text_key (key INTEGER PRIMARY KEY) STRICT;

-- A long transcript is indexed under the keys of its parts, so that a run which grows keeps all but its last.
CREATE TABLE text_part (text_key INTEGER, place INTEGER, part INTEGER NOT NULL, PRIMARY KEY (text_key, place))
    STRICT, WITHOUT ROWID;
CREATE INDEX text_part_by_part ON text_part (part);

-- The files that have each text. It leaves the index with the last of them.
CREATE TABLE file_text (file INTEGER, text_key INTEGER, PRIMARY KEY (file, text_key)) STRICT, WITHOUT ROWID;
CREATE INDEX file_text_by_key ON file_text (text_key);

-- Settings that runs share, a hash of the path of their results file, and what their files' names and shape say.
CREATE TABLE setup (
    number INTEGER PRIMARY KEY,
    key INTEGER NOT NULL UNIQUE,
    dataset TEXT,
    experiment TEXT,
    model TEXT,
    method TEXT,
    depth INTEGER,
    max_steps INTEGER,
    scripted INTEGER NOT NULL,
    results INTEGER,
    -- With the dataset among them, and without.
    settings BLOB NOT NULL,
    own_settings BLOB NOT NULL,
    files BLOB NOT NULL
) STRICT;
CREATE INDEX investigations ON setup (method) WHERE method = 'fathom-ask';

-- A sample has a row for each way that its runs name it.
CREATE TABLE sample (
    serial INTEGER PRIMARY KEY,
    -- Sorts by dataset and id; a run with no id stands with the others of its sample.
    place TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT
) STRICT;
CREATE INDEX sample_in_order ON sample (place, key);
CREATE INDEX sample_by_key ON sample (key);

-- Kept narrow, so that a scan of it is quick. Read it through the view below, unless the query counts or sums many
-- rows: SQLite then makes the view's joins even if it uses none of their columns.
CREATE TABLE run_row (
    -- Its lead entry's.
    number INTEGER PRIMARY KEY,
    id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    setup INTEGER NOT NULL,
    sample_serial INTEGER NOT NULL,
    -- See `bits.rs`.
    bits INTEGER NOT NULL,
    is_demo INTEGER NOT NULL,
    is_replaced INTEGER NOT NULL,
    -- From where score_basis says.
    score REAL,
    logged_score REAL,
    own_score REAL,
    scorer TEXT,
    seconds REAL,
    input_tokens INTEGER,
    output_tokens INTEGER,
    deepest_level INTEGER,
    nested_run_count INTEGER NOT NULL,
    step_count INTEGER NOT NULL,
    sub_call_count INTEGER NOT NULL,
    -- Its partner's number less its own, which is mostly small.
    to_partner INTEGER,
    -- Equal for answers that say the same. It has 32 bits, as only a few answers are ever compared.
    answer_group INTEGER,
    -- The keys of its texts.
    question INTEGER,
    context INTEGER,
    system_prompt INTEGER,
    transcript INTEGER,
    answer_key INTEGER,
    expected INTEGER,
    -- Null if it is the sample's key.
    sure_key TEXT,
    parent TEXT,
    row_entry INTEGER,
    sample_entry INTEGER,
    replaced_by INTEGER,
    score_field TEXT,
    day TEXT,
    -- Null if the two counts of tokens say it all.
    ledger BLOB,
    -- Null if there are none.
    details BLOB
) STRICT;
CREATE INDEX run_by_sample ON run_row (sample_serial);
CREATE INDEX run_with_context ON run_row (sample_serial, context) WHERE context IS NOT NULL;
CREATE INDEX run_by_setup ON run_row (setup);
CREATE INDEX run_by_parent ON run_row (parent) WHERE parent IS NOT NULL;
CREATE INDEX replaced_runs ON run_row (is_replaced) WHERE is_replaced;
CREATE INDEX demo_runs ON run_row (is_demo) WHERE is_demo;
CREATE INDEX run_by_sample_entry ON run_row (sample_entry) WHERE sample_entry IS NOT NULL;

CREATE VIEW run AS SELECT
    own.number, printf('%016x', own.id) AS id, position, setup, sample_serial, is_demo, is_replaced,
    (SELECT file FROM entry_block WHERE last >= own.number ORDER BY last LIMIT 1) AS file,
    dataset, experiment, model, method, depth, max_steps, scripted,
    sample.name AS sample, sample.place AS sample_order, sample.key AS sample_key,
    coalesce(own.sure_key, sample.key) AS sure_key,
    score, logged_score, own_score, scorer, score_field, seconds, input_tokens, output_tokens, day, ledger,
    deepest_level, nested_run_count, step_count, sub_call_count, parent, row_entry, sample_entry, replaced_by,
    own.number + to_partner AS partner,
    question, context, system_prompt, transcript, answer_key, expected, answer_group, details,
    (SELECT text FROM text WHERE text.key = answer_key) AS answer,
    CASE bits & 7 WHEN 0 THEN 'answered' WHEN 1 THEN 'forced' WHEN 2 THEN 'error' WHEN 3 THEN 'budget'
        WHEN 4 THEN 'cancelled' ELSE 'incomplete' END AS ending,
    CASE bits >> 3 & 3 WHEN 0 THEN 'logged' WHEN 1 THEN 'fathom' WHEN 2 THEN 'field' ELSE 'verdict' END AS score_basis,
    CASE WHEN bits >> 5 & 1 THEN bits >> 6 & 1 END AS is_confirmed,
    bits >> 7 & 1 AS is_deeper,
    bits >> 8 & 1 AS is_unsure,
    bits >> 9 & 1 AS is_plainly_right,
    bits >> 10 & 1 AS is_denial,
    bits >> 11 & 1 AS fits_any_scale,
    CASE bits >> 12 & 3 WHEN 1 THEN 'limit' WHEN 2 THEN 'outage' WHEN 3 THEN 'window' END AS lost,
    bits >> 14 & 1 AS tokens_are_partial,
    bits >> 15 & 1 AS tokens_omit_root,
    bits >> 16 & 1 AS has_cut_output,
    bits >> 17 & 1 AS has_compacted_history,
    bits >> 18 & 1 AS tied,
    bits >> 19 & 1 AS refused,
    bits >> 20 & 1 AS clashes,
    bits >> 21 & 1 AS is_corrected
FROM run_row AS own LEFT JOIN setup ON setup.number = own.setup LEFT JOIN sample ON serial = sample_serial;

-- The runs that the detectors have yet to see. A bare result row with nothing to flag is never here, nor in `detected`.
CREATE TABLE unflagged (run INTEGER PRIMARY KEY) STRICT;

-- The setups of each condition, as they were when flagging last formed them. It is emptied if they may have changed.
CREATE TABLE grouping (
    condition INTEGER,
    setup INTEGER,
    is_demo INTEGER NOT NULL,
    stand_in INTEGER,
    PRIMARY KEY (condition, setup)
) STRICT, WITHOUT ROWID;

-- The setups whose runs have changed since flagging last ended.
CREATE TABLE changed_setup (setup INTEGER PRIMARY KEY) STRICT;

-- The runs that the detectors have seen, each with the output cap that they were told of, and its habits: a bit for
-- each that its log can show, and for each that it has.
CREATE TABLE detected (
    run INTEGER PRIMARY KEY,
    output_cap INTEGER,
    known_habits INTEGER NOT NULL,
    habits INTEGER NOT NULL,
    sub_calls INTEGER,
    -- How much of its input the root model was shown, and any model.
    root_share REAL,
    seen_share REAL,
    -- Its traits, in the same way as its habits.
    known_traits INTEGER NOT NULL,
    traits INTEGER NOT NULL
) STRICT;
CREATE INDEX capped_runs ON detected (output_cap) WHERE output_cap IS NOT NULL;

-- `code` is as its detector names it. `saved` names a detector of the user's own, whose evidence is found on demand.
-- Of a run's built-in flags, the one of lowest `rank` is its likeliest cause. A symptom has none.
CREATE TABLE flag (run INTEGER NOT NULL, code TEXT NOT NULL, saved TEXT, rank INTEGER, evidence BLOB) STRICT;
CREATE INDEX flag_by_run ON flag (run);

-- The starting codes that are never a cause, for ranking labels and other flags.
CREATE TABLE symptom (name TEXT PRIMARY KEY) STRICT;
