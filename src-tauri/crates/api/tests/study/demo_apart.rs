//! Beside runs of the user's own, the demo is in no figure unless a query asks for it.

use std::fs;
use std::path::{Path, PathBuf};

use fathom_api::trace::{Amendment, Remark};
use fathom_api::{
    ExportContent, ExportFormat, ExportRequest, NewCorrection, NewLabel, Page, QueuePlan, StorySubject,
};
use serde_json::{Value, json};

use crate::support::*;

const SAMPLES: [&str; 10] = ["lease", "refunds", "outage", "budget", "mileage", "a", "b", "c", "d", "e"];

/// As like the demo's as a user's table can be: its columns, its dataset's name and some of its ids.
fn table() -> String {
    let row = |depth: usize, at: usize| {
        json!({"id": SAMPLES[at], "dataset": "office-records", "depth": depth, "repeat": 1,
            "answer": format!("{depth}-{at}"), "expected": "90 days", "score": u8::from(at < depth * 6 - 4)})
    };
    lines((1..=2).flat_map(|depth| (0..10).map(move |at| row(depth, at))))
}

fn add_own(bench: &Bench) {
    bench.add_file("demo/scripted-samples/results.jsonl", table());
    let run = bench.only("sample:lease depth:1").id;
    bench.add_label(NewLabel { run, code: "hallucination".into(), ..NewLabel::default() }).unwrap();
    bench.app.ingest.mark(&bench.only("sample:lease depth:2").id, Remark::Reviewed, true, None).unwrap();
}

fn add_demo(bench: &Bench) {
    bench.app.import_demo(&|_| {}).unwrap();
}

fn both() -> Bench {
    let bench = Bench::new();
    add_own(&bench);
    add_demo(&bench);
    bench
}

fn sample_traces() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../sample-traces")
}

fn exported(bench: &Bench, format: ExportFormat, content: ExportContent) -> String {
    let request = ExportRequest {
        query: String::new(),
        format,
        content: Some(content),
        author: None,
        examples: None,
        table: Default::default(),
    };
    bench.app.publish.export(&request, &bench.path("exported")).unwrap()
}

/// All that sums up the runs, and depends on no path and no time.
fn figures(bench: &Bench) -> Value {
    let codes =
        bench.full_codebook().unwrap().codes.into_iter().map(|it| (it.label_count, it.examples.len()));
    let finding = StorySubject::Finding { query: String::new(), place: 0 };
    json!({
        "runs": Vec::from_iter(bench.all("").into_iter().map(|run| (run.id, run.sample_key, run.pairing))),
        "overview": bench.overview("").unwrap(),
        "comparison": bench.comparison("depth:1", "depth:2").unwrap(),
        "findings": bench.findings("").unwrap(),
        "story": bench.app.publish.draft_story(&finding).unwrap().title,
        "pairs": bench.pairs("", None, Page::ALL).unwrap().total,
        "repeats": bench.repeats("", 0.1).unwrap(),
        "fields": bench.fields("").unwrap(),
        "hits": bench.search("days", Page::ALL).unwrap().total,
        "labels": bench.labels("").unwrap().len(),
        "flags": bench.flags("").unwrap().len(),
        "codes": Vec::from_iter(codes),
        "counts": bench.label_results("", None).unwrap(),
        "agreement": bench.agreement("", &[]).unwrap(),
        "queue": bench.start_queue(&QueuePlan::default()).unwrap().total,
        "exports": [
            exported(bench, ExportFormat::Csv, ExportContent::Runs),
            exported(bench, ExportFormat::Csv, ExportContent::Steps),
            exported(bench, ExportFormat::Csv, ExportContent::Labels),
            exported(bench, ExportFormat::Latex, ExportContent::Gallery),
            exported(bench, ExportFormat::Exchange, ExportContent::Labels),
            exported(bench, ExportFormat::Exchange, ExportContent::Codebook),
        ],
    })
}

fn figures_alone() -> Value {
    let alone = Bench::new();
    add_own(&alone);
    assert!(alone.comparison("depth:1", "depth:2").unwrap().is_significant);
    figures(&alone)
}

#[test]
fn the_users_figures_are_the_same_whichever_came_first() {
    let (alone, demo_first) = (figures_alone(), Bench::new());
    add_demo(&demo_first);
    add_own(&demo_first);
    assert_eq!(figures(&demo_first), alone);
    assert_eq!(figures(&both()), alone);
}

#[test]
fn its_files_are_known_when_copied_among_the_users_and_renamed() {
    let bench = Bench::new();
    for (number, log) in fs::read_dir(sample_traces().join("logs")).unwrap().enumerate() {
        bench.write(
            &format!("demo/scripted-samples/try{number}.jsonl"),
            fs::read(log.unwrap().path()).unwrap(),
        );
    }
    bench.write("demo/scripted-samples/mine.jsonl", fs::read(sample_traces().join("results.jsonl")).unwrap());
    let report = bench.add(&[bench.path("")]);
    add_own(&bench);
    assert_eq!(figures(&bench), figures_alone());
    assert_eq!(
        bench
            .app
            .ingest
            .import_summary(&bench.path("demo/scripted-samples/try").to_string_lossy(), Vec::new())
            .map(|it| bench.all(&it.query).len()),
        Ok(81)
    );

    let removal = bench.app.ingest.remove_sources(&bench.app.ingest.demo_files().unwrap(), false).unwrap();
    assert_eq!((removal.files.len() as u64, bench.app.ingest.sources().unwrap().len()), (report.files, 1));
    assert_eq!(figures(&bench), figures_alone());
}

#[test]
fn a_query_gets_the_demo_only_as_far_as_it_asks() {
    let (bench, alone) = (both(), Bench::new());
    add_demo(&alone);
    let id = bench.only("is:demo source:lease_depth2.jsonl").id;
    let conditions = bench.overview("is:demo").unwrap().groups.remove(0).conditions;
    for (query, own, demo) in [
        ("is:demo".to_owned(), 0, 81),
        ("is:scripted depth:1".into(), 0, 27),
        ("-is:demo".into(), 20, 0),
        ("is:demo OR depth:1".into(), 10, 81),
        ("depth:0".into(), 0, 0),
        (format!("run:{id} OR depth:2"), 10, 1),
        (format!("condition:{}", conditions[1].condition.id), 0, 27),
        ("condition:\"Depth 1\"".into(), 10, 0),
        ("condition:\"Depth 1\" is:demo".into(), 0, 27),
    ] {
        let (of_demo, of_user): (Vec<_>, Vec<_>) = bench.all(&query).into_iter().partition(|run| run.is_demo);
        assert_eq!((of_user.len(), of_demo.len()), (own, demo), "{query}");
        assert_eq!(bench.overview(&query).unwrap().runs as usize, own + demo, "{query}");
    }
    assert!(bench.overview(&format!("condition:\"{}\"", conditions[0].condition.label)).is_err());
    let share = bench.demo_share(&["depth:1".into()]).unwrap();
    assert_eq!((share.shown, share.left_out), (0, 27));

    let sums = |bench: &Bench| {
        let counts = bench.label_results("is:demo", None).unwrap();
        json!([bench.findings("is:demo").unwrap(), bench.repeats("is:demo", 0.1).unwrap(), counts])
    };
    assert_eq!(sums(&bench), sums(&alone));
    let across = bench.comparison("is:demo depth:1", "depth:2").unwrap();
    assert_eq!((across.a.totals.runs, across.b.totals.runs, across.scored_pairs()), (27, 10, 0));
}

#[test]
fn a_rerun_of_the_demo_by_any_model_is_the_demos_and_outlives_it() {
    let bench = both();
    let rerun = |minute, parent: &str| {
        let log = Log::new(1, minute, "Another lease.", "90 days");
        let mut head = log.metadata();
        head["fathom"] = json!({"parent": parent, "sample": {"id": "lease", "dataset": "office-records"}});
        bench.add_file(&format!("again{minute}.jsonl"), lines([head].into_iter().chain(log.iterations())));
    };
    rerun(1, &bench.only("is:demo source:lease_depth2.jsonl").id);
    rerun(2, &bench.only("is:demo is:rerun").id);
    rerun(3, &bench.only("sample:lease depth:2").id);
    let counts = || ["", "is:demo is:rerun"].map(|query| bench.all(query).len());
    assert_eq!(counts(), [21, 2]);
    assert_eq!(
        bench.app.ingest.remove_sources(&bench.app.ingest.demo_files().unwrap(), false).unwrap().runs,
        81
    );
    assert_eq!(counts(), [21, 2]);
}

#[test]
fn what_is_said_of_the_demos_conditions_and_runs_leaves_the_users_alone() {
    let bench = both();
    bench.set_condition_keys(Some(&["depth".into()])).unwrap();
    bench.name_condition("Depth 1", Some("Shallow")).unwrap();
    bench.set_baseline(Some("Depth 2")).unwrap();
    let before = bench.overview("").unwrap();
    for it in bench.overview("is:demo").unwrap().groups.remove(0).conditions {
        assert!(!it.condition.is_named);
        bench.name_condition(&it.condition.id, Some("Invented")).unwrap();
        bench.set_baseline(Some(&it.condition.id)).unwrap();
    }
    let with = Some(bench.only("is:demo source:lease_depth2.jsonl").id);
    let pairing = bench
        .app
        .ingest
        .correct(NewCorrection { query: "sample:a".into(), amendment: Amendment::Pair { with } });
    assert!(pairing.unwrap_err().message.contains("invented"));
    assert_eq!(bench.overview("").unwrap(), before);
}
