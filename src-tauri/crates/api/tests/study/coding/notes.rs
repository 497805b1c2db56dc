use fathom_api::ExportFormat::{Csv, Exchange};
use fathom_api::trace::{LabelOrigin, Note};
use fathom_api::{ExportContent, NewNote, NoteSorting, NotesSorted, Page};

use super::answering;
use crate::support::{Bench, Log, cell};

impl Bench {
    fn jot(&self, sample: usize, text: &str) -> Note {
        self.add_note(NewNote { run: self.run_of(sample), text: text.into(), ..NewNote::default() }).unwrap()
    }

    fn note_texts(&self) -> Vec<String> {
        self.notes("", None).unwrap().into_iter().map(|note| note.text).collect()
    }

    fn sort(&self, code: &str, notes: &[&Note]) -> NotesSorted {
        let notes = notes.iter().map(|note| note.id.clone()).collect();
        self.sort_notes(&NoteSorting { notes, code: code.into(), ..NoteSorting::default() }).unwrap()
    }

    fn take_from(&self, other: &Bench) -> fathom_api::MergeReport {
        self.app.ingest.merge_labels(&other.exported(Exchange, None)).unwrap()
    }
}

#[test]
fn a_note_changes_no_count_and_is_found_by_its_words() {
    let bench = answering(&["Lark", "Owl", "Crow"]);
    bench.code(0, "stall", "x");
    let before = bench.label_results("", None).unwrap();
    let note = bench.jot(1, "  Mixes up two <b>ferries</b>\n");
    assert_eq!(bench.jot(1, "Mixes up two <b>ferries</b>"), note);
    assert_eq!((bench.label_results("", None).unwrap(), bench.all("is:reviewed").len()), (before, 1));

    assert_eq!([bench.only("ferries in:note").id, bench.only("is:noted").id], [note.run.as_str(); 2]);
    let hits = bench.search("ferries", Page { offset: 0, limit: 9 }).unwrap().hits;
    assert_eq!((hits.len(), hits[0].field.as_str(), &hits[0].snippet), (1, "note", &note.text));
    assert!(bench.notes("sample:0", None).unwrap().is_empty());

    for content in [ExportContent::Notes, ExportContent::Runs] {
        assert!(std::fs::read_to_string(bench.exported(Csv, Some(content))).unwrap().contains(&note.text));
    }

    bench.set_note_removed(&note.id, true).unwrap();
    assert!(bench.all("ferries").is_empty() && bench.note_texts().is_empty());
    assert_eq!(bench.set_note_removed(&note.id, false).unwrap(), note);
}

#[test]
fn a_note_keeps_its_quote_through_a_rebuild_and_a_removal_of_its_file() {
    let log = Log::new(1, 0, "sea", "Wren").steps([cell("print(1)", "a lone gull")]).text();
    let mut bench = Bench::with(&[("a.jsonl", log.clone())]);
    let new = NewNote { run: bench.only("").id, text: "A bird".into(), ..NewNote::default() };
    for refused in [
        NewNote { text: " ".into(), ..new.clone() },
        NewNote { text: "x".repeat(20_001), ..new.clone() },
        NewNote { step: "9".parse().ok(), ..new.clone() },
        NewNote { quote: Some("a lone crow".into()), ..new.clone() },
    ] {
        assert!(bench.add_note(refused).is_err());
    }
    let note = bench.add_note(NewNote { quote: Some("lone  gull".into()), ..new }).unwrap();
    assert_eq!((&note.step, note.quote.as_deref()), (&"1".parse().ok(), Some("lone gull")));

    let path = [bench.path("a.jsonl")];
    assert!(bench.app.ingest.remove_sources(&path, false).unwrap_err().message.contains("1 note"));
    bench.app.ingest.remove_sources(&path, true).unwrap();
    assert_eq!(bench.note_texts(), ["A bird"]);
    bench.add_file("renamed.jsonl", log);
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    let [placed] = bench.view(&note.run).unwrap().notes.try_into().unwrap();
    assert_eq!((placed.note, placed.span.map(|it| it.start..it.end)), (note, Some(2..11)));
}

#[test]
fn notes_merge_once_and_no_words_are_lost() {
    let (own, other) = (answering(&["Lark", "Owl"]), answering(&["Lark", "Owl"]));
    let (edited, removed) = (own.jot(0, "First"), own.jot(1, "Unwanted"));
    assert_eq!([other.take_from(&own).notes_added, other.take_from(&own).notes_added], [2, 0]);

    own.set_note_text(&edited.id, "Mine").unwrap();
    for text in ["Theirs, a draft", "Theirs"] {
        std::thread::sleep(std::time::Duration::from_millis(2));
        other.set_note_text(&edited.id, text).unwrap();
    }
    other.set_note_removed(&removed.id, true).unwrap();
    assert!(!std::fs::read_to_string(other.exported(Exchange, None)).unwrap().contains("Unwanted"));
    assert_eq!(own.take_from(&other).notes_removed, [removed.id.as_str()]);
    assert_eq!(
        (own.note_texts(), &own.replaced_texts().unwrap()[0].text),
        (vec!["Theirs".into()], &"Mine".into())
    );

    own.set_note_removed(&removed.id, false).unwrap();
    other.take_from(&own);
    assert_eq!([own.note_texts(), other.note_texts()], [["Theirs", "Unwanted"]; 2]);
}

#[test]
fn notes_become_labels_that_review_nothing_else() {
    let bench = answering(&["Lark", "Owl", "Crow", "Tern"]);
    let texts = ["Solves the example", "Copies an example, and invents a tool", "Slow"];
    let [first, both, _] = [0, 1, 2].map(|sample| bench.jot(sample, texts[sample]));
    let board = bench.board("", None).unwrap();
    assert_eq!((board.groups.len(), board.groups[0].title.as_str()), (1, "example"));
    assert_eq!(board.groups[0].notes, [first.id.as_str(), &both.id]);
    assert!(board.notes[1].marked.iter().any(|it| it.marked && it.text == "example"));

    bench.remove_label(&bench.sort("Invented tool", &[&both]).labels[0]).unwrap();
    bench.undo_codebook_change().unwrap();
    assert!(bench.sort("Invented tool", &[&both]).is_new_code);
    let sorted = bench.sort("Took the example", &[&first, &both, &both]);
    assert_eq!((sorted.code.name.as_str(), sorted.labels.len()), ("took-the-example", 2));
    assert!(bench.sort("took the EXAMPLE", &[&first]).labels.is_empty());
    assert!(bench.labels("").unwrap().iter().all(|it| it.origin == LabelOrigin::Note));
    assert!(bench.verdicts("invented-tool").unwrap().no.is_empty());
    let board = bench.board("", None).unwrap();
    assert_eq!(Vec::from_iter(board.notes.iter().map(|it| it.codes.len())), [1, 2, 0]);
    assert!(board.groups.is_empty());

    // A label's own note is on the board too, and can feed another code.
    let label = bench.set_label_note(&bench.code(3, "stall", "x").id, Some("Talks of a tool")).unwrap();
    bench.sort("invented-tool", &[&Note { id: label.id, ..first }]);
    let [card] = bench.board("sample:3", None).unwrap().notes.try_into().unwrap();
    assert_eq!(Vec::from_iter(card.codes.iter().map(|it| it.code.as_str())), ["stall", "invented-tool"]);
}
