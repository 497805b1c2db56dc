//! What a model was shown of its output and its history, as against what the log holds.

use fathom_api::analysis::prompt_changes::MessageChange;
use fathom_api::trace::{Harness, PromptLoss, StepPath, Unshown};
use fathom_api::{Page, RunView};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::properties::seeded;
use crate::support::{Bench, Log, cell, corpus, lines, nesting_cell};

const QUESTION: &str = "Which berth does the pilot boat have?";

fn path(text: &str) -> StepPath {
    text.parse().unwrap()
}

fn ledger(rows: std::ops::Range<usize>) -> String {
    rows.map(|row| format!("row{row:04} å berth{:05}\n", row * 7919 % 100_003)).collect()
}

fn say(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

/// One character less than `limit` gets through, as the line break before the output counts.
fn cut_at(limit: usize) -> impl Fn(&str) -> String {
    move |output| {
        let whole = format!("\n{output}");
        let mark = if whole.chars().count() > limit { "... + [more]" } else { "" };
        format!("Output:\n{}{mark}", String::from_iter(whole.chars().take(limit)))
    }
}

/// A step for each output and one that answers. The question is asked after the history, and is not kept in it.
fn steps(outputs: &[String], show: impl Fn(&str) -> String) -> Vec<Value> {
    let mut history =
        vec![say("system", "Use the REPL."), say("user", "Your context is a str with 9 total characters.")];
    let ask = say("user", &format!("Go on to answer the original prompt: \"{QUESTION}\""));
    let outputs = outputs.iter().map(Some).chain([None]);
    let step = |(output, number): (Option<&String>, usize)| {
        let (code, prompt) = (format!("print(part{number})"), [history.clone(), vec![ask.clone()]].concat());
        let response = output.map_or("FINAL(7)".into(), |_| format!("```repl\n{code}\n```"));
        history.extend([say("assistant", &response), say("user", &show(output.map_or("", |it| it)))]);
        json!({
            "type": "iteration", "iteration": number, "prompt": prompt, "response": response,
            "code_blocks": Vec::from_iter(output.map(|it| cell(&code, it))), "final_answer": output.is_none().then_some("7"),
        })
    };
    outputs.zip(1..).map(step).collect()
}

fn opened(steps: Vec<Value>) -> (Bench, String) {
    let bench = Bench::with(&[("log.jsonl", lines(steps))]);
    let id = bench.only("").id;
    (bench, id)
}

fn tags(view: &RunView) -> Vec<String> {
    let tags =
        view.outline.iter().flat_map(|row| row.tags.iter().map(|tag| format!("{} {}", row.path, tag.text)));
    tags.collect()
}

/// The ledger's end is printed past the cut at steps 1 to 3, and gets through at step 4.
fn late_sighting() -> Vec<Value> {
    steps(&[ledger(0..200), ledger(0..200), ledger(10..200), ledger(190..200)], cut_at(1000))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_cut_is_found_to_the_character_whatever_its_shape(
        rows in 30..200usize, head in prop_oneof![Just(0), 30..250usize], tail in prop_oneof![Just(0), 30..250usize],
        marker in "[#|]{1,3}(\n[A-Z ]{0,30}[#|]){0,3}", is_final_history: bool,
    ) {
        let output = ledger(0..rows);
        let all = Vec::from_iter(output.chars());
        let (start, end) = (String::from_iter(&all[..head]), String::from_iter(&all[all.len() - tail..]));
        let show = |text: &str| if text == output { format!("{start}{marker}{end}") } else { text.to_owned() };
        let mut steps = steps(&[output.clone(), "Fine.".into()], show);
        if is_final_history {
            let last = steps[2]["prompt"].clone();
            steps.iter_mut().for_each(|step| step["prompt"] = last.clone());
        }
        let run = fathom_formats::read_runs(lines(steps).as_bytes()).remove(0);
        let cut = run.steps[0].cells[0].cut.clone().unwrap();
        prop_assert_eq!((cut.stdout.len(), cut.is_estimate), (1, false));
        prop_assert_eq!(cut.stdout[0].clone(), start.len()..output.len() - end.len());
        prop_assert!(run.steps[1].cells[0].cut.is_none() && run.steps.iter().all(|it| it.prompt_loss.is_none()));
    }
}

#[test]
fn the_outline_and_the_transcript_mark_a_cut() {
    let (bench, id) = opened(late_sighting());
    assert_eq!(tags(&bench.view(&id).unwrap()), ["1 cut at 1,000", "2 cut at 1,000", "3 cut at 1,000"]);
    let step = bench.steps(&id, &[path("1")]).unwrap().remove(0);
    let cut = step.cells[0].stdout_cut.clone().unwrap();
    assert_eq!((cut.reason, cut.ranges[0].start, cut.ranges[0].end), (Some(Unshown::Cut), 999, 4200));
    assert_eq!(cut.sentence, "3,201 of 4,200 characters printed, but not shown to the model.");
}

#[test]
fn find_says_when_printed_words_first_reached_a_prompt() {
    let (bench, id) = opened(late_sighting());
    let found = bench.find(&id, "row0195", None).unwrap();
    let reasons = Vec::from_iter(found.matches.iter().map(|it| it.unshown));
    assert_eq!(reasons, [Some(Unshown::Cut), Some(Unshown::Cut), Some(Unshown::Cut), None]);
    assert_eq!(
        found.first_shown.unwrap(),
        "Steps 1 to 3: printed, but not shown to the model. It first reaches a prompt at step 5, in the output of step 4."
    );
    assert!(
        bench
            .find(&id, "row0100", None)
            .unwrap()
            .first_shown
            .unwrap()
            .ends_with("No later step was shown it.")
    );
    assert_eq!(bench.find(&id, "berth", None).unwrap().first_shown, None);
}

#[test]
fn search_keeps_shown_and_only_printed_apart() {
    let (bench, _) = opened(late_sighting());
    let hits = |query: &str| {
        let hits = bench.search(query, Page::ALL).unwrap().hits.into_iter();
        Vec::from_iter(
            hits.map(|hit| format!("{}{}", hit.step.unwrap(), hit.unshown.map_or("", |_| " unshown"))),
        )
    };
    assert_eq!(hits("row0195"), ["1 unshown", "2 unshown", "3 unshown", "4"]);
    assert_eq!(hits("row0195 in:output"), hits("row0195"));
    assert_eq!([hits("row0195 in:shown"), hits("row0195 -in:unshown")], [["4"], ["4"]]);
    assert_eq!(hits("row0050 in:unshown"), ["1 unshown", "2 unshown"]);
    // It stands on both sides of every cut.
    assert_eq!((hits("å").len(), hits("å in:unshown")), (4, hits("row0100")));
    assert_eq!(hits(&format!("\"{}\"", ledger(46..49).replace('\n', " "))), ["1 unshown", "2 unshown", "3"]);
    assert_eq!((bench.all("is:cut").len(), bench.all("is:compacted").len()), (1, 0));
}

#[test]
fn an_expected_answer_past_the_cut_was_not_seen() {
    let output = format!("{}The answer is pier_north_7.\n", ledger(0..60));
    let sample = json!({"type": "metadata", "root_model": "tiny-1", "fathom": {"sample": {"expected": "pier_north_7"}}});
    let view = |limit| {
        let (bench, id) =
            opened([vec![sample.clone()], steps(std::slice::from_ref(&output), cut_at(limit))].concat());
        bench.view(&id).unwrap()
    };
    let (cut, whole) = (view(1000), view(2000));
    assert_eq!((cut.expected_first_seen, cut.expected_unshown.unwrap().unshown), (None, Some(Unshown::Cut)));
    assert_eq!(
        (whole.expected_first_seen.unwrap().place.step, whole.expected_unshown),
        (Some(path("1")), None)
    );
}

#[test]
fn a_forced_turn_that_lacks_the_question_says_so_and_shows_it_dropped() {
    let mut steps = steps(&["one".into(), "two".into()], cut_at(1000));
    *steps[2]["prompt"].as_array_mut().unwrap().last_mut().unwrap() = say("assistant", "Answer now.");
    let (bench, id) = opened(steps);
    assert_eq!(tags(&bench.view(&id).unwrap()), ["3 question dropped"]);
    let prompt = bench.full_prompt(&id, &path("3")).unwrap();
    assert_eq!(prompt.loss.unwrap(), "This step’s prompt no longer held the question.");
    let changes = prompt.changes.unwrap();
    assert_eq!(changes.summary, "3 messages added and 1 dropped.");
    assert_eq!(changes.messages[0], MessageChange::Unchanged { index: 0, count: 4 });
    assert!(matches!(changes.messages[1], MessageChange::Dropped { took_question: true, .. }));
    assert_eq!(bench.full_prompt(&id, &path("2")).unwrap().changes.unwrap().summary, "2 messages added.");
    assert_eq!(bench.full_prompt(&id, &path("1")).unwrap().changes, None);
}

fn losses(bench: &Bench, id: &str) -> Vec<Option<PromptLoss>> {
    bench.load(id).unwrap().run.steps.iter().map(|step| step.prompt_loss.clone()).collect()
}

fn lost(steps: std::ops::Range<usize>) -> Option<PromptLoss> {
    Some(PromptLoss { steps, question: false })
}

#[test]
fn a_window_over_the_history_loses_its_oldest_steps() {
    let mut steps = steps(&vec![ledger(0..100); 4], cut_at(1000));
    for (step, gone) in steps[3..].iter_mut().zip(1..) {
        let prompt = step["prompt"].as_array_mut().unwrap();
        prompt.drain(2..2 + 2 * gone);
        prompt[1] = say("user", &format!("Your context is a str with 9 total characters. {gone} left out."));
    }
    let (bench, id) = opened(steps);
    assert_eq!(losses(&bench, &id), [None, None, None, lost(0..1), lost(0..2)]);
    assert_eq!(
        tags(&bench.view(&id).unwrap())[3..],
        ["4 history dropped", "4 cut at 1,000", "5 history dropped"]
    );
    let changes = bench.full_prompt(&id, &path("5")).unwrap().changes.unwrap();
    assert!(matches!(changes.messages[1], MessageChange::Rewritten { index: 1, .. }), "{changes:?}");
    assert_eq!(bench.all("is:compacted").len(), 1);
}

#[test]
fn after_a_summary_the_cut_of_the_step_before_is_an_estimate() {
    let mut steps = steps(&["one".into(), ledger(0..1000), "three".into()], cut_at(20_000));
    for step in &mut steps[2..] {
        drop(
            step["prompt"]
                .as_array_mut()
                .unwrap()
                .splice(2..6, [say("assistant", "So far I read a ledger.")]),
        );
    }
    let (bench, id) = opened(steps);
    assert_eq!(losses(&bench, &id), [None, None, lost(0..2), lost(0..2)]);
    assert_eq!(tags(&bench.view(&id).unwrap()), ["2 cut at 20,000 (est.)", "3 history dropped"]);
}

#[test]
fn a_harness_that_logs_only_its_first_prompt_loses_nothing_and_has_no_known_limit() {
    let mut steps = steps(&[ledger(0..1000), "two".into()], cut_at(500));
    steps[0]["prompt"] = json!([say("user", QUESTION)]);
    steps[1..].iter_mut().for_each(|step| step["prompt"] = Value::Null);
    let (bench, id) = opened(steps);
    assert!(tags(&bench.view(&id).unwrap()).is_empty());
}

#[test]
fn a_nested_run_has_its_own_cuts_and_its_last_output_goes_unread() {
    let mut inner = steps(&[ledger(0..100), ledger(100..101)], cut_at(1000));
    inner.pop();
    inner[1]["final_answer"] = "7".into();
    let mut outer = nesting_cell(&Log::new(2, 5, "part", "7"));
    outer["result"]["rlm_calls"][1]["metadata"]["iterations"] = inner.into();
    let bench = Bench::with(&[("log", Log::new(2, 0, "ships", "Wren").steps([outer]).text())]);
    let id = bench.only("is:cut").id;
    assert_eq!(tags(&bench.view(&id).unwrap()), ["1.2.1 cut at 1,000"]);
    let hit = bench.search("row0100 in:unshown", Page::ALL).unwrap().hits.remove(0);
    assert_eq!((hit.step, hit.unshown), (Some(path("1.2.2")), Some(Unshown::RunEnded)));
}

#[test]
fn output_is_not_called_unread_where_a_later_turn_may_have_given_the_answer() {
    let mut run = fathom_formats::read_runs(lines(steps(&["7".into()], cut_at(1000))).as_bytes()).remove(0);
    run.steps.pop();
    (run.steps[0].answer, run.harness) = (Some("7".into()), Harness::OtherRepl);
    assert!(!run.ends_before_reading(0));
    run.steps[0].cells[0].code += "\nSUBMIT(part1)";
    assert!(run.ends_before_reading(0));
}

#[test]
fn a_dspy_cut_is_estimated_from_its_limit_and_a_marker_is_told_for_what_it_is() {
    let turn = |output: &str| json!({"reasoning": "Look.", "code": "print(x)", "output": output});
    let turns = [
        ledger(0..100),
        "row\n...[512 chars omitted]...\nrow".into(),
        "Details (omitted here) follow.".into(),
    ];
    let trajectory = Vec::from_iter(turns.iter().map(|it| turn(it)).chain([turn("FINAL: {'answer': '7'}")]));
    let run = json!({"question": QUESTION, "max_output_chars": 1000, "trajectory": trajectory});
    let (bench, id) = opened(vec![run]);
    assert_eq!(tags(&bench.view(&id).unwrap()), ["1 middle cut (est.)", "2 cut"]);
    let cuts = bench.steps(&id, &[path("1"), path("2")]).unwrap().into_iter().map(|step| {
        let cut = step.cells[0].stdout_cut.clone().unwrap();
        (cut.reason, cut.ranges[0].start, cut.ranges[0].end)
    });
    assert_eq!(Vec::from_iter(cuts), [(Some(Unshown::EstimatedCut), 500, 1600), (None, 4, 29)]);
}

#[test]
fn a_traced_tools_result_is_cut_only_where_the_next_call_holds_a_part_of_it() {
    let span = |number: u64, attributes: &[(&str, &str)]| {
        let attributes =
            attributes.iter().map(|(key, value)| json!({"key": key, "value": {"stringValue": value}}));
        json!({
            "traceId": "a", "spanId": number.to_string(), "name": "work", "attributes": Vec::from_iter(attributes),
            "startTimeUnixNano": number * 2_000_000_000, "endTimeUnixNano": number * 2_000_000_000 + 1_000_000_000,
        })
    };
    let call = |number, told: &str| {
        span(
            number,
            &[
                ("openinference.span.kind", "LLM"),
                ("llm.input_messages.0.message.role", "user"),
                ("llm.input_messages.0.message.content", told),
                ("llm.output_messages.0.message.role", "assistant"),
                ("llm.output_messages.0.message.content", "I will read on."),
            ],
        )
    };
    let output = ledger(0..100);
    let tool = |number| span(number, &[("openinference.span.kind", "TOOL"), ("output.value", &output)]);
    let spans =
        [call(1, QUESTION), tool(2), call(3, &cut_at(1000)(&output)), tool(4), call(5, "Grade this.")];
    let (bench, id) = opened(vec![json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})]);
    assert_eq!(tags(&bench.view(&id).unwrap()), ["1 cut at 1,000"]);
}

#[test]
#[ignore = "needs ../shared/experiments"]
fn a_real_id_is_printed_past_the_cut_and_real_forced_turns_lack_the_question() {
    let bench = Bench::new();
    bench.add(&[corpus("../experiments/factorial")]);
    let id = bench.only("is:log source:longcontext_8k_end_iter30/11_0_4").id;
    assert_eq!(
        bench.find(&id, "ivan_muller_7015", None).unwrap().first_shown.unwrap(),
        "Steps 8 to 12: printed, but not shown to the model. It first reaches a prompt at step 14, in the output of step 13."
    );
    let lacks_question = |id: &str| losses(&bench, id).pop().unwrap().is_some_and(|loss| loss.question);
    let forced = bench.all("is:log source:longcontext ending:forced");
    assert_eq!((forced.len(), forced.iter().filter(|run| lacks_question(&run.id)).count()), (29, 29));
}
