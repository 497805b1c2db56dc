use fathom_analysis::diff::{Relation, WordDiff, diff, diff_nested, diff_steps};
use fathom_trace::{Basis, Field, Run, StepPath};

use crate::build::*;

fn path(text: &str) -> StepPath {
    text.parse().unwrap()
}

fn words(a: &str, b: &str) -> WordDiff {
    let row = |text: &str| Run { answer: Some(text.into()), ..Run::default() };
    diff(&row(a), &row(b), true).answers
}

#[test]
fn an_inserted_step_is_the_only_gap_even_among_steps_of_one_kind() {
    let steps = |names: &str| names.chars().map(|name| code(&format!("print('step {name}')"), "x")).collect();
    let diff = diff(&run(1, steps("ABC")), &run(2, steps("AXBC")), true);
    assert_eq!(
        numbers(&diff),
        [(vec![1], vec![1]), (vec![], vec![2]), (vec![2], vec![3]), (vec![3], vec![4])]
    );
    assert_eq!(parts_at(&diff), (Some(2), Some(2)));
    let relations: Vec<_> = diff.rows.iter().map(|row| row.relation).collect();
    assert_eq!(relations, [Relation::Same, Relation::OnlyB, Relation::Same, Relation::Same]);
}

#[test]
fn idle_steps_fold_and_their_number_is_no_difference() {
    let idle = |talks, silent| [vec![talk("Soon."); talks], vec![code("context", ""); silent]].concat();
    let a = run(1, [idle(1, 2), vec![read(), answer("x")]].concat());
    let b = run(2, [idle(3, 1), vec![read(), answer("x")]].concat());
    let diff = diff(&a, &b, true);
    assert_eq!(numbers(&diff)[..2], [(vec![1], vec![1, 2, 3]), (vec![2, 3], vec![4])]);
    assert_eq!(diff.rows[0].side_b.as_ref().unwrap().action.caption.to_string(), "Talks, runs no code ×3");
    assert_eq!((parts_at(&diff), diff.parting_row), ((None, None), None));
}

#[test]
fn a_retry_that_lines_up_well_does_not_hide_the_fork() {
    let a = run(1, vec![read(), ask("a"), answer("a")]);
    let b = run(2, vec![read(), starving_ask(), ask("a"), answer("a")]);
    let diff = diff(&a, &b, true);
    assert_eq!((parts_at(&diff), diff.parting_row), ((Some(2), Some(2)), Some(1)));
    assert_eq!(numbers(&diff)[1..3], [(vec![], vec![2]), (vec![2], vec![3])]);
    let starved = diff.rows[1].side_b.as_ref().unwrap();
    assert_eq!(shown(&starved.evidence), ["Which tool? [{context}]", "Please send the text."]);
    let remark = "Sent 21 characters, with a literal {context}: the string has no f before it";
    assert_eq!(starved.remark.as_deref(), Some(remark));
}

#[test]
fn the_two_tries_at_the_fork_stand_side_by_side_when_the_retry_comes_late() {
    let a = run(1, vec![ask("a"), answer("a")]);
    let b = run(2, vec![starving_ask(), talk("Hm."), ask("a"), answer("a")]);
    assert_eq!(numbers(&diff(&a, &b, true))[0], (vec![1], vec![1]));
}

#[test]
fn runs_that_act_alike_part_where_their_answers_do() {
    let diff = diff(&run(1, vec![read(), answer("a")]), &run(2, vec![read(), answer("b")]), true);
    assert_eq!((parts_at(&diff), diff.rows[1].relation), ((Some(2), Some(2)), Relation::Different));
}

#[test]
fn a_run_that_has_ended_has_no_step_at_the_parting() {
    let diff = diff(&run(1, vec![read()]), &run(2, vec![read(), answer("b")]), true);
    assert_eq!(parts_at(&diff), (None, Some(2)));
}

#[test]
fn a_nested_run_opens_beside_the_plain_call_that_it_stands_for() {
    let a = run(1, vec![calling("go()", vec![call("Count", "1")]), answer("1")]);
    let b = run(2, vec![calling("go()", vec![nested("Count", vec![talk("Hm."), answer("1")])]), answer("1")]);
    let diff = diff(&a, &b, true);
    assert_eq!(parts_at(&diff), (Some(1), Some(1)));
    let [pair] = diff.rows[0].nested.as_slice() else { panic!("one pair") };
    assert_eq!([&pair.a, &pair.b].map(|side| side.as_ref().unwrap().step_count), [0, 2]);
    let rows = diff_nested(&a, Some(&path("1.1")), &b, Some(&path("1.1")));
    assert!(rows.iter().all(|row| row.relation == Relation::OnlyB));
    assert_eq!(rows[1].side_b.as_ref().unwrap().path, path("1.1.2"));
}

#[test]
fn nested_runs_pair_by_task_and_a_difference_inside_them_counts() {
    let (north, south) = (nested("North", vec![answer("1")]), nested("South", vec![answer("2")]));
    let of = |calls| run(2, vec![calling("go()", calls), answer("3")]);
    let a = of(vec![north.clone(), south.clone()]);
    let reordered = diff(&a, &of(vec![south, north.clone()]), true);
    assert_eq!(reordered.rows[0].nested[0].b.as_ref().unwrap().path, path("1.2"));
    assert_eq!(parts_at(&reordered), (None, None));
    let changed = diff(&a, &of(vec![north, nested("South", vec![answer("5")])]), true);
    assert_eq!(parts_at(&changed), (Some(1), Some(1)));
}

#[test]
fn very_long_runs_still_line_up() {
    let step = |number: u32| code(&format!("print({number}, total_{number})"), "x");
    let a = run(1, (0..700).map(step).collect());
    let b = run(2, (0..700).filter(|number| number % 100 != 3).map(step).collect());
    let rows = diff(&a, &b, true).rows;
    assert_eq!(rows.iter().filter(|row| row.relation == Relation::Same).count(), 693);
}

#[test]
fn steps_are_compared_field_by_field() {
    let (a, b) = (run(1, vec![ask("yes")]), run(2, vec![starving_ask()]));
    let fields = diff_steps(&a, Some(&path("1")), &b, Some(&path("1")));
    let names: Vec<_> = fields.iter().map(|field| field.field).collect();
    assert_eq!(names, [Field::Code, Field::CallPrompt, Field::CallReply]);
    assert!(bracketed(&fields[0].words.a).starts_with("r = llm_query([f"));
    assert!(diff_steps(&a, Some(&path("9")), &b, None).is_empty());
}

#[test]
fn a_changed_phrase_is_marked_whole_and_chinese_by_character() {
    assert_eq!(bracketed(&words("the red old ferry", "the blue new ferry").b), "the [blue new] ferry");
    assert_eq!(bracketed(&words("今天天气很好", "今天天气不好").b), "今天天气[不]好");
}

#[test]
fn only_the_start_of_a_huge_text_is_compared_and_the_diff_says_so() {
    let diff = words(&"天 a ".repeat(1_000_000), &"b ".repeat(1_000_000));
    assert!(diff.clipped);
    assert_eq!(diff.a.iter().map(|part| part.text.chars().count()).sum::<usize>(), 20_000);
}

#[test]
fn every_setting_that_differs_is_listed() {
    let (mut a, mut b) = (run(1, vec![answer("x")]), run(2, vec![answer("x")]));
    for (run, cap) in [(&mut a, "10"), (&mut b, "30")] {
        run.settings.offer("max_steps", cap, Basis::Log);
        run.settings.offer("model", "m", Basis::Log);
    }
    a.settings.offer("backend", "local", Basis::Path);
    let diff = diff(&a, &b, true);
    assert_eq!(
        diff.settings.iter().map(|setting| &setting.name).collect::<Vec<_>>(),
        ["depth", "max_steps", "backend"]
    );
    let caveats = [
        "Depth 2 started no nested run, so its extra depth was never used.",
        "The runs also differ in max steps.",
    ];
    assert_eq!(diff.caveats, caveats);
}
