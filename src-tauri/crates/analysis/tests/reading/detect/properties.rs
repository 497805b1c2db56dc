use std::collections::HashSet;
use std::time::{Duration, Instant};

use fathom_trace::{Context, Step};
use proptest::prelude::*;

use super::*;

const TEXT: &str = concat!(
    r"(open_locker|4417093|90,210|\{context\}|context|print\(|FINAL\(|FINAL_VAR\(|```repl|Output: |not found|",
    r"I will read|answer: |verify| or |\. |天{70}|[ a7😀İ,:'#\n\r(){}=]){0,9}"
);

fn any_steps() -> impl Strategy<Value = Vec<Step>> {
    let step = (0..9, TEXT).prop_map(|(kind, text)| match kind {
        0 => talk(&text),
        1 => code(&text, ""),
        2 => code(&text, &text),
        3 => ask(&text),
        4 => failing(&text, &text),
        5 => failing("open_locker()", &format!("{text}\nNameError: name 'open_locker' is not defined")),
        6 => setting("a = f()", "a", &text),
        7 => calling("llm_query(p)", vec![call(&text, &text)]),
        _ => Step { message: format!("{}\n{text}", read().message), ..read() },
    });
    let step = step.prop_recursive(2, 8, 3, |inner| {
        (ending(inner), TEXT).prop_map(|(steps, text)| calling("go()", vec![nested(&text, steps)]))
    });
    ending(step)
}

/// Some steps, repeated so that streaks occur, and then one of the ways to end.
fn ending(step: impl Strategy<Value = Step>) -> impl Strategy<Value = Vec<Step>> {
    (prop::collection::vec((step, 1..4usize), 0..3), 0..4, TEXT).prop_map(|(steps, way, text)| {
        let mut steps: Vec<_> = steps.into_iter().flat_map(|(step, times)| vec![step; times]).collect();
        match (way, steps.last_mut()) {
            (0, Some(last)) => last.answer = Some(text),
            (1, _) => steps.push(answer(&text)),
            (2, _) => steps.push(forced(&text)),
            _ => {}
        }
        steps
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_flag_points_at_its_evidence_and_is_raised_once(
        steps in any_steps(),
        text in TEXT,
        expected in prop_oneof![Just("open_locker".to_owned()), Just("4417093".to_owned()), TEXT],
        score in prop::option::of(0..2u8),
        is_outage in prop::bool::weighted(0.1),
        output_cap in prop::option::weighted(0.1, 0..999u64),
    ) {
        let known = Known { is_outage, output_cap };
        let logged = Run { score: score.map(f64::from), ..scored(run(2, steps), &expected) };
        for run in [row(&text, &expected, logged.score.unwrap_or(0.0)), without_context(logged.clone()), logged] {
            let flags = checked(&run, &known);
            prop_assert_eq!(&flags, &detect(&run, &known));
            // The root's lost answer may be shown at a step of a nested run.
            let mut raised = HashSet::new();
            let mut own = flags.iter().filter(|flag| flag.code != "lost-answer");
            prop_assert!(own.all(|flag| raised.insert((flag.code, flag.step.as_ref().map(|step| step.parent())))));
        }
    }

    #[test]
    fn no_habit_depends_on_the_score_or_the_expected_answer(steps in any_steps(), score in 0..2u8) {
        let unscored = run(2, steps);
        let logged = Run { score: Some(score.into()), ..scored(unscored.clone(), "open_locker") };
        prop_assert_eq!(crate::habits::habits(&logged), crate::habits::habits(&unscored));
    }
}

#[test]
fn a_huge_run_is_read_once_and_not_once_for_each_step() {
    let steps = (0..5000).map(|n| match n % 4 {
        0 => calling(
            "go()",
            vec![call(&format!("Fill {{slot}} {n} from {{chunk}}"), &format!("{n}, open_locker, {n}"))],
        ),
        1 => failing(&format!("tool_{n}()"), &format!("NameError: name 'tool_{n}' is not defined")),
        2 => code("print(filler)", &format!("{n} gulls overhead. ").repeat(800)),
        _ => setting("x = 1", "x", "1"),
    });
    let mut huge = scored(run(1, steps.chain([answer("raise_sail")]).collect()), "open_locker");
    huge.sample.context = Some(Context { text: CONTEXT.repeat(30_000) + "{chunk}", is_json: false });
    let start = Instant::now();
    detect(&huge, &Known::default());
    assert!(start.elapsed() < Duration::from_secs(60), "{:?}", start.elapsed());
}
