//! Tokens, cost and prices.

use fathom_api::FigureKind;
use fathom_api::analysis::cost::{CostBasis, Spending};
use fathom_api::trace::{Price, TokenBasis};
use serde_json::{Value, json};

use crate::support::{Bench, Log, cell, nesting_cell};
use crate::tables::{Table, logged, study_of, study_of_logs};

fn spent(bench: &Bench, query: &str) -> Spending {
    let of_run = bench.spending(&bench.only(query).id).unwrap().spending;
    assert_eq!(bench.comparison(query, query).unwrap().a.totals.spending, of_run);
    of_run
}

fn price(date: &str, input: f64) -> Price {
    let (model, date) = ("tiny-1".into(), date.into());
    Price { model, date, input, cached_input: Some(input / 10.0), output: 0.0, note: None, edited: true }
}

fn summary(input: u64, calls: u32) -> Value {
    json!({"model_usage_summaries": {"tiny-1": {"total_calls": calls, "total_input_tokens": input, "total_output_tokens": 0}}})
}

#[test]
fn a_childs_summary_is_not_added_to_its_own_calls() {
    let mut asking = cell("llm_query('hi')", "");
    asking["result"]["rlm_calls"] =
        json!([{"prompt": "hi", "response": "ho", "usage_summary": summary(200, 1)}]);
    let mut nesting = nesting_cell(&Log::new(2, 1, "bay", "Lark").steps([asking]));
    nesting["result"]["rlm_calls"].as_array_mut().unwrap().remove(0);
    nesting["result"]["rlm_calls"][0]["usage_summary"] = summary(300, 3);
    let bench = Bench::with(&[("log.jsonl", Log::new(2, 0, "sea", "Wren").steps([nesting]).text())]);
    let spending = spent(&bench, "");
    assert_eq!((spending.input_tokens, bench.only("").input_tokens), (Some(300), Some(300)));
    let levels: Vec<_> = spending.levels.iter().map(|it| it.usage.map(|usage| usage.input)).collect();
    assert_eq!(levels, [None, Some(100), Some(200)]);
    assert!(spending.token_notes[0].contains("omit the root"));
}

#[test]
fn cached_tokens_are_part_of_the_input() {
    let bench = study_of([Table::new(1, 1, 1).with("model", "tiny-1").with("cached_tokens", 900)]);
    assert_eq!((spent(&bench, "").dollars, spent(&bench, "").unpriced_models), (None, vec!["tiny-1".into()]));
    bench.set_price(price("2026-01-01", 10.0)).unwrap();
    let spending = spent(&bench, "");
    assert_eq!((spending.input_tokens, spending.dollars), (Some(1000), Some((100.0 * 10.0 + 900.0) / 1e6)));
}

#[test]
fn no_usage_is_unknown_and_not_zero() {
    let bench = study_of_logs([logged(1, 0, "Wren", |records| records[0]["root_model"] = json!("gpt-4o"))]);
    let spending = spent(&bench, "");
    assert_eq!(
        (spending.input_tokens, spending.token_basis, spending.dollars),
        (None, TokenBasis::Unknown, None)
    );
    assert_eq!(bench.comparison("", "").unwrap().a.totals.total_tokens, None);
}

#[test]
fn a_logged_cost_comes_before_a_price() {
    let bench = study_of([Table::new(1, 1, 1).with("model", "gpt-4o").with("cost_usd", 0.5)]);
    assert_eq!((spent(&bench, "").dollars, spent(&bench, "").cost_basis), (Some(0.5), CostBasis::Logged));
}

#[test]
fn a_run_costs_the_price_of_its_day() {
    let mut bench = study_of_logs([(0, "2026-02-01"), (1, "2026-07-01")].map(|(sample, day)| {
        logged(1, sample, "Wren", |records| {
            for step in &mut records[1..] {
                step["timestamp"] = json!(format!("{day}T00:00:00"));
                step["usage"] = json!({"input_tokens": 500_000, "output_tokens": 1});
            }
        })
    }));
    bench.set_price(price("2026-06-01", 2.0)).unwrap();
    bench.set_price(price("2026-01-01", 1.0)).unwrap();
    bench.reopen();
    let costs = || ["sample:0", "sample:1"].map(|query| spent(&bench, query).dollars);
    assert_eq!(costs(), [Some(1.0), Some(2.0)]);
    bench.remove_price("Tiny-1", "2026-06-01").unwrap();
    assert_eq!(costs(), [Some(1.0), Some(1.0)]);
    assert!(
        [price("June", 1.0), price("", -1.0), price("", f64::NAN)]
            .into_iter()
            .all(|it| bench.set_price(it).is_err())
    );
}

#[test]
fn a_mean_is_no_lower_bound_because_some_runs_have_no_tokens() {
    let bench = study_of([Table::new(1, 4, 2).with("model", "gpt-4o").at(0..1, "input_tokens", Value::Null)]);
    assert_eq!(bench.comparison("", "").unwrap().a.totals.spending.token_basis, TokenBasis::Partial);
    for kind in [FigureKind::Tokens, FigureKind::Cost] {
        bench.app.publish.save_figure(kind, "", &bench.path("figure.svg")).unwrap();
        assert!(!std::fs::read_to_string(bench.path("figure.svg")).unwrap().contains('≥'));
    }
}

#[test]
fn the_tree_gives_each_run_and_step_what_was_spent_under_it() {
    let mut asking = cell("llm_query('hi')", "");
    asking["result"]["rlm_calls"] = json!([
        {"prompt": "hi", "response": "ho", "usage_summary": summary(200, 1)},
        {"prompt": "hi", "response": "Error: timed out"},
    ]);
    let mut nesting = nesting_cell(&Log::new(2, 1, "bay", "Lark").steps([asking]));
    nesting["result"]["rlm_calls"].as_array_mut().unwrap().remove(0);
    nesting["result"]["rlm_calls"][0]["usage_summary"] = summary(300, 4);
    let unmeasured = nesting_cell(&Log::new(2, 2, "cove", "Tern"));
    let bench =
        Bench::with(&[("log.jsonl", Log::new(2, 0, "sea", "Wren").steps([nesting, unmeasured]).text())]);
    bench.set_price(price("2026-01-01", 1e6)).unwrap();
    let tree = bench.call_tree(&bench.load(&bench.only("").id).unwrap()).unwrap();
    let nodes =
        tree.iter().map(|it| (it.path.to_string(), it.indent, it.cost.dollars, it.cost.cost_is_partial));
    let expected = [
        ("", 0, Some(300.0), true),
        ("1.1", 1, Some(300.0), false),
        ("1.1.1", 2, Some(200.0), true),
        ("2", 1, None, false),
        ("2.2", 2, None, false),
    ];
    assert_eq!(Vec::from_iter(nodes), expected.map(|(path, a, b, c)| (path.to_owned(), a, b, c)));
    assert_eq!([&tree[0].returned, &tree[1].returned, &tree[2].returned], ["Wren", "Lark", "ho ×1"]);
}
