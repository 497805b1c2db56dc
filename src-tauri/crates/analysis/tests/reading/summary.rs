use fathom_analysis::diff::diff;
use fathom_trace::{Ending, Run, Step};

use crate::build::*;

fn right() -> Run {
    scored(run(1, vec![read(), ask("open_locker"), answer("open_locker")]), "open_locker")
}

fn against_right(steps: Vec<Step>) -> String {
    diff(&right(), &scored(run(2, steps), "open_locker"), true).summary
}

fn row(depth: u32, answer: &str, score: f64) -> Run {
    let run = Run { answer: Some(answer.into()), ending: Ending::Answered, ..run(depth, vec![]) };
    Run { score: Some(score), ..scored(run, "4417093") }
}

#[test]
fn the_sentence_tells_what_went_wrong_in_the_worse_run() {
    let store = setting("tool = 'open_locker'", "tool", "open_locker");
    assert_eq!(
        against_right(vec![read(), store, forced("FINAL_VAR(tool)")]),
        "Depth 2 held the expected answer in tool at step 2, then ran out of steps and returned FINAL_VAR(tool) unparsed."
    );
    assert_eq!(
        against_right(vec![
            talk("Soon."),
            talk("Soon."),
            talk("Soon."),
            forced("I will now inspect the log.")
        ]),
        "Depth 2 ran no code for 3 steps in a row, then ran out of steps and ended on a plan in place of an answer."
    );
    assert_eq!(
        against_right(vec![read(), starving_ask(), answer("none")]),
        format!(
            "Depth 2 sent a helper a literal {{context}} in place of the text at step 2 (21 characters against {}), \
             then answered “none”.",
            CONTEXT.len() + 12
        )
    );
}

#[test]
fn a_variable_s_name_is_told_from_an_answer_even_when_its_cell_failed() {
    let mut last = failing("best_tool = 'sound_horn'\nFINAL(best_tool)", "NameError: FINAL");
    last.answer = Some("best_tool".into());
    assert_eq!(against_right(vec![last]), "Depth 2 answered with the variable’s name, “best_tool”.");
    assert_eq!(
        against_right(vec![answer("best_tool")]),
        "Depth 2 ran no code at all, then answered “best_tool”."
    );
}

#[test]
fn with_no_mishap_it_gives_the_answers_and_the_fork() {
    assert_eq!(
        against_right(vec![read(), answer("sound_horn")]),
        "Depth 1 answered “open_locker”, while depth 2 answered “sound_horn”; \
         their kinds of action part at step 2, where depth 1 asks a helper and depth 2 hands in an answer."
    );
}

#[test]
fn the_title_follows_the_logged_scores_whichever_side_is_first() {
    let wrong = scored(run(2, vec![answer("no")]), "open_locker");
    assert_eq!(diff(&right(), &wrong, true).title, "Sample 7: right at depth 1, wrong at depth 2");
    assert_eq!(diff(&wrong, &right(), true).title, "Sample 7: wrong at depth 2, right at depth 1");
    assert_eq!(
        diff(&row(0, "1", 0.75), &wrong, true).title,
        "Sample 7: scored 0.75 in the plain call, wrong at depth 2"
    );
}

#[test]
fn an_unscored_rerun_is_never_called_right_or_wrong() {
    let rerun = |text| Run {
        score: None,
        parent: Some("a".into()),
        ..scored(run(1, vec![answer(text)]), "open_locker")
    };
    assert_eq!(
        diff(&right(), &rerun("no"), true).title,
        "Sample 7: right in the original, unscored in the re-run"
    );
    let title = "Sample 7: right in the original, the expected answer in the re-run";
    assert_eq!(diff(&right(), &rerun("open_locker"), true).title, title);
}

#[test]
fn runs_with_no_steps_compare_their_answers_and_claim_nothing_about_depth() {
    let long =
        "Having looked through the whole of the harbour log, from dawn to dusk, I found no code at all.";
    let diff = diff(&row(1, "4417093", 1.0), &row(2, long, 0.0), true);
    let summary =
        "Depth 1 answered “4417093”, while depth 2 answered in 94 characters without the expected “4417093”.";
    assert_eq!(diff.summary, summary);
    assert_eq!(diff.caveats, ["Neither run has logged steps, so only the answers are compared."]);
    assert_eq!((diff.rows.len(), parts_at(&diff)), (0, (None, None)));
}

#[test]
fn one_answer_with_two_scores_is_pointed_out() {
    let summary = diff(&row(1, "4417093", 1.0), &row(2, "4417093", 0.0), true).summary;
    assert_eq!(summary, "Both runs gave the same answer, yet were scored differently.");
}

#[test]
fn unpaired_runs_are_not_passed_off_as_one_sample() {
    let diff = diff(&right(), &right(), false);
    assert_eq!(diff.title, "Two runs: right both in run A and in run B");
    assert_eq!(diff.caveats, ["These runs are not known to be of the same sample."]);
}
