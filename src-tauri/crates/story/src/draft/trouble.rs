//! What went wrong in a run. Each is a fact of the log, and none is called a cause.

use fathom_analysis::action::{ActionKind, Outcome, action, call_failed, failure, starved};
use fathom_analysis::first_mention::stated_at;
use fathom_analysis::reply::{Shape, shape};
use fathom_trace::text::counted;
use fathom_trace::{Ending, Field, Harness, Place, Step, StepPath};

use super::early_answer::early_answer;
use super::lay_caption::CALLS_CHECKED;
use super::story_run::StoryRun;
use super::words::size;
use crate::Quote;

/// Fewer idle or failing turns are ordinary.
const TELLING_TURNS: usize = 3;

/// A detector, what its rule has checked, and what that means. The first follows the attempt's name.
const FLAGGED: [[&str; 3]; 7] = [
    ["provider-error", " got an error in place of a reply", "The service that runs the model failed."],
    ["cut-off", "’s answer looks cut off", "It stops at exactly the length at which many others stop."],
    [
        "never-read",
        " answered with no sign of having read the document",
        "The log shows none of the document’s text reaching the model or a helper.",
    ],
    [
        "hallucination",
        "’s answer gives something that is not in the document",
        "A search of the document does not find it.",
    ],
    ["gave-up", " said that it found nothing, or could not tell", "Yet there was an answer to find."],
    [
        "invented-output",
        " answered before it saw the result of its command",
        "The result that it describes is not the one that came back.",
    ],
    [
        "starved-helper",
        "’s helper asked for the text to work on",
        "The request that it was sent was a short one.",
    ],
];

pub(super) struct Trouble {
    pub detector: &'static str,
    pub step: Option<StepPath>,
    /// What follows the attempt's name in a heading.
    pub claim: String,
    pub remark: String,
    pub quotes: Vec<Quote>,
    /// For how many turns it went on, where that matters.
    pub turns: usize,
    /// A rule of thumb found it.
    pub is_suggestion: bool,
}

impl Trouble {
    fn at(attempt: &StoryRun, detector: &'static str, step: StepPath, claim: String, remark: String) -> Self {
        let quotes = attempt.shown_at(&step);
        Self { detector, step: Some(step), claim, remark, quotes, turns: 0, is_suggestion: false }
    }
}

/// The weightiest first.
pub(super) fn troubles(attempt: &StoryRun) -> Vec<Trouble> {
    let mut flagged = FLAGGED.iter().map(|words| flagged(attempt, words));
    let mut found = Vec::from_iter(flagged.by_ref().take(2).flatten());
    let mut facts = Vec::from_iter(
        [starving(attempt), lost_answer(attempt), wrong_handle(attempt)].into_iter().flatten(),
    );
    facts.sort_by_key(|it| it.is_suggestion);
    found.extend(facts);
    let told = Vec::from_iter(found.iter().map(|it| it.detector));
    found.extend(flagged.flatten().filter(|it| !told.contains(&it.detector)));
    found.extend(
        [failed_calls(attempt), failing(attempt), silence(attempt), stall(attempt)].into_iter().flatten(),
    );
    found.retain(|it| !attempt.rejects(it.detector));
    found
}

fn flagged(attempt: &StoryRun, [detector, claim, remark]: &[&'static str; 3]) -> Option<Trouble> {
    let of_root = |step: &Option<StepPath>| step.as_ref().is_none_or(|step| step.level() == 0);
    let flag = attempt.flags.iter().find(|flag| flag.detector == *detector && of_root(&flag.step))?;
    let (answer, mut step) = (Place::of_run(Field::Answer), flag.step.clone());
    let quotes = match *detector {
        "cut-off" => Vec::from_iter(
            attempt.quote_up_to(answer, usize::MAX).map(|it| it.captioned("How its answer ends")),
        ),
        "never-read" if attempt.run.steps.len() > 1 => {
            let first = attempt.shown_at(step.insert(StepPath::default().child(0))).into_iter().take(1);
            first.map(|it| it.captioned("From its first turn")).chain(attempt.quote(answer)).collect()
        }
        "never-read" => Vec::from_iter(attempt.quote(answer)),
        _ => Vec::from_iter(
            flag.span.as_ref().and_then(|span| attempt.quote_span(span)).or_else(|| attempt.quote(answer)),
        ),
    };
    let remark = match (*detector, flag.evidence.rsplit_once(" nowhere in the context")) {
        ("cut-off", _) if flag.evidence.contains("parenthesis") => {
            "The model wrote more than was recorded as its answer.".to_owned()
        }
        ("cut-off", _) if !flag.evidence.contains("exactly") => {
            "The service that runs the model says that a reply was cut off.".to_owned()
        }
        ("hallucination", Some((what, _))) => format!("{what} nowhere in the document."),
        _ => (*remark).to_owned(),
    };
    Some(Trouble {
        detector,
        step,
        claim: (*claim).to_owned(),
        remark,
        quotes,
        turns: 0,
        is_suggestion: true,
    })
}

fn starving(attempt: &StoryRun) -> Option<Trouble> {
    let mut unfed = Vec::new();
    for (path, step) in attempt.run.walk() {
        let run = attempt.run.nested(&path.parent()?)?;
        let calls = step.calls().enumerate().take(CALLS_CHECKED);
        unfed.extend(calls.filter_map(|(index, call)| Some((path.child(index), call, starved(run, call)?))));
    }
    let (path, call, gap) = unfed.first()?;
    // A helper's own context is only what it was handed.
    let what = if gap.lacks_context(call) && path.level() == 1 { "the document" } else { "the text" };
    let calls = attempt.run.sub_call_count();
    let is_first =
        attempt.run.steps.iter().flat_map(Step::calls).next().is_some_and(|it| std::ptr::eq(it, *call));
    let claim = match gap.is_placeholder {
        true if is_first => format!("’s helper was not given {what}"),
        true => format!(" asked a helper without giving it {what}"),
        false => " asked a helper about a text that the request does not hold".to_owned(),
    };
    let mut remark = format!("The request {} is {} long", attempt.when(path), size(&call.prompt));
    remark += &if gap.is_placeholder {
        format!(", with only a placeholder where {what} should be.")
    } else {
        ".".into()
    };
    if calls > 1 {
        let is_exact = attempt.run.walk().iter().all(|(_, step)| step.calls().count() <= CALLS_CHECKED);
        let least = if is_exact { "" } else { "at least " };
        remark += &format!(" Text was left out of {least}{} of its {calls} requests.", unfed.len());
    }
    let trouble = Trouble::at(attempt, "starved-helper", path.clone(), claim, remark);
    Some(Trouble { is_suggestion: !gap.is_placeholder, ..trouble })
}

fn lost_answer(attempt: &StoryRun) -> Option<Trouble> {
    let found = early_answer(attempt).filter(|_| attempt.fell_short())?;
    let (when, left) =
        (attempt.when(&found.step), attempt.turns().saturating_sub(found.step.numbers()[0] as usize));
    let (claim, remark) = match (attempt.ran_out(), left) {
        (true, 0) => (
            format!(" {} on its last turn, then ran out of turns", found.how),
            match attempt.run.ending {
                Ending::Forced if attempt.used_its_cap() => format!(
                    "That was turn {0} of the {0} allowed. The reply that it was then made to give was scored {1}.",
                    attempt.turns(),
                    attempt.outcome()
                ),
                _ => "No turn came after that one.".to_owned(),
            },
        ),
        (true, _) => (
            format!(" {} {when}, but ran out of turns", found.how),
            format!("It went on for {} with no answer accepted.", counted(left, "more turn")),
        ),
        (false, _) => (
            format!(" {} {when}, yet was scored {}", found.how, attempt.outcome()),
            match stated_at(&attempt.run, &Place::of_run(Field::Answer)) {
                Some(_) => {
                    "Its answer holds the right one, but not in a form that got full marks.".to_owned()
                }
                None => "Only what is handed in at the end counts.".to_owned(),
            },
        ),
    };
    let mut trouble = Trouble::at(attempt, "lost-answer", found.step, claim, remark);
    trouble.quotes = [found.quote]
        .into_iter()
        .chain(attempt.quote(Place::of_run(Field::Answer)).map(|it| it.captioned("Its answer in the end")))
        .collect();
    Some(trouble)
}

fn wrong_handle(attempt: &StoryRun) -> Option<Trouble> {
    let [claim, remark] = match shape(&attempt.run, attempt.run.answer.as_deref()?)? {
        Shape::VariableName => [
            " handed in the name of a note, not what the note says",
            "The model keeps notes under names of its own choosing.",
        ],
        Shape::Unparsed if !attempt.ran_out() => {
            ["’s answer is a command, not an answer", "The command itself was recorded as the answer."]
        }
        _ => return None,
    }
    .map(String::from);
    let (step, words) = attempt.last_words()?;
    let quotes = [words].into_iter().chain(attempt.quote(Place::of_run(Field::Answer))).collect();
    Some(Trouble { quotes, ..Trouble::at(attempt, "format-collapse", step, claim, remark) })
}

fn failed_calls(attempt: &StoryRun) -> Option<Trouble> {
    let steps = attempt.run.walk();
    let failed = |step: &Step| step.calls().filter(|call| call_failed(call)).count();
    let (path, _) = steps.iter().find(|(_, step)| failed(step) > 0)?;
    let count = counted(steps.iter().map(|(_, step)| failed(step)).sum(), "request");
    let remark = format!("The first failure came {}.", attempt.when(path));
    Some(Trouble::at(attempt, "failed-call", path.clone(), format!(" had {count} to helpers fail"), remark))
}

/// About the root steps at `indices`, if there are enough to tell of.
fn lasting(
    attempt: &StoryRun,
    detector: &'static str,
    indices: &[usize],
    words: [&str; 2],
) -> Option<Trouble> {
    let first = *indices.first().filter(|_| indices.len() >= TELLING_TURNS)?;
    let flagged =
        attempt.flags.iter().filter(|flag| flag.detector == detector).filter_map(|flag| flag.step.as_ref());
    let mut flagged = flagged.filter(|step| step.level() == 0).filter_map(StepPath::last_index);
    let shown = flagged.find(|index| indices.contains(index)).unwrap_or(first);
    let (which, first) = (if shown == first { "the first" } else { "one" }, StepPath::default().child(shown));
    let claim = words[0].replace('#', &counted(indices.len(), "turn"));
    let remark = format!("{} This is {which} of them, {}.", words[1], attempt.when(&first));
    Some(Trouble { turns: indices.len(), ..Trouble::at(attempt, detector, first, claim, remark) })
}

fn turns_where(attempt: &StoryRun, holds: impl Fn(&Step) -> bool) -> Vec<usize> {
    (0..attempt.run.steps.len()).filter(|index| holds(&attempt.run.steps[*index])).collect()
}

fn failing(attempt: &StoryRun) -> Option<Trouble> {
    let turns = turns_where(attempt, |step| failure(step).is_some() && step.answer.is_none());
    lasting(attempt, "error-loop", &turns, ["’s commands failed on #", "Each ended in an error message."])
}

fn silence(attempt: &StoryRun) -> Option<Trouble> {
    let is_blank =
        |step: &Step| step.cells.iter().all(|it| it.stdout.trim().is_empty() && it.stderr.trim().is_empty());
    let turns = turns_where(attempt, |step| {
        let action = action(&attempt.run, step);
        matches!(action.kind, ActionKind::Read | ActionKind::Compute)
            && action.outcome == Outcome::Empty
            && is_blank(step)
    });
    let words = [
        " spent # on commands that showed it nothing",
        "The model sees a result only if its command displays it.",
    ];
    lasting(attempt, "silent-repl", &turns, words)
}

fn stall(attempt: &StoryRun) -> Option<Trouble> {
    if attempt.run.harness == Harness::Conversation || !attempt.run.recorded.code {
        return None;
    }
    let turns = turns_where(attempt, |step| step.cells.is_empty() && step.answer.is_none() && !step.forced);
    let longest = turns.chunk_by(|a, b| a + 1 == *b).rev().max_by_key(|streak| streak.len())?;
    let claim = match attempt.run.harness {
        Harness::Reference => " only talked for # in a row",
        _ => " got nothing run for # in a row",
    };
    lasting(attempt, "stall", longest, [claim, "No command was run in those turns."])
}
