//! Small runs, written out step by step.

use fathom_analysis::diff::{Diff, Evidence};
use fathom_trace::text::Segment;
use fathom_trace::{
    Basis, Cell, Context, Ending, Expected, Recorded, Run, Step, SubCall, Variable, settings,
};

pub const CONTEXT: &str = "Harbour log. The ferry left at nine. The locker code for berth four is 4417093. \
    Tools on board: open_locker, sound_horn, drop_anchor. The wind rose in the evening.";

pub fn talk(message: &str) -> Step {
    Step { message: message.into(), ..Step::default() }
}

pub fn code(code: &str, stdout: &str) -> Step {
    let cell = Cell { code: code.into(), stdout: stdout.into(), ..Cell::default() };
    Step { message: format!("```repl\n{code}\n```"), cells: vec![cell], ..Step::default() }
}

pub fn read() -> Step {
    code("print(context)", CONTEXT)
}

pub fn failing(source: &str, stderr: &str) -> Step {
    let mut step = code(source, "");
    step.cells[0].stderr = stderr.into();
    step
}

pub fn setting(source: &str, name: &str, value: &str) -> Step {
    let mut step = code(source, "");
    step.cells[0].changed.push(Variable { name: name.into(), value: value.into(), is_new: true });
    step
}

pub fn call(prompt: &str, response: &str) -> SubCall {
    SubCall { prompt: prompt.into(), response: response.into(), ..SubCall::default() }
}

pub fn nested(prompt: &str, steps: Vec<Step>) -> SubCall {
    let mut run = run(1, steps);
    run.sample.context = Some(Context { text: prompt.into(), is_json: false });
    SubCall { nested: Some(Box::new(run.clone())), ..call(prompt, run.answer.as_deref().unwrap_or_default()) }
}

pub fn calling(source: &str, calls: Vec<SubCall>) -> Step {
    let mut step = code(source, "");
    step.cells[0].calls = calls;
    step
}

pub fn ask(reply: &str) -> Step {
    calling("r = llm_query(f'Which tool? {context}')", vec![call(&format!("Which tool? {CONTEXT}"), reply)])
}

pub fn starving_ask() -> Step {
    calling(
        "r = llm_query('Which tool? {context}')",
        vec![call("Which tool? {context}", "Please send the text.")],
    )
}

pub fn answer(text: &str) -> Step {
    Step { answer: Some(text.into()), ..talk(&format!("FINAL({text})")) }
}

pub fn forced(text: &str) -> Step {
    Step { answer: Some(text.into()), forced: true, ..talk(text) }
}

pub fn run(depth: u32, steps: Vec<Step>) -> Run {
    let mut run = Run {
        answer: steps.last().and_then(|step| step.answer.clone()),
        recorded: Recorded::ALL,
        ..Run::default()
    };
    run.ending = match steps.last() {
        Some(last) if last.forced => Ending::Forced,
        _ if run.answer.is_some() => Ending::Answered,
        _ => Ending::Incomplete,
    };
    run.steps = steps;
    run.sample.id = Some("7".into());
    run.sample.context = Some(Context { text: CONTEXT.into(), is_json: false });
    run.settings.offer(settings::DEPTH, depth.to_string(), Basis::Log);
    run
}

/// Scored by exact match.
pub fn scored(mut run: Run, expected: &str) -> Run {
    run.score = Some(f64::from(run.answer.as_deref() == Some(expected)));
    run.sample.expected = Some(Expected::new(expected));
    run
}

pub fn numbers(diff: &Diff) -> Vec<(Vec<u32>, Vec<u32>)> {
    diff.rows.iter().map(|row| (row.a.clone(), row.b.clone())).collect()
}

pub fn parts_at(diff: &Diff) -> (Option<u32>, Option<u32>) {
    (diff.first_difference.a, diff.first_difference.b)
}

/// The text, with its marked parts in brackets.
pub fn bracketed(segments: &[Segment]) -> String {
    segments
        .iter()
        .map(|part| if part.marked { format!("[{}]", part.text) } else { part.text.clone() })
        .collect()
}

pub fn shown(evidence: &[Evidence]) -> Vec<String> {
    evidence.iter().map(|evidence| bracketed(&evidence.segments)).collect()
}

pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
