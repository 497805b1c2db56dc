use std::fs::read_to_string;

use fathom_api::ExportFormat::{Csv, Jsonl, Latex, Markdown};
use fathom_api::{ExportContent, ExportRequest, NewLabel};
use serde_json::{Value, json};

use super::{answering, request};
use crate::support::{Bench, lines};

const NOTE: &str = "a, \"b\"\n答案错误 é";

#[test]
fn runs_carry_their_notes_and_formulas_stay_text() {
    let answers = ["=1+1", "+1+1", "@SUM(1)", "-5", "9007199254740993"];
    let bench = answering(&answers);
    bench.set_label_note(&bench.code(0, "stall", "x").id, Some(NOTE)).unwrap();

    let csv = read_to_string(bench.exported(Csv, None)).unwrap();
    let rows = fathom_formats::read_table(csv.strip_prefix('\u{feff}').unwrap(), &["id"]).unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &*row["answer"])),
        ["'=1+1", "'+1+1", "'@SUM(1)", "-5", answers[4]]
    );
    assert_eq!((&*rows[0]["notes"], &*rows[0]["labels"], rows[0].get("seconds")), (NOTE, "stall", None));

    let jsonl = read_to_string(bench.exported(Jsonl, None)).unwrap();
    let rows: Vec<Value> = jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["answer"])), answers);
    assert_eq!(rows[0]["notes"][0], NOTE);
}

#[test]
fn a_paper_has_counts_and_a_gallery_in_which_text_stays_text() {
    let bench = answering(&["```\n<script>\\input{/etc/passwd} 100% $x_1$", "b", "c"]);
    bench.set_label_note(&bench.code(0, "stall", "x").id, Some("![](x.png) <b> \\end{document}")).unwrap();
    bench.find_nothing(1, "x");

    let markdown = read_to_string(bench.exported(Markdown, None)).unwrap();
    for part in [
        "| Runs reviewed | 2 of 3 |",
        "| Stall | 1/2, 50% (9–91) |",
        "````text\n```\n<script>",
        r"\!\[\](x.png) \<b\>",
    ] {
        assert!(markdown.contains(part), "{part} in {markdown}");
    }
    let latex = read_to_string(bench.exported(Latex, None)).unwrap().replace("\\allowbreak{}", "");
    assert!(latex.contains(r"\textbackslash{}input\{/etc/passwd\}\ 100\%\ \$x\_1\$"), "{latex}");
    assert_eq!(latex.matches("\\end{document}").count(), 1);
}

#[test]
fn a_gallery_leads_with_pinned_examples() {
    let bench = answering(&["first", "pinned"]);
    bench.code(0, "stall", "x");
    bench.set_label_example(&bench.code(1, "stall", "x").id, true).unwrap();
    let path = bench.path("gallery.md");
    bench
        .app
        .publish
        .export(
            &ExportRequest { examples: Some(1), ..request(Markdown, Some(ExportContent::Gallery)) },
            &path,
        )
        .unwrap();
    let gallery = read_to_string(path).unwrap();
    assert!(gallery.contains("pinned") && !gallery.contains("first"), "{gallery}");
}

#[test]
fn a_failed_export_leaves_the_file_as_it_was() {
    let bench = answering(&["a"]);
    let path = bench.write("../kept.csv", "kept");
    assert!(
        bench
            .app
            .publish
            .export(&ExportRequest { query: "depth:two".into(), ..request(Csv, None) }, &path)
            .is_err()
    );
    assert!(bench.app.publish.export(&request(Csv, Some(ExportContent::Gallery)), &path).is_err());
    assert_eq!(read_to_string(path).unwrap(), "kept");
}

#[test]
fn a_count_that_was_copied_to_a_whole_batch_is_not_exported_as_each_calls() {
    let call = |seconds: f64| {
        let usage = json!({"total_calls": 1, "total_input_tokens": 50, "total_output_tokens": 5});
        json!({"prompt": "Which?", "response": "Wren", "execution_time": seconds, "usage_summary": usage})
    };
    let block = json!({"code": "ask()", "result": {"rlm_calls": [call(0.5), call(0.5), call(2.0)]}});
    let bench = Bench::with(&[("log.jsonl", lines([json!({"type": "iteration", "code_blocks": [block]})]))]);
    let jsonl = read_to_string(bench.exported(Jsonl, Some(ExportContent::Calls))).unwrap();
    let tokens =
        jsonl.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["input_tokens"].as_u64());
    assert_eq!(Vec::from_iter(tokens), [None, None, Some(50)]);
}

#[test]
fn paths_that_are_blanked_alike_keep_headings_of_their_own() {
    let row = |owner: &str| {
        let dataset = format!("/home/{owner}/data/test");
        json!({"dataset": dataset, "sample": 0, "predicted": owner, "correct": false})
    };
    let bench = Bench::with(&[("rows.jsonl", lines(["adele", "boris"].map(row)))]);
    for run in bench.all("") {
        bench.add_label(NewLabel { run: run.id, code: "stall".into(), ..Default::default() }).unwrap();
    }
    let path = bench.exported(Markdown, Some(ExportContent::Counts));
    let table = read_to_string(path).unwrap();
    assert!(
        table.contains("/test (1)") && table.contains("/test (2)") && !table.contains("adele"),
        "{table}"
    );
}
