//! A wrong run's likeliest cause, the counts of causes, and habits.

use fathom_api::trace::{CauseBasis, Remark, SavedQuery};
use fathom_api::{CodeDraft, ExportFormat, FigureKind, NewLabel};
use serde_json::json;

use super::{answering, named};
use crate::support::{Bench, Log, cell, corpus, lines};

impl Bench {
    /// As the list, the filter and the run's own view all give it.
    fn cause_of(&self, sample: usize) -> Option<(String, CauseBasis)> {
        let run = self.only(&format!("sample:{sample}"));
        let filter = format!("sample:{sample} cause:{}", run.cause.as_deref().unwrap_or("none"));
        assert_eq!(self.all(&filter).len(), usize::from(run.is_wrong()));
        let viewed = self.view(&run.id).unwrap().cause.map(|it| (it.code, it.basis));
        assert_eq!(viewed, run.cause.zip(run.cause_basis));
        viewed
    }
}

/// Logs with their results. Each is given as its sample, its depth, whether it is right, and its first cell's error.
fn logged(runs: impl IntoIterator<Item = (usize, u32, bool, &'static str)>) -> Bench {
    let (bench, mut rows) = (Bench::new(), Vec::new());
    for (sample, depth, is_right, error) in runs {
        let (answer, path) = (if is_right { "Wren" } else { "Lark" }, format!("logs/{sample}-{depth}.jsonl"));
        let context = format!("Ship {sample} is the Wren, or so the harbour's book says, and not the Lark.");
        let mut first = cell("print(len(context))", "");
        first["result"][if error.is_empty() { "stdout" } else { "stderr" }] = json!(format!("{error}\n"));
        let log =
            Log::new(depth, sample as u32, &context, answer).steps([first, cell("print(context)", &context)]);
        bench.write(&path, log.text());
        rows.push(json!({"id": sample, "depth": depth, "answer": answer, "score": u8::from(is_right), "trace_path": path}));
    }
    bench.write("results.jsonl", lines(rows));
    bench.add(&[bench.path("")]);
    bench
}

#[test]
fn a_cause_is_a_suggestion_until_it_is_confirmed_and_drops_out_when_rejected() {
    let bench = answering(&["FINAL_VAR(x)", "FINAL_VAR(y)", "Lark"]);
    assert_eq!(bench.cause_of(0), Some(("format-collapse".into(), CauseBasis::Rule)));
    bench.accept_flag(&bench.run_of(0), "format-collapse", None).unwrap();
    bench.reject_flag(&bench.run_of(1), "format-collapse", None).unwrap();
    assert_eq!(
        [0, 1, 2].map(|at| bench.cause_of(at)),
        [Some(("format-collapse".into(), CauseBasis::Label)), None, None]
    );
    let confirmed = bench.view(&bench.run_of(0)).unwrap().cause.unwrap();
    assert!(confirmed.evidence.is_some() && confirmed.quote.as_deref() == Some("FINAL_VAR(x)"));

    let failures = bench.failures("").unwrap();
    assert_eq!((failures.wrong, failures.confirmed, failures.without_steps), (3, 1, 2));
    assert!(failures.unexplained.description.starts_with("No steps were logged"));
    let exported = std::fs::read_to_string(bench.exported(ExportFormat::Csv, None)).unwrap();
    assert!(exported.contains(",cause,cause_basis") && exported.contains(",format-collapse,label"));
}

#[test]
fn a_cause_follows_the_codebook() {
    let bench = answering(&["FINAL_VAR(x)", "FINAL_VAR(y)"]);
    bench.reject_flag(&bench.run_of(1), "format-collapse", None).unwrap();
    bench.edit_code("format-collapse", named("wrapper"));
    assert_eq!([0, 1].map(|at| bench.cause_of(at)), [Some(("wrapper".into(), CauseBasis::Rule)), None]);
    bench.merge_codes("wrapper", "stall");
    assert_eq!(bench.only("cause:format-collapse").cause.as_deref(), Some("stall"));
    bench.code(1, "stall", "ada");
    bench.edit_code("stall", CodeDraft { retired: Some(true), ..CodeDraft::default() });
    assert_eq!([0, 1].map(|at| bench.cause_of(at)), [None, None]);
}

#[test]
fn a_label_outranks_a_rule_and_a_rule_a_saved_query() {
    let bench = answering(&["FINAL_VAR(x)", "Lark"]);
    let saved =
        |code: &str| SavedQuery { name: "all".into(), query: "is:row".into(), code: Some(code.into()) };
    bench.app.ingest.save_query(&saved("context-growth")).unwrap();
    assert_eq!(bench.cause_of(1), None, "a symptom is no cause");
    bench.app.ingest.save_query(&saved("hallucination")).unwrap();
    assert_eq!([0, 1].map(|at| bench.cause_of(at).unwrap().1), [CauseBasis::Rule, CauseBasis::Query]);
    bench.code(0, "gave-up", "ada");
    assert_eq!(bench.cause_of(0), Some(("gave-up".into(), CauseBasis::Label)));
    let ruling = Remark::Ruling { code: "gave-up".into(), applies: false };
    bench.app.ingest.mark(&bench.run_of(0), ruling, true, None).unwrap();
    assert_eq!(bench.cause_of(0).unwrap().0, "format-collapse");
}

#[test]
fn of_several_labels_the_decisive_one_counts_then_a_cause_then_the_earliest() {
    let bench = logged([(0, 1, false, ""), (1, 1, true, "")]);
    let after_labelling = |sample, code: &str, step: &str| {
        let (run, code, step) = (bench.run_of(sample), code.into(), step.parse().ok());
        bench.add_label(NewLabel { run, code, step, ..NewLabel::default() }).unwrap();
        bench.cause_of(sample).map(|(code, _)| code)
    };
    assert_eq!(after_labelling(1, "gave-up", "3"), None, "a right run has no cause");
    assert_eq!(after_labelling(0, "context-growth", "1").unwrap(), "context-growth");
    assert_eq!(after_labelling(0, "gave-up", "3").unwrap(), "gave-up");
    assert_eq!(after_labelling(0, "hallucination", "2").unwrap(), "hallucination");
    let decisive = Remark::DecisiveStep { step: "3".parse().unwrap(), tested: None };
    bench.app.ingest.mark(&bench.run_of(0), decisive, true, None).unwrap();
    assert_eq!(bench.cause_of(0).unwrap().0, "gave-up");
}

#[test]
fn every_count_opens_exactly_its_runs_and_compare_explains_what_broke() {
    let answer = |sample, depth| match (sample, depth) {
        (0 | 1, 2) | (2, _) => "FINAL_VAR(x)",
        (3, 2) | (4, 1) => "Lark",
        _ => "Wren",
    };
    let row = |at: u32| {
        let (id, depth) = (at / 2, 1 + at % 2);
        let answer = answer(id, depth);
        json!({"id": id, "depth": depth, "answer": answer, "expected": "Wren", "correct": answer == "Wren"})
    };
    let bench = Bench::with(&[("rows.jsonl", lines((0..12).map(row)))]);
    let (run, code) = (bench.only("sample:5 depth:2").id, "stall".into());
    bench.add_label(NewLabel { run, code, ..NewLabel::default() }).unwrap();
    let failures = bench.failures("").unwrap();
    let rows =
        Vec::from_iter(failures.causes.iter().chain([&failures.unexplained]).chain(&failures.also_seen));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row.counts[0][..])), [[1, 3], [1, 1], [0, 1]]);
    assert_eq!(failures.also_seen[0].description, "In 1 right run.");
    for row in rows {
        for (column, count) in failures.splits[0].columns.iter().zip(&row.counts[0]) {
            assert_eq!(bench.all(&format!("{} {}", row.query, column.query)).len() as u32, *count);
        }
    }

    let reasons = bench.comparison_reasons("depth:1", "depth:2").unwrap();
    let (broke, fixed) = (&reasons.broke.failures, &reasons.fixed.failures);
    assert_eq!(
        (reasons.broke.pairs, broke.causes[0].count, broke.unexplained.count, fixed.wrong),
        (3, 2, 1, 1)
    );
    assert_eq!(bench.all(&broke.causes[0].query).len(), 2);

    let data = bench.write("../failures.csv", "");
    bench.app.publish.save_figure(FigureKind::Failures, "", &data).unwrap();
    assert!(std::fs::read_to_string(data).unwrap().contains("format-collapse,Format collapse,Depth 2,3,4,6"));
}

#[test]
fn a_habit_of_wrong_runs_is_found_whichever_condition_fails() {
    let run = |at: usize| {
        let (sample, depth, is_right) = (at / 2, 1 + at as u32 % 2, (at / 2 + at).is_multiple_of(2));
        (sample, depth, is_right, if is_right { "" } else { "SyntaxError: invalid syntax" })
    };
    let bench = logged((0..24).map(run));
    let comparison = bench.habits("").unwrap();
    let found = &comparison.habits[0];
    assert_eq!((&*found.name, found.differs, found.shares), ("syntax-error", true, Some([1.0, 0.0])));
    assert_eq!(bench.all(&format!("habit:syntax-error {}", comparison.queries[0])).len(), 12);
    assert!(
        bench.comparison_reasons("depth:1", "depth:2").unwrap().habits.habits.iter().all(|it| !it.differs)
    );
}

#[test]
fn a_habit_of_one_condition_is_told_of_that_condition_and_not_of_its_failures() {
    let run = |at: usize| match at % 2 {
        0 => (at / 2, 1, true, ""),
        _ => (at / 2, 2, false, "SyntaxError: invalid syntax"),
    };
    let bench = logged((0..24).map(run));
    assert!(bench.habits("").unwrap().habits.iter().all(|it| !it.differs));
    let found = &bench.comparison_reasons("depth:1", "depth:2").unwrap().habits.habits[0];
    assert_eq!((&*found.name, found.differs, found.shares), ("syntax-error", true, Some([0.0, 1.0])));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_papers_three_failure_modes_are_counted_by_depth() {
    let bench = Bench::new();
    bench.add(&[corpus("paper-results")]);
    let failures = bench.failures("").unwrap();
    assert_eq!(
        Vec::from_iter(failures.splits[0].columns.iter().map(|it| &*it.label)),
        ["Plain", "Depth 1", "Depth 2"]
    );
    let by_depth = |code: &str| {
        let mut rows = failures.causes.iter().chain(&failures.also_seen);
        rows.find(|row| row.code.as_deref() == Some(code)).map(|row| row.counts[0].clone()).unwrap()
    };
    assert_eq!(
        ["hallucination", "format-collapse", "endless-verification"].map(by_depth),
        [[0, 0, 5], [0, 1, 3], [0, 2, 2]]
    );
}
