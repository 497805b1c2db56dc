//! Rules that flag likely failures. A rule that lacks what it needs says nothing.

mod bad_parse;
mod barely_read;
mod blind_submit;
mod context_growth;
mod cut_off;
mod deadline_guess;
mod denial;
mod detection;
mod empty_result;
mod endless_verification;
mod error_loop;
mod example_as_task;
mod format_collapse;
mod hallucination;
mod invented_output;
mod keyword_shortcut;
mod limits;
mod lookup;
mod lost_answer;
pub mod measured;
mod near_miss;
mod never_read;
mod phantom_tool;
mod rank;
mod repeat_loop;
mod scorer_mismatch;
mod second_guessing;
mod silent_repl;
mod stall;
mod starved_helper;
mod stops;
mod subject;
mod task_not_read;
mod trusted_helper;

use fathom_trace::{Harness, Place, Run, StepPath};

pub use denial::denies;
pub(crate) use denial::says_nothing_was_found;
use detection::Detection;
use rank::Role;
use subject::Subject;

use crate::code::RunCode;
use crate::reading_map::ReadingMap;

/// A rule's suggestion that a code applies. It is not a label until a person accepts it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Flag {
    pub code: &'static str,
    /// The text that holds the evidence. A nested run's answer is the reply of the sub-call that holds the run.
    pub place: Option<Place>,
    /// None only for a run with no steps.
    pub step: Option<StepPath>,
    /// Verbatim from the text at `place`, and at most 200 characters.
    pub quote: Option<String>,
    /// One sentence that a person can check against the run.
    pub evidence: String,
    /// None for a symptom, or a slip that did no harm. Of a wrong run's flags, the smallest is its likeliest cause.
    pub rank: Option<u32>,
}

/// What the run alone cannot tell. It speaks of the root run only.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Known {
    /// The run was lost to a provider's failure.
    pub is_outage: bool,
    /// Many answers of its condition stop at this many output tokens, and this one does.
    pub output_cap: Option<u64>,
}

pub struct Detector {
    pub code: &'static str,
    /// The rule in one sentence, for users.
    pub rule: &'static str,
    role: Role,
    find: fn(&Subject) -> Option<Detection>,
}

/// In the codebook's order.
pub const DETECTORS: &[Detector] = &[
    hallucination::DETECTOR,
    format_collapse::DETECTOR,
    lost_answer::DETECTOR,
    denial::GAVE_UP,
    denial::LUCKY_PASS,
    starved_helper::DETECTOR,
    never_read::DETECTOR,
    silent_repl::DETECTOR,
    phantom_tool::DETECTOR,
    invented_output::DETECTOR,
    stall::DETECTOR,
    endless_verification::DETECTOR,
    error_loop::DETECTOR,
    context_growth::DETECTOR,
    limits::OUT_OF_STEPS,
    cut_off::DETECTOR,
    limits::PROVIDER_ERROR,
    stops::REFUSED,
    stops::FILTERED,
    scorer_mismatch::DETECTOR,
    empty_result::DETECTOR,
    near_miss::DETECTOR,
    second_guessing::DETECTOR,
    blind_submit::DETECTOR,
    example_as_task::DETECTOR,
    task_not_read::DETECTOR,
    barely_read::DETECTOR,
    bad_parse::DETECTOR,
    keyword_shortcut::DETECTOR,
    trusted_helper::DETECTOR,
    repeat_loop::DETECTOR,
    deadline_guess::DETECTOR,
];

/// These blame the model for its answer, which is unfair if a reply behind it was stopped short.
const OF_A_WHOLE_ANSWER: [&str; 7] = [
    trusted_helper::DETECTOR.code,
    empty_result::DETECTOR.code,
    barely_read::DETECTOR.code,
    hallucination::DETECTOR.code,
    format_collapse::DETECTOR.code,
    denial::GAVE_UP.code,
    never_read::DETECTOR.code,
];

/// These look for slips in using a REPL, which a conversation does not have.
const OF_A_REPL: [&str; 10] = [
    keyword_shortcut::DETECTOR.code,
    bad_parse::DETECTOR.code,
    blind_submit::DETECTOR.code,
    format_collapse::DETECTOR.code,
    starved_helper::DETECTOR.code,
    silent_repl::DETECTOR.code,
    phantom_tool::DETECTOR.code,
    invented_output::DETECTOR.code,
    stall::DETECTOR.code,
    endless_verification::DETECTOR.code,
];

impl Detector {
    fn suits(&self, run: &Run) -> bool {
        let code = self.code == stall::DETECTOR.code;
        let output = [silent_repl::DETECTOR.code, repeat_loop::DETECTOR.code].contains(&self.code);
        if (code && !run.recorded.code) || (output && !run.recorded.output) {
            return false;
        }
        // Only a log of the context and the variables can show that nothing of the input was seen.
        let needs_variables = self.code == never_read::DETECTOR.code;
        match run.harness {
            Harness::Reference => true,
            Harness::OtherRepl => !needs_variables,
            Harness::Conversation => !needs_variables && !OF_A_REPL.contains(&self.code),
        }
    }
}

/// The codes that are never the cause of a wrong answer.
pub fn symptoms() -> impl Iterator<Item = &'static str> {
    DETECTORS.iter().filter(|detector| detector.role == Role::Symptom).map(|detector| detector.code)
}

/// Whether the run's log is of a kind that could show `code`. If not, the lack of a flag says nothing.
pub fn can_flag(code: &str, run: &Run) -> bool {
    DETECTORS.iter().any(|detector| detector.code == code && detector.suits(run))
}

/// At most one flag of each code for the root run, then the same for each nested run in reading order.
pub fn detect(run: &Run, known: &Known) -> Vec<Flag> {
    let code = RunCode::of(run);
    detect_with(run, known, ReadingMap::with_code(run, || &code).as_ref(), &code)
}

/// As [`detect`], for a caller that has the run's reading map and parsed code already.
pub fn detect_with(run: &Run, known: &Known, reading: Option<&ReadingMap>, code: &RunCode) -> Vec<Flag> {
    let mut flags = Vec::new();
    add_flags(&Subject::root(run, *known, reading, Some(code)), &mut flags);
    rank::ranked(flags)
}

fn add_flags(subject: &Subject, flags: &mut Vec<(Flag, Role)>) {
    let is_whole = !stops::reach_the_answer(subject);
    let suited = DETECTORS.iter().filter(|detector| {
        detector.suits(subject.run) && (is_whole || !OF_A_WHOLE_ANSWER.contains(&detector.code))
    });
    flags.extend(suited.filter_map(|detector| {
        let detection = (detector.find)(subject)?;
        let role =
            if subject.gives_the_answer { detection.role.unwrap_or(detector.role) } else { Role::Symptom };
        Some((detection.flag(detector.code), role))
    }));
    subject.nested().for_each(|nested| add_flags(&nested, flags));
}
