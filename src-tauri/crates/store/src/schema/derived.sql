-- All of this is rebuilt from the sources. After a change here, raise DERIVED_VERSION.
-- The runs reflect the corrections up to `revision`. `detectors` lists the user's own as they were when every run
-- had been flagged, and is null until then. `mappings` lists those that the files were read by.
CREATE TABLE state (
    build TEXT NOT NULL,
    generation INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    detectors TEXT,
    mappings TEXT NOT NULL
) STRICT;
INSERT INTO state VALUES (hex(randomblob(8)), 0, 0, '[]', '[]');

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

-- A logged run, result row or dataset sample. Head and body are byte ranges of its source.
CREATE TABLE entry (
    number INTEGER PRIMARY KEY,
    file INTEGER NOT NULL,
    id TEXT NOT NULL,
    head_start INTEGER NOT NULL,
    head_end INTEGER NOT NULL,
    body_start INTEGER NOT NULL,
    body_end INTEGER NOT NULL,
    facts BLOB NOT NULL
) STRICT;

-- The names of a record's fields. Most records of a file share one list.
CREATE TABLE field_names (number INTEGER PRIMARY KEY, list BLOB NOT NULL UNIQUE) STRICT;

-- An entry's fields: a text for each of the names.
CREATE TABLE own_fields (entry INTEGER PRIMARY KEY, names INTEGER NOT NULL, texts BLOB NOT NULL) STRICT;
CREATE INDEX own_fields_by_names ON own_fields (names);

-- The fields that a run has beyond those of `entry`, its lead.
CREATE TABLE added_fields (entry INTEGER PRIMARY KEY, names INTEGER NOT NULL, texts BLOB NOT NULL) STRICT;
CREATE INDEX added_fields_by_names ON added_fields (names);

CREATE VIEW all_fields AS SELECT * FROM own_fields UNION ALL SELECT * FROM added_fields;

-- Each entry of a file's earlier versions, and the later entry that is the same record or that replaced it.
CREATE TABLE fate (entry INTEGER PRIMARY KEY, later INTEGER, is_replaced INTEGER NOT NULL) STRICT;
CREATE INDEX fate_by_later ON fate (later);

-- Every id that a run may have been shown under. The first entry to bear an id keeps it.
CREATE TABLE name (id TEXT PRIMARY KEY, entry INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX name_by_entry ON name (entry);

CREATE TABLE link_key (key INTEGER, entry INTEGER, PRIMARY KEY (key, entry)) STRICT, WITHOUT ROWID;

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

-- Questions and expected answers, once each.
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

-- Settings that runs share, with the dataset among them, a hash of the path of their results file, and what their
-- files' names and shape say.
CREATE TABLE setup (key INTEGER PRIMARY KEY, settings BLOB NOT NULL, results INTEGER, files BLOB NOT NULL) STRICT;

CREATE TABLE run (
    -- Its lead entry's.
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    file INTEGER NOT NULL,
    position INTEGER NOT NULL,
    dataset TEXT,
    sample TEXT,
    -- Sorts by dataset and id; a run with no id stands with the others of its sample.
    sample_order TEXT NOT NULL,
    experiment TEXT,
    model TEXT,
    method TEXT,
    depth INTEGER,
    max_steps INTEGER,
    deepest_level INTEGER,
    nested_run_count INTEGER NOT NULL,
    step_count INTEGER NOT NULL,
    sub_call_count INTEGER NOT NULL,
    has_cut_output INTEGER NOT NULL,
    has_compacted_history INTEGER NOT NULL,
    -- From where score_basis says.
    score REAL,
    ending TEXT NOT NULL,
    seconds REAL,
    input_tokens INTEGER,
    output_tokens INTEGER,
    tokens_are_partial INTEGER NOT NULL,
    sample_key TEXT NOT NULL,
    sure_key TEXT NOT NULL,
    is_confirmed INTEGER,
    partner INTEGER,
    is_deeper INTEGER NOT NULL,
    parent TEXT,
    scripted INTEGER NOT NULL,
    is_demo INTEGER NOT NULL,
    row_entry INTEGER,
    sample_entry INTEGER,
    tied INTEGER NOT NULL,
    refused INTEGER NOT NULL,
    clashes INTEGER NOT NULL,
    setup INTEGER NOT NULL,
    -- `logged`, `fathom`, `field` or `verdict`.
    score_basis TEXT NOT NULL,
    is_plainly_right INTEGER NOT NULL,
    is_denial INTEGER NOT NULL,
    is_unsure INTEGER NOT NULL,
    fits_any_scale INTEGER NOT NULL,
    own_score REAL,
    scorer TEXT,
    -- Equal for answers that say the same.
    answer_group INTEGER,
    -- `limit`, `outage` or `window`.
    lost TEXT,
    is_corrected INTEGER NOT NULL,
    score_field TEXT,
    logged_score REAL,
    is_replaced INTEGER NOT NULL,
    replaced_by INTEGER,
    tokens_omit_root INTEGER NOT NULL,
    day TEXT,
    ledger BLOB NOT NULL,
    -- The keys of its texts.
    question INTEGER,
    context INTEGER,
    system_prompt INTEGER,
    transcript INTEGER,
    answer_key INTEGER,
    expected INTEGER,
    details BLOB NOT NULL,
    answer TEXT
) STRICT;
-- It also holds what lists, searches and statistics read of every run, so that they scan it alone, in order.
CREATE INDEX run_in_order ON run (
    sample_order, sample_key, parent IS NOT NULL, model, depth, max_steps, position, id,
    dataset, deepest_level, step_count, score, seconds, ending,
    question, context, system_prompt, transcript, answer_key, expected,
    setup, sample, sure_key, answer_group, lost, nested_run_count, day, ledger,
    score_basis, logged_score, own_score, scorer, is_plainly_right, is_denial, is_unsure, fits_any_scale
);
-- For the usual filters, which need no order and so can scan far fewer bytes.
CREATE INDEX run_to_filter ON run (dataset, model, depth, deepest_level, step_count, ending, score, seconds);
CREATE INDEX run_by_sample ON run (sample_key, context);
CREATE INDEX run_by_setup ON run (setup);
CREATE INDEX run_by_parent ON run (parent) WHERE parent IS NOT NULL;
CREATE INDEX investigations ON run (method) WHERE method = 'fathom-ask';
CREATE INDEX replaced_runs ON run (is_replaced) WHERE is_replaced;
CREATE INDEX demo_runs ON run (is_demo) WHERE is_demo;
CREATE INDEX run_by_sample_entry ON run (sample_entry) WHERE sample_entry IS NOT NULL;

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
    seen_share REAL
) STRICT;

-- `code` is as its detector names it. `saved` names a detector of the user's own, whose evidence is found on demand.
-- Of a run's built-in flags, the one of lowest `rank` is its likeliest cause. A symptom has none.
CREATE TABLE flag (run INTEGER NOT NULL, code TEXT NOT NULL, saved TEXT, rank INTEGER, evidence BLOB) STRICT;
CREATE INDEX flag_by_run ON flag (run);

-- The starting codes that are never a cause, for ranking labels and other flags.
CREATE TABLE symptom (name TEXT PRIMARY KEY) STRICT;
