//! A study in an older format.

use std::fs;

use fathom_api::NewCorrection;
use fathom_api::trace::Amendment;
use rusqlite::Connection;

use crate::tables::{Table, study_of};

#[test]
fn a_study_in_format_1_keeps_its_labels_and_a_backup() {
    let mut bench = study_of([Table::new(1, 2, 1)]);
    let (run, folder) = (bench.only("sample:1").id, bench.folder().to_owned());
    for name in ["edits.sqlite", "last-saved.json"] {
        fs::remove_file(folder.join(name)).unwrap();
    }
    let old = format!(
        "{} INSERT INTO code VALUES ('drift', 'Drift', 'Wanders off.', 'Mine', NULL),
            ('gave-up', 'Gave up', '', '', '4'), ('stall', 'Stall', '', '', 'w');
        INSERT INTO label (id, run, code, note, author, created)
            VALUES ('l1', '{run}', 'drift', 'See the raft.', 'Ada', '2026-01-01T00:00:00Z'),
                ('l2', '{run}', 'stall', NULL, 'Ada', '2026-01-01T00:00:00Z');
        PRAGMA user_version = 1; PRAGMA journal_mode = wal;",
        include_str!("../../../store/src/schema/edits-1.sql")
    );
    Connection::open(folder.join("edits.sqlite")).unwrap().execute_batch(&old).unwrap();
    Connection::open(folder.join("sources.sqlite"))
        .unwrap()
        .execute_batch("DROP TABLE state; DROP TABLE history; DROP TABLE to_import; DROP TABLE chunk;
            DROP TRIGGER release_removed; DROP TRIGGER release_outgrown; DROP TABLE released;
            DROP INDEX source_frame_by_frame; DROP INDEX sighting_by_source; ALTER TABLE source DROP COLUMN blocks;
            ALTER TABLE source_frame DROP COLUMN frame_start; ALTER TABLE source_frame DROP COLUMN bytes;
            PRAGMA user_version = 1")
        .unwrap();
    fs::remove_dir_all(folder.join("derived")).unwrap();

    bench.reopen();
    let amendment = Amendment::Setting { name: "depth".into(), value: Some("2".into()) };
    bench.app.ingest.correct(NewCorrection { query: "label:drift".into(), amendment }).unwrap();
    bench.reopen();
    assert_eq!(bench.only("label:drift depth:2").id, run);
    assert_eq!(bench.labels("").unwrap()[0].note.as_deref(), Some("See the raft."));
    assert!(bench.codebook().unwrap().iter().any(|code| code.definition == "Wanders off."));
    let keys = bench.codebook().unwrap().into_iter().filter_map(|code| code.key);
    assert_eq!(Vec::from_iter(keys), ["w"], "only a code that was used keeps its key");
    let backup = Connection::open(folder.join("edits.format-1.sqlite")).unwrap();
    let kept = backup
        .query_row("SELECT user_version, note FROM pragma_user_version, label", [], |row| row.try_into());
    assert_eq!(kept, Ok((1, "See the raft.".to_owned())));
}
