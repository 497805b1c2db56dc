//! The table, the methods and the gallery, as a paper takes them.

use std::collections::BTreeSet;
use std::fs::read_to_string;

use fathom_api::ExportContent::{Counts, Gallery, Labels, Methods, Verdicts};
use fathom_api::ExportFormat::{self, Csv, Jsonl, Latex, Markdown};
use fathom_api::trace::{LabelOrigin, Remark};
use fathom_api::{CodeDraft, ExportContent, ExportRequest, NewLabel, TableChoice};
use serde_json::{Value, json};

use super::{answering, request};
use crate::support::{Bench, lines};

/// Two samples in each of `models` times two depths. Samples are numbered through, for `run_of`.
fn factorial(models: usize) -> Bench {
    let row = |at: usize| json!({"sample": at, "model": format!("model_{}", at / 4), "depth": at / 2 % 2 + 1, "predicted": "a", "ground_truth": "b", "correct": false});
    Bench::with(&[("rows.jsonl", lines((0..models * 4).map(row)))])
}

impl Bench {
    fn paper(
        &self,
        format: ExportFormat,
        content: ExportContent,
        table: TableChoice,
    ) -> fathom_api::Result<String> {
        let path = self.path("../paper");
        self.app.publish.export(&ExportRequest { table, ..request(format, Some(content)) }, &path)?;
        Ok(read_to_string(path).unwrap())
    }

    fn text_of(&self, format: ExportFormat, content: ExportContent) -> String {
        self.paper(format, content, TableChoice::default()).unwrap()
    }

    fn rows_of(&self, content: ExportContent) -> Vec<Value> {
        self.text_of(Jsonl, content).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn by(factors: &[&str]) -> TableChoice {
    TableChoice { by: Some(factors.iter().map(|it| (*it).into()).collect()), ..TableChoice::default() }
}

#[test]
fn the_counts_can_be_made_again_from_the_exported_labels_and_verdicts() {
    let bench = factorial(3);
    let (_, drawn) = bench.draw(Some(6));
    for sample in 0..12 {
        match (drawn.contains(&sample), sample % 3) {
            (_, 0) => ["x", "y"].into_iter().for_each(|author| drop(bench.code(sample, "stall", author))),
            (true, _) => bench.find_nothing(sample, "x"),
            (false, _) => drop(bench.code_from(sample, "stall", LabelOrigin::Suggestion, "x")),
        }
    }
    bench.add_code("late");
    bench.code_from(1, "late", LabelOrigin::Note, "x");
    bench
        .app
        .ingest
        .mark(&bench.run_of(0), Remark::Ruling { code: "stall".into(), applies: false }, true, None)
        .unwrap();

    let [counts, labels, verdicts] = [Counts, Labels, Verdicts].map(|content| bench.rows_of(content));
    assert_eq!(counts.len(), 2 * 7);
    for row in &counts {
        let runs = |rows: &[Value], flag: &str| {
            let is_here = |it: &&Value| {
                it["code"] == row["code"] && (row["scope"] == "all" || it["condition"] == row["condition"])
            };
            BTreeSet::from_iter(
                rows.iter().filter(is_here).filter(|it| it[flag] == true).map(|it| it["run"].as_str()),
            )
            .len() as u64
        };
        let made = [runs(&labels, "is_counted"), runs(&labels, "in_share"), runs(&verdicts, "in_share")];
        assert_eq!(
            made,
            ["count", "share_count", "share_of"].map(|name| row[name].as_u64().unwrap_or(0)),
            "{row}"
        );
    }
    assert_eq!(
        (&counts[0]["share_of"], &counts[7]["count"], &counts[7]["share"]),
        (&json!(6), &json!(1), &Value::Null)
    );
    let [all, in_share] = ["count", "share_count"].map(|name| counts[0][name].as_u64().unwrap());
    let latex = bench.paper(Latex, Counts, by(&[])).unwrap();
    assert!(
        latex.contains(&format!("Stall & {in_share}/6 ("))
            && latex.contains(&format!(") +{} &", all - in_share)),
        "{latex}"
    );
    assert!(latex.contains(r"Late‡ & 1 & – \\"), "{latex}");

    let other = factorial(3);
    other.add_code("late");
    other.app.ingest.merge_labels(&bench.exported(Csv, Some(Labels))).unwrap();
    let origins = |bench: &Bench| Vec::from_iter(bench.labels("").unwrap().into_iter().map(|it| it.origin));
    assert_eq!(origins(&other), origins(&bench));
}

#[test]
fn latex_counts_are_one_table_of_the_chosen_codes_and_factors() {
    let bench = factorial(2);
    let title = Some("[5% & <b> \\bye 答".into());
    bench.edit_code("stall", CodeDraft { title, ..CodeDraft::default() });
    [0, 2, 4].into_iter().for_each(|sample| drop(bench.code(sample, "stall", "x")));
    bench.code(5, "gave-up", "x");

    let latex = bench.paper(Latex, Counts, by(&["depth"])).unwrap();
    assert_eq!(
        [r"\begin{tabular}", r"\toprule", r"\begin{document}", "Cut off"].map(|it| latex.matches(it).count()),
        [1, 1, 0, 0]
    );
    assert!(latex.contains(r"{[}5\% \& \textless{}b\textgreater{} \textbackslash{}bye 答"), "{latex}");
    assert!(latex.contains("{{[U+7B54]}") && latex.contains(r"2/3 (67\%)"), "{latex}");
    let chosen = TableChoice { codes: vec!["cut-off".into(), "gave-up".into()], ..by(&["model"]) };
    let csv = bench.paper(Csv, Counts, chosen).unwrap();
    let rows = fathom_formats::read_table(csv.trim_start_matches('\u{feff}'), &["code"]).unwrap();
    let cells = Vec::from_iter(
        rows.iter().map(|it| format!("{} {}/{}", it["code"], it["share_count"], it["share_of"])),
    );
    assert_eq!(
        cells,
        ["cut-off 0/4", "cut-off 0/2", "cut-off 0/2", "gave-up 1/4", "gave-up 0/2", "gave-up 1/2"]
    );
    assert!(bench.paper(Latex, Counts, by(&["colour"])).unwrap_err().message.contains("model, depth"));
}

#[test]
fn a_table_too_long_for_a_page_is_pooled_or_refused() {
    let bench = factorial(36);
    let runs = bench.runs("", Default::default(), fathom_api::Page::ALL).unwrap().runs;
    let labels = String::from_iter(runs.iter().map(|run| format!("{},stall\n", run.id)));
    bench.app.ingest.merge_labels(&bench.write("../given.csv", format!("run,code\n{labels}"))).unwrap();
    assert!(bench.text_of(Latex, Counts).contains("by model."));
    assert!(
        bench.paper(Latex, Counts, by(&["model", "depth"])).unwrap_err().message.contains("would not fit")
    );
    assert!(bench.text_of(Markdown, Gallery).contains("Shown: 10 of 144 runs."));
}

#[test]
fn the_methods_say_what_the_study_records_and_no_more() {
    let bench = answering(&["a"; 8]);
    bench.code(0, "stall", "x");
    let methods = bench.text_of(Markdown, Methods);
    assert!(
        methods.contains("No random sample of them is recorded.")
            && methods.contains("agreement was not measured")
    );
    assert!(!methods.contains("seed") && !methods.contains("blind"), "{methods}");

    let bench = answering(&["a"; 8]);
    let (_, drawn) = bench.draw(Some(4));
    for (author, yes) in [("x", 2), ("y", 1)] {
        drawn[..yes].iter().for_each(|sample| drop(bench.code(*sample, "stall", author)));
        drawn[yes..].iter().for_each(|sample| bench.find_nothing(*sample, author));
    }
    bench.code_from(drawn[0], "stall", LabelOrigin::Field, "rows.jsonl: kind");
    let methods = bench.text_of(Latex, Methods);
    for part in [
        "A sample of 4 runs was drawn at random (seed 7)",
        "Reviews were made by x (4 runs) and y (4 runs).",
        "The imported files gave 1 label (rows.jsonl: kind).",
        "Cohen's kappa was 0.50 for Stall.",
    ] {
        assert!(methods.contains(part), "{part} in {methods}");
    }
}

#[test]
fn the_gallery_shows_the_labelled_step() {
    let step = |code: &str, stdout: &str| json!({"type": "iteration", "code_blocks": [{"code": code, "result": {"stdout": stdout}}]});
    let bench = Bench::with(&[("log.jsonl", lines([step("peek()", "a page"), step("count()", "no rows")]))]);
    let (run, step) = (bench.only("").id, "2".parse().ok());
    bench.add_label(NewLabel { run, code: "stall".into(), step, ..NewLabel::default() }).unwrap();
    let gallery = bench.text_of(Markdown, Gallery);
    for part in [
        "## Stall",
        "**Condition:**",
        "**Labelled step:** 2",
        "**Code of step 2**\n\n```text\ncount()",
        "```text\nno rows",
    ] {
        assert!(gallery.contains(part), "{part} in {gallery}");
    }
    assert!(!gallery.contains("peek()"), "{gallery}");
}
