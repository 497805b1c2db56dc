//! The share shown as a column and a filter, and passages that are marked as the evidence.

use fathom_api::analysis::reading_map::LandmarkKind;
use fathom_api::trace::EvidencePassage;
use fathom_api::{Page, PageSubject, Publisher, Sort, SortKey};

use crate::support::{Bench, Log, cell};

const FACT: &str = "The Heron sailed from berth nine 😀 at dawn.";

fn manifest() -> String {
    let lines = (0..100).map(|number| format!("Crate {number} holds {} lamps. 📦\n", number * 7919 % 1000));
    String::from_iter(lines) + FACT
}

/// Two runs of one sample, of which the second reads to the end; and one whose log lacks its input.
fn bench() -> Bench {
    let input = manifest();
    let start = String::from_iter(input.chars().take(300));
    let log =
        |depth, answer, code, output| Log::new(depth, 0, &input, answer).steps([cell(code, output)]).text();
    let bare = Log { question: "Which port?", ..Log::new(1, 5, "Hull", "Hull").steps([]) };
    Bench::with(&[
        ("a.jsonl", log(1, "Wren", "print(context[:300])", &start)),
        ("b.jsonl", log(2, "Heron", "print(context)", &input)),
        ("c.jsonl", bare.text()),
    ])
}

#[test]
fn the_share_shown_filters_and_sorts_runs_and_is_unknown_without_the_input() {
    let bench = bench();
    let share = 300.0 / manifest().chars().count() as f64;
    assert!((bench.only("Wren in:answer").root_share.unwrap() - share).abs() < 0.002);
    let found = ["seen_share:<0.5", "root_share:1", "seen_share:unknown"].map(|query| bench.answers(query));
    assert_eq!(found, [["Wren"], ["Heron"], ["Hull"]]);
    let sorted = bench.runs("", Sort { key: SortKey::Shown, descending: true }, Page::ALL).unwrap().runs;
    assert_eq!(
        Vec::from_iter(sorted.iter().filter_map(|run| run.answer.as_deref())),
        ["Heron", "Wren", "Hull"]
    );
    assert!(bench.view(&sorted[2].id).unwrap().why_unmapped.unwrap().contains("does not hold the input"));
}

#[test]
fn evidence_is_marked_for_every_run_of_the_sample_and_taken_back_from_any() {
    let mut bench = bench();
    let [wrong, right, other] = ["Wren", "Heron", "Hull"].map(|it| bench.only(&format!("{it} in:answer")).id);
    let passage = |quote: &str| EvidencePassage { quote: quote.into(), start: None };
    let refusal = bench.mark_evidence(&right, passage("berth ten"), true, None).unwrap_err();
    assert_eq!(refusal.message, "That passage is not in this run's input.");
    bench.mark_evidence(&right, passage(FACT), true, None).unwrap();
    bench.reopen();

    let marks = |id: &str| bench.view(id).unwrap().reading.unwrap().marks;
    let [mark] = &marks(&wrong)[..] else { panic!("one mark") };
    assert_eq!((mark.kind, mark.is_shown, marks(&right)[0].is_shown), (LandmarkKind::Evidence, false, true));
    assert_eq!(bench.stretch(&wrong, mark.start, mark.end).unwrap().text, FACT);
    assert!(bench.diff(&wrong, &right).unwrap().reading_b.unwrap().marks[0].is_shown);
    assert!(bench.load(&other).unwrap().evidence.is_empty());
    assert!(bench.all("is:reviewed").is_empty());
    let (subject, file) = (
        PageSubject::Diff { a: wrong.clone(), b: right.clone(), whole_texts: false },
        bench.path("page.html"),
    );
    bench.app.publish.export_page(&subject, None, "__FATHOM_DATA__", &file).unwrap();
    let page = std::fs::read_to_string(file).unwrap();
    assert!(page.contains(r#""title":"Evidence""#) && !page.contains(r#""quote":"The Heron"#));

    assert!(bench.mark_evidence(&wrong, passage(FACT), false, Some("someone else")).is_err());
    bench.mark_evidence(&wrong, passage(FACT), false, None).unwrap();
    assert!(marks(&right).is_empty());
}

#[test]
fn a_pack_has_the_evidence_of_the_runs_that_it_has() {
    let bench = bench();
    let id = bench.only("Heron in:answer").id;
    bench.mark_evidence(&id, EvidencePassage { quote: FACT.into(), start: None }, true, None).unwrap();
    let marks_in = |name: &str| {
        let (pack, folder) = (bench.path(&format!("{name}.fathom")), bench.path(name));
        bench.app.publish.pack(&pack).unwrap();
        Publisher::unpack(&pack, &folder).unwrap();
        let edits = rusqlite::Connection::open(folder.join("edits.sqlite")).unwrap();
        edits.query_row("SELECT count(*) FROM mark", [], |row| row.get::<_, u32>(0)).unwrap()
    };
    assert_eq!(marks_in("whole"), 1);
    bench.app.ingest.remove_sources(&[bench.path("b.jsonl")], true).unwrap();
    assert_eq!(marks_in("less"), 0);
}

#[test]
#[ignore = "reads ../shared/experiments"]
fn real_runs_have_the_figures_that_were_counted_without_fathom() {
    let shared = crate::support::corpus("../experiments");
    let eval = shared.join("two-harnesses/experiment_smoke/eval");
    let bench = Bench::new();
    bench.add(&[
        eval.join("sh_rlm/graphwalks_short/round_00/runs/bfs-b598761e5838a9c3__a01.json"),
        eval.join("b1/oolong_pairs_short/round_00/runs/oolong-t17-w9-cc7785997a8db97f__a01.json"),
        shared.join("long-documents/examples/logs_LongBenchPro/sample52_exp1_d1_i30_2026-05-07_17-25-32_060f7427.jsonl"),
    ]);
    let told = |query: &str| {
        let view = bench.view(&bench.only(query).id).unwrap();
        let lanes = view.reading.unwrap().lanes.into_iter().map(|lane| lane.summary);
        format!(
            "{} {}",
            String::from_iter(view.trail.into_iter().map(|it| it.text)),
            Vec::from_iter(lanes).join("; ")
        )
    };
    let cases = [
        (
            "source:bfs",
            ["at character 55,212, was printed at steps 3 and 4 but cut, and was never shown", "37% shown"],
        ),
        ("source:oolong-t17", ["at character 18,487, was never shown to any model", "2.9% shown"]),
        ("source:sample52", ["went to only 2 of 12 helpers", "; 100% shown"]),
    ];
    for (query, figures) in cases {
        assert!(figures.iter().all(|figure| told(query).contains(figure)), "{}", told(query));
    }
}
