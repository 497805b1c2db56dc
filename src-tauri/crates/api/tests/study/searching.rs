use fathom_api::trace::{Field, Span};
use fathom_api::{ErrorCode, Hit, Page, Sort, SortKey};
use serde_json::json;

use crate::support::{Bench, Log, cell, lines, nesting_cell, row};

fn bench() -> Bench {
    let nested = Log::new(2, 5, "part", "inner").steps([cell("print(2)", "😀 the keel is 40.25 m")]);
    let first = [
        cell("get_user_details(x)", "\u{1b}[31mValueError\u{1b}[0m: bad keel"),
        cell("pass", "今天天气很好"),
    ];
    let second = [cell("FINAL_VAR('x')", "user details"), nesting_cell(&nested)];
    let rows = [
        json!({"id": 70, "prediction": "row", "score": 0.5, "model": "Ørn-7B", "seconds": 400}),
        row(7, "seven", "seven"),
    ];
    Bench::with(&[
        ("one.jsonl", Log::new(1, 0, "harbour news", "first").steps(first).text()),
        ("two.jsonl", Log::new(2, 0, "harbour news", "second").steps(second).text()),
        ("oolong_results.jsonl", lines(rows)),
    ])
}

fn hits(bench: &Bench, query: &str) -> Vec<Hit> {
    bench.search(query, Page::ALL).unwrap().hits
}

fn text_at(bench: &Bench, run: &str, span: &Span) -> String {
    bench.text(run, &span.place, span.start, span.end - span.start).unwrap().text
}

#[test]
fn queries_choose_runs() {
    let bench = bench();
    let cases = [
        ("get_user_details", "first"),
        ("user details", "first second"),
        ("\"user details\"", "second"),
        ("ValueError: bad", "first"),
        ("FINAL_VAR(", "second"),
        ("天气", "first"),
        ("气天", ""),
        ("40.25", "second"),
        ("keel -ValueError", "second"),
        ("-harbour", "row seven"),
        ("天气 OR seven", "first seven"),
        ("user in:output", "second"),
        ("harbour -in:context", ""),
        ("wisely", ""),
        ("wisely in:prompt", "first second"),
        ("depth:2", "second"),
        ("-depth:2", "first row seven"),
        ("sample:7", "seven"),
        ("model:ørn score:<1 seconds:>300", "row"),
        ("dataset:OOLONG score:0.5..1", "row seven"),
        ("source:one OR nested:>0", "first second"),
        ("model:% OR source:_x OR sample:\"' OR 1=1 --\"", ""),
        ("flag:stall", ""),
    ];
    for (query, expected) in cases {
        assert_eq!(bench.answers(query).join(" "), expected, "{query}");
    }
    assert_eq!(bench.search("score:high", Page::ALL).unwrap_err().code, ErrorCode::BadQuery);
}

#[test]
fn a_hit_is_at_the_step_that_said_it_and_not_in_later_histories() {
    let bench = bench();
    let found = hits(&bench, "ValueError");
    assert_eq!(found.len(), 1);
    assert_eq!((found[0].step.as_ref().unwrap().to_string(), &*found[0].field), ("1".into(), "output"));
    assert_eq!(found[0].snippet, "ValueError: bad keel");
    let marked: Vec<_> =
        hits(&bench, "天气").remove(0).segments.into_iter().map(|it| (it.text, it.marked)).collect();
    assert_eq!(marked, [("今天".into(), false), ("天气".into(), true), ("很好".into(), false)]);
}

#[test]
fn a_hit_opens_inside_a_nested_run() {
    let bench = bench();
    let hit = hits(&bench, "\"KEEL IS\"").remove(0);
    assert_eq!(hit.step.unwrap().to_string(), "2.2.1");
    assert_eq!(text_at(&bench, &hit.run, &hit.span.unwrap()), "keel is");
}

#[test]
fn shared_text_finds_every_run_and_pages_add_up() {
    let bench = bench();
    assert_eq!(hits(&bench, "harbour in:context").len(), 2);
    let all = hits(&bench, "look");
    let page = bench.search("look", Page { offset: 1, limit: 2 }).unwrap();
    assert_eq!((page.total, &page.hits[..]), (5, &all[1..3]));
}

#[test]
fn the_last_word_of_a_huge_output_is_found_and_reached() {
    let output = format!("{} needle", "x".repeat(20 << 20));
    let bench = Bench::with(&[(
        "log",
        Log { answer: None, ..Log::new(1, 0, "ships", "").steps([cell("a", &output)]) }.text(),
    )]);
    let hit = hits(&bench, "needle").remove(0);
    let span = hit.span.unwrap();
    assert!(hit.snippet.len() < 300 && span.place.field == Field::Stdout);
    assert_eq!(text_at(&bench, &hit.run, &span), "needle");
}

#[test]
fn every_sort_gives_every_run_and_unknowns_come_last() {
    use SortKey::*;
    let bench = bench();
    let sorted = |key, descending| bench.runs("", Sort { key, descending }, Page::ALL).unwrap().runs;
    for key in
        [Sample, Dataset, Model, Depth, Score, Steps, SubCalls, Seconds, Tokens, Ending, Answer, Source]
    {
        assert_eq!(sorted(key, true).len(), 4);
    }
    let scores = |descending| sorted(Score, descending).into_iter().map(|run| run.score).collect::<Vec<_>>();
    assert_eq!(
        [scores(false), scores(true)],
        [[Some(0.5), Some(1.0), None, None], [Some(1.0), Some(0.5), None, None]]
    );
}

#[test]
fn any_page_of_a_sort_or_of_hits_is_that_part_of_the_whole() {
    let row = |id: usize| {
        let (model, seconds) = (["Wren", "wren", "lark"][id % 3], id * 7 % 41);
        let answer = if id % 11 == 4 { "ebb" } else { "tide" };
        format!(
            "{id},{model},{answer},tide,{}\n",
            if seconds > 0 { seconds.to_string() } else { String::new() }
        )
    };
    // Enough rows that the whole is sorted from a pass over the study, and a part by look-ups.
    let table = format!("id,model,answer,gold,seconds\n{}", String::from_iter((0..2100).map(row)));
    let bench = Bench::with(&[("a.csv", table)]);
    let pages = [(0, 3), (45, 30), (690, 40), (2090, 50)].map(|(offset, limit)| Page { offset, limit });
    fn part<T>(all: Vec<T>, page: Page) -> Vec<T> {
        all.into_iter().skip(page.offset as usize).take(page.limit as usize).collect()
    }

    for query in ["", "ebb"] {
        let runs = bench.runs(query, Sort::default(), Page::ALL).unwrap().runs;
        let (mut by_model, mut slowest_first) = (runs.clone(), runs);
        by_model.sort_by_key(|run| run.model.as_ref().unwrap().to_lowercase());
        slowest_first.sort_by_key(|run| std::cmp::Reverse(run.seconds.map(|seconds| seconds as u32)));
        for (key, descending, all) in
            [(SortKey::Model, false, by_model), (SortKey::Seconds, true, slowest_first)]
        {
            for page in pages {
                let found = bench.runs(query, Sort { key: key.clone(), descending }, page).unwrap().runs;
                assert_eq!(found, part(all.clone(), page), "{query} by {key:?}, {page:?}");
            }
        }
    }

    let hits_of = |run: &fathom_api::trace::RunSummary| {
        vec![run.id.clone(); if run.answer.as_deref() == Some("tide") { 2 } else { 1 }]
    };
    let all = Vec::from_iter(bench.all("").iter().flat_map(hits_of));
    for page in pages {
        let found = bench.search("tide", page).unwrap();
        assert_eq!(found.total, all.len() as u64);
        assert_eq!(Vec::from_iter(found.hits.into_iter().map(|hit| hit.run)), part(all.clone(), page));
    }
}

#[test]
fn wrong_runs_sort_by_their_cause_as_labels_change() {
    let table = "id,answer,gold,score\n1,Wren,Wren,1\n2,Lark,Wren,0\n3,Rook,Wren,0\n4,Tern,Wren,0\n";
    let bench = Bench::with(&[("a.csv", table.into())]);
    let label = |answer, code: &str| {
        let (run, code) = (bench.only(answer).id, code.into());
        bench.add_label(fathom_api::NewLabel { run, code, ..Default::default() }).unwrap();
    };
    let samples = |descending| {
        let runs = bench.runs("", Sort { key: SortKey::Cause, descending }, Page::ALL).unwrap().runs;
        String::from_iter(runs.into_iter().filter_map(|run| run.sample))
    };
    label("rook", "stall");
    assert_eq!(samples(false), "3241");
    label("tern", "hallucination");
    assert_eq!([samples(false), samples(true)], ["4321", "2341"]);
}

#[test]
fn a_remembered_query_follows_what_another_window_writes() {
    let bench = Bench::with(&[("a.csv", "id,answer,gold\n1,Wren,Wren\n".into())]);
    let counts = || ["wren", "label:any", "tide"].map(|query| bench.all(query).len());
    let overviews = || ["", "label:any"].map(|query| bench.overview(query).unwrap().runs);
    assert_eq!((counts(), overviews()), ([1, 0, 0], [1, 0]));

    let other = fathom_api::App::open(bench.folder()).unwrap();
    other
        .ingest
        .import(&[bench.write("b.csv", "id,answer,gold\n2,Lark,Wren\n")], &|_| {}, &Default::default())
        .unwrap();
    assert_eq!((counts(), overviews()), ([2, 0, 0], [2, 0]));
    let (run, code, note) = (bench.only("lark").id, "stall".into(), Some("At low tide.".into()));
    other.study.add_label(fathom_api::NewLabel { run, code, note, ..Default::default() }).unwrap();
    assert_eq!((counts(), overviews()), ([2, 1, 1], [2, 1]));
}
