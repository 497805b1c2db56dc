use fathom_analysis::diff::{Relation, diff};
use fathom_analysis::outline::outline;
use fathom_trace::{Run, Step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::build::*;

const TEXT: &str = "(open_locker|\\{context\\}|context|print\\(|[ a天😀'\"#\\\\\n(){}=İ]){0,12}";

fn any_step() -> impl Strategy<Value = Step> {
    let plain = (0..10, 0..3, TEXT).prop_map(|(kind, number, text)| match kind {
        0 => talk(&text),
        1 => code("context", ""),
        2 => read(),
        3 => ask(&text),
        4 => starving_ask(),
        5 => failing(&text, "KeyError: 1"),
        6 => code(&text, &text),
        7 => setting("tool = pick()", "tool", &text),
        8 => calling("llm_query(p)", vec![call(&text, &text)]),
        _ => code(&format!("print({number})"), "x"),
    });
    plain.prop_recursive(2, 8, 3, |inner| {
        prop::collection::vec(inner, 0..3).prop_map(|steps| calling("go()", vec![nested("Count", steps)]))
    })
}

fn any_run() -> impl Strategy<Value = Run> {
    (prop::collection::vec(any_step(), 0..9), 0..3, 1..4u32, TEXT).prop_map(
        |(mut steps, ending, depth, text)| {
            steps.extend([Some(answer(&text)), Some(forced(&text)), None][ending as usize].clone());
            scored(run(depth, steps), "open_locker")
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_step_is_in_the_rows_once_and_in_order(a in any_run(), b in any_run()) {
        let (left, right): (Vec<_>, Vec<_>) = numbers(&diff(&a, &b, true)).into_iter().unzip();
        prop_assert!(left.iter().zip(&right).all(|(a, b)| !a.is_empty() || !b.is_empty()));
        prop_assert_eq!(left.concat(), (1..=a.steps.len() as u32).collect::<Vec<_>>());
        prop_assert_eq!(right.concat(), (1..=b.steps.len() as u32).collect::<Vec<_>>());
    }

    #[test]
    fn a_run_does_not_differ_from_itself(run in any_run()) {
        let diff = diff(&run, &run, true);
        prop_assert_eq!((parts_at(&diff), diff.parting_row), ((None, None), None));
        prop_assert!(diff.rows.iter().all(|row| row.relation == Relation::Same));
        prop_assert!(diff.settings.is_empty() && diff.answers.a.iter().all(|part| !part.marked));
    }

    #[test]
    fn swapping_sides_mirrors_the_first_difference(start in any_run(), a in any_run(), b in any_run()) {
        let [a, b] = [a, b].map(|run| Run { steps: [start.steps.clone(), run.steps.clone()].concat(), ..run });
        let (there, back) = (diff(&a, &b, true), diff(&b, &a, true));
        prop_assert_eq!(parts_at(&there), (back.first_difference.b, back.first_difference.a));
        let before = &there.rows[..there.parting_row.unwrap_or(0) as usize];
        prop_assert!(before.iter().all(|row| matches!(row.relation, Relation::Same | Relation::Similar)));
    }

    #[test]
    fn a_word_diff_gives_back_both_texts(a in TEXT, b in TEXT) {
        let words = diff(&run(1, vec![answer(&a)]), &run(2, vec![answer(&b)]), true).answers;
        let texts = [words.a, words.b].map(|side| side.into_iter().map(|part| part.text).collect::<String>());
        prop_assert_eq!(texts, [a, b]);
    }

    #[test]
    fn the_outline_has_every_step_of_the_tree(run in any_run()) {
        let listed: Vec<_> = outline(&run).into_iter().filter(|row| row.is_step).map(|row| row.path).collect();
        prop_assert_eq!(listed, run.walk().into_iter().map(|(path, _)| path).collect::<Vec<_>>());
    }
}
