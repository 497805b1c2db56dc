//! A pack holds only what the study shows, and costs the study nothing.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use fathom_api::trace::Amendment;
use fathom_api::{
    App, CodeDraft, CodebookChange, ExportFormat, ExportRequest, NewCorrection, NewLabel, NewNote, Publisher,
    StorySubject,
};
use rusqlite::Connection;

use crate::support::{Bench, Log, cell};

fn label(bench: &Bench, query: &str, quote: Option<&str>, note: &str) -> String {
    let (run, quote, note) = (bench.only(query).id, quote.map(Into::into), Some(note.into()));
    bench.add_label(NewLabel { run, code: "stall".into(), quote, note, ..NewLabel::default() }).unwrap().id
}

fn story(bench: &Bench, query: &str, title: &str) -> String {
    let mut story = bench.app.publish.draft_story(&StorySubject::Run { run: bench.only(query).id }).unwrap();
    story.title = title.into();
    bench.app.publish.add_story(story).unwrap().id
}

/// Both databases as they lie in the pack, and the text of every source.
fn all_bytes(pack: &Path, unpacked: &Path) -> String {
    let (mut zip, mut bytes) = (zip::ZipArchive::new(File::open(pack).unwrap()).unwrap(), Vec::new());
    for index in 0..zip.len() {
        zip.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
    }
    let db = Connection::open(unpacked.join("sources.sqlite")).unwrap();
    let mut frames = db.prepare("SELECT data FROM frame").unwrap();
    for frame in frames.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap() {
        bytes.extend(zstd::decode_all(&frame.unwrap()[..]).unwrap());
    }
    String::from_utf8_lossy(&bytes).into()
}

fn merge(into: &App, from: &App, file: &Path) {
    let (format, query) = (ExportFormat::Exchange, String::new());
    from.publish
        .export(
            &ExportRequest {
                format,
                content: None,
                query,
                author: None,
                examples: None,
                table: Default::default(),
            },
            file,
        )
        .unwrap();
    into.ingest.merge_labels(file).unwrap();
}

#[test]
fn nothing_deleted_or_removed_is_in_the_bytes_and_the_study_keeps_it_all() {
    let bench = Bench::with(&[
        ("kept.jsonl", Log::new(1, 0, "ships", "Wren").steps([cell("a", "SHOWN-quote")]).text()),
        ("GONE-name.jsonl", Log::new(1, 1, "GONE-context", "Lark").steps([cell("b", "GONE-quote")]).text()),
    ]);
    let table = bench.write("GONE-folder/table.csv", "GONE-column,Left,Right\nq1,a,b\n");
    bench.write(
        "GONE-folder/fathom-mapping.json",
        r#"{"id": "GONE-column", "answer": "Left", "expected": "Right"}"#,
    );
    assert_eq!(bench.add(&[bench.path("GONE-folder")]).runs_added, 1);
    let edited = label(&bench, "Wren", Some("SHOWN-quote"), &"GONE-first-draft ".repeat(999));
    bench.set_label_note(&edited, Some("SHOWN-note")).unwrap();
    let removed = label(&bench, "Wren", None, "GONE-note");
    let colleague = Bench::new();
    merge(&colleague.app, &bench.app, &bench.path("labels.json"));
    bench.remove_label(&removed).unwrap();
    label(&bench, "Lark", Some("GONE-quote"), "SHOWN-own-words");
    let note = |query, quote: Option<&str>, text: &str| NewNote {
        run: bench.only(query).id,
        text: text.into(),
        quote: quote.map(Into::into),
        ..NewNote::default()
    };
    bench.add_note(note("Lark", Some("GONE-quote"), "SHOWN-jotting")).unwrap();
    bench.add_model_note(note("Lark", Some("GONE-quote"), "GONE-words-of-a-model")).unwrap();
    bench.set_note_removed(&bench.add_note(note("Wren", None, "GONE-jotting")).unwrap().id, true).unwrap();
    story(&bench, "Wren", "SHOWN-story");
    story(&bench, "Lark", "GONE-story-of-a-removed-run");
    bench.app.publish.set_story_removed(&story(&bench, "Wren", "GONE-story"), true).unwrap();
    for definition in ["GONE-definition", "SHOWN-definition"] {
        let draft = CodeDraft { definition: Some(definition.into()), ..CodeDraft::default() };
        bench.change_codebook(&CodebookChange::Edit { code: "stall".into(), draft }).unwrap();
    }
    let amendment = Amendment::Setting { name: "model".into(), value: Some("GONE-correction".into()) };
    let correction = bench.app.ingest.correct(NewCorrection { query: "Wren".into(), amendment }).unwrap();
    bench.app.ingest.set_correction_undone(&correction.id, true).unwrap();
    let edits = Connection::open(bench.folder().join("edits.sqlite")).unwrap();
    for (query, mark) in [("Wren", "SHOWN"), ("Lark", "GONE")] {
        let run = bench.only(query).id;
        let sql = format!(
            "INSERT INTO verdict (judge, run, state, verdict, in_trial) VALUES ('j', '{run}', '', '\"{mark}-verdict\"', 0);
            INSERT INTO judge_flag VALUES ('{run}', 'm', 'stall', NULL, '{mark}-flag', '')"
        );
        edits.execute_batch(&sql).unwrap();
    }
    bench.app.ingest.remove_sources(&[bench.path("GONE-name.jsonl"), table], true).unwrap();
    let own = (bench.labels("").unwrap(), bench.app.publish.stories().unwrap());

    let (pack, folder) = (bench.path("study.fathom"), bench.path("unpacked"));
    let remarks = bench.app.publish.pack(&pack).unwrap().remarks.join(" ");
    assert!(remarks.contains("2 quotes") && remarks.contains("1 story"), "{remarks}");
    Publisher::unpack(&pack, &folder).unwrap();
    let bytes = all_bytes(&pack, &folder);
    let leaks = Vec::from_iter(
        bytes.match_indices("GONE").map(|(at, _)| String::from_iter(bytes[at..].chars().take(30))),
    );
    assert!(leaks.is_empty(), "{leaks:?}");
    for shown in ["quote", "note", "own-words", "jotting", "story", "definition", "verdict", "flag"] {
        assert!(bytes.contains(&format!("SHOWN-{shown}")), "{shown}");
    }
    assert_eq!((bench.labels("").unwrap(), bench.app.publish.stories().unwrap()), own);

    let unpacked = App::open(&folder).unwrap();
    unpacked.catch_up(&|_| {}).unwrap();
    merge(&colleague.app, &unpacked, &bench.path("labels.json"));
    assert!(colleague.labels("").unwrap().iter().all(|label| label.id != removed));
    merge(&bench.app, &unpacked, &bench.path("labels.json"));
    assert_eq!(bench.labels("").unwrap(), own.0);
    assert_eq!(bench.restore_label(&removed).unwrap().note.as_deref(), Some("GONE-note"));
}

#[test]
fn a_pack_is_replaced_only_by_a_later_one_of_its_study() {
    let bench = Bench::with(&[("a.jsonl", Log::new(1, 0, "ships", "Wren").text())]);
    let pack = bench.write("packs/study.fathom", "");
    let count = || fs::read_dir(bench.path("packs")).unwrap().count();
    bench.app.publish.pack(&pack).unwrap();
    label(&bench, "", None, "later");
    assert_eq!((bench.app.publish.pack(&pack).unwrap().remarks, count()), (vec![], 1));
    assert!(Bench::new().app.publish.pack(&pack).unwrap().remarks[0].contains("study.before-"));
    assert_eq!(count(), 2);
}
