//! Work that goes on after the answer is in hand.

use std::collections::HashSet;

use fathom_trace::text::counted;
use fathom_trace::{Field, Step, settings};

use super::lookup::{head, line_at, quoted};
use super::{Detection, Detector, Role, Subject, format_collapse};
use crate::first_mention::whole_words;
use crate::text::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "endless-verification",
    role: Role::Ending,
    rule: "After a step yields the final answer, two more check it or repeat that code and yield it again; \
        or over 1,000 characters of step-by-step working are handed in where a short answer is expected.",
    find,
};

const FEWEST_CHECKS: usize = 2;
const LONGEST_SHORT_ANSWER: usize = 100;
/// Longer output is the input being read, which may hold the answer by chance.
const LONGEST_RESULT: usize = 300;
const SHORTEST_DERIVATION: usize = 1000;

fn find(subject: &Subject) -> Option<Detection> {
    rechecking(subject).or_else(|| derivation(subject))
}

fn rechecking(subject: &Subject) -> Option<Detection> {
    let answer = meant_answer(subject)?;
    let speaks_of_checking =
        pattern!(r"(?i)verif|confirm|validat|double.?check|re-?check|reassess|make sure");
    let steps = subject.run.steps.iter().enumerate().filter(|(_, step)| step.answer.is_none());
    let mut yields = steps.filter_map(|(index, step)| Some((index, step, result_in(step, answer)?)));
    let (first, first_step, _) = yields.next()?;
    let mut code_run = HashSet::from([code_of(first_step)]);
    let checks: Vec<_> = yields
        .filter(|(_, step, _)| !code_run.insert(code_of(step)) || speaks_of_checking.is_match(&step.message))
        .collect();
    let (index, _, (text, line)) = *checks.first().filter(|_| checks.len() >= FEWEST_CHECKS)?;
    let evidence = format!(
        "Step {} already yields {}, and {} check it and get it again.",
        subject.step(first),
        quoted(answer),
        counted(checks.len(), "later step")
    );
    Some(subject.in_step(index, text, line, evidence).cause_if(subject.ran_out_of_steps()))
}

/// The short answer that the run meant to give, even if the handing in went wrong.
fn meant_answer<'a>(subject: &Subject<'a>) -> Option<&'a str> {
    let answer = subject.answer()?;
    let meant = match format_collapse::unresolved_name(answer) {
        Some(name) => subject.value_of(name).unwrap_or(name),
        None => answer.strip_prefix("FINAL(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(answer),
    };
    Some(meant.trim().trim_matches(['"', '\''])).filter(|meant| meant.len() <= LONGEST_SHORT_ANSWER)
}

fn code_of(step: &Step) -> Vec<&str> {
    step.cells.iter().map(|cell| cell.code.trim()).collect()
}

/// The line of a helper's reply or a short output that has the answer. Printing one's own words yields nothing.
fn result_in<'a>(step: &'a Step, answer: &str) -> Option<((Field, usize), &'a str)> {
    let replies = step.calls().enumerate().map(|(index, call)| ((Field::CallReply, index), &call.response));
    let cells = step.cells.iter().enumerate();
    let computed =
        cells.filter(|(_, cell)| cell.stdout.len() <= LONGEST_RESULT && !cell.code.contains(answer));
    let outputs = computed.map(|(index, cell)| ((Field::Stdout, index), &cell.stdout));
    replies.chain(outputs).find_map(|(at, text)| Some((at, line_at(text, whole_words(text, answer).next()?))))
}

/// A plain model has nowhere but its reply to think in, so its working is not a fault.
fn derivation(subject: &Subject) -> Option<Detection> {
    let has_a_repl =
        subject.run.settings.value(settings::METHOD) == Some("rlm") || subject.cells().next().is_some();
    let answer = subject.answer().filter(|answer| answer.len() > SHORTEST_DERIVATION && has_a_repl)?;
    let expected = subject
        .run
        .sample
        .expected
        .as_ref()
        .filter(|expected| expected.text.len() <= LONGEST_SHORT_ANSWER)?;
    let sets_to_work = pattern!(r"(?i)(?-u:\b)(?:let['’]s|let me|let us|step 1|step.by.step)(?-u:\b)");
    let start = sets_to_work.find(head(answer, SHORTEST_DERIVATION))?;
    let length = answer.chars().count();
    let has_stages = pattern!(r"(?m)^[ *#]*(?:Step )?[0-9]+[.):]?\** ").find_iter(answer).nth(2).is_some();
    (has_stages && length > SHORTEST_DERIVATION).then(|| {
        let evidence = format!(
            "The answer is {} of step-by-step working, where {} was expected.",
            counted(length, "character"),
            quoted(&expected.values.join(", "))
        );
        subject.in_answer(line_at(answer, start.range()), evidence)
    })
}
