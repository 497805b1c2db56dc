//! Runs with steps, under whatever names.

use fathom_api::trace::{Ending, Run, SubCall};

use crate::figures::{opened, run_of, scores};

fn outline(run: &Run) -> (usize, Option<&str>) {
    (run.steps.len(), run.answer.as_deref())
}

fn calls(run: &Run) -> impl Iterator<Item = &SubCall> {
    run.steps.iter().flat_map(|step| &step.cells).flat_map(|cell| &cell.calls)
}

#[test]
fn steps_and_chats_are_found_under_any_name() {
    for (case, answer) in [
        ("chat-with-result-beside-it", "10"),
        ("messages-under-any-key", "10"),
        ("steps-under-other-names/iterations.json", "11"),
        ("steps-under-other-names/turn-per-line.jsonl", "10"),
        ("steps-under-other-names/turns.json", "10"),
        ("event-stream", "10"),
        ("typed-chat-items", "10"),
    ] {
        assert_eq!(outline(&run_of(&opened(case), "")), (2, Some(answer)), "{case}");
    }
}

#[test]
fn an_event_can_be_a_sub_call() {
    assert_eq!(calls(&run_of(&opened("event-stream"), "")).count(), 1);
}

#[test]
fn a_typed_tool_call_gets_its_result() {
    let run = run_of(&opened("typed-chat-items"), "");
    let cells: Vec<_> = run.steps[0].cells.iter().map(|cell| (&*cell.code, &*cell.stdout)).collect();
    assert_eq!(cells, [(r#"python(code="print(len(sheds[0]))")"#, "10")]);
}

#[test]
fn lists_side_by_side_are_steps() {
    let bench = opened("steps-side-by-side");
    assert_eq!(scores(&bench), [(3, 67)]);
    let run = run_of(&bench, "sample:1");
    let cells = run.steps.iter().map(|step| (&*step.cells[0].code, &*step.cells[0].stdout));
    assert_eq!(
        Vec::from_iter(cells),
        [("print(sheds[1])", "['brass', 'tin']"), ("print(len(sheds[1]))", "11")]
    );
}

#[test]
fn a_row_joins_the_log_that_it_names_though_their_answers_are_in_another_order() {
    let run = opened("row-names-its-log").only("");
    assert_eq!((run.logged_score, run.score, run.step_count), (Some(0.0), Some(0.0), 3));
}

#[test]
fn code_may_be_a_list() {
    let bench = opened("trace-code-is-a-list");
    let runs = bench.all("");
    assert_eq!((runs.len(), runs.iter().map(|run| run.step_count).sum()), (4, 16));
    for run in runs {
        let steps = &bench.load(&run.id).unwrap().run.steps;
        assert!(steps.iter().all(|step| step.cells.iter().any(|cell| !cell.code.is_empty())));
        assert!(!run.flags.iter().any(|flag| flag == "stall"));
        assert_eq!(run.ending == Ending::Budget, run.sample.as_deref() == Some("t3"));
        assert_eq!(run.deepest_level, None);
    }
}

#[test]
fn nested_runs_may_be_children_or_name_their_parents() {
    for case in ["nested-call-tree/children.json", "nested-call-tree/parent-ids.json"] {
        let run = run_of(&opened(case), "");
        let nested: Vec<_> = calls(&run).filter_map(|call| call.nested.as_deref()).map(outline).collect();
        assert_eq!(
            (outline(&run), nested),
            ((2, Some("21")), vec![(2, Some("10")), (2, Some("11"))]),
            "{case}"
        );
    }
}
