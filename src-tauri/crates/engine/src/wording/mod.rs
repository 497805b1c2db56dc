//! All that the RLM loop says around the model's replies, in Fathom's words or in those of a logged run.
//!
//! No other harness's words are written here. They are learnt from the prompts in its log: whatever is known to vary
//! (the question, code, output, numbers) is found and becomes a slot, and the rest is kept as it stands. The result is
//! then made to write those same prompts again, which shows how far it can be trusted.

mod find_output;
mod find_turns;
mod history;
mod output;
mod stream;
mod template;
mod transcript;
mod turns;

use fathom_trace::{Message, settings};

pub use history::Compaction;
pub(crate) use history::{History, chars_in};
pub(crate) use output::{Block, Feedback, OutputWording};
pub(crate) use stream::escaped;
use template::{Count, Slot, Template};
pub use transcript::LoggedRun;
use transcript::{Transcript, without_system};
pub use turns::Task;
pub(crate) use turns::TurnWording;

/// The wording of a logged run.
#[derive(Debug, Clone)]
pub struct Wording {
    pub(crate) root: TurnWording,
    /// None for Fathom's own.
    pub(crate) nested: Option<TurnWording>,
    pub(crate) output: OutputWording,
    /// The root's and the nested runs'. None where the log has none.
    system_prompts: [Option<Template>; 2],
    /// The job's system prompt is not the logged one, so it may not say how to answer.
    pub(crate) has_other_system_prompt: bool,
    /// The root's replies as the history holds them, with any thinking.
    pub replies: Vec<String>,
    pub shows: Shows,
    /// The first root step whose logged prompt this wording does not give.
    pub fails_at_step: Option<usize>,
    pub fails_in_nested_runs: bool,
}

/// What the log holds an example of. Fathom's own wording stands in for the rest.
#[derive(Debug, Clone, Copy)]
pub struct Shows {
    pub question: bool,
    pub context_size: bool,
    pub output: bool,
    pub later_turns: bool,
    pub forced_turn: bool,
    pub nested_runs: bool,
}

impl Wording {
    /// None if the log has no prompts. `prologue` is the root's setting of that name, and `cut` its stated limit on output.
    pub fn learn(
        root: &LoggedRun,
        nested: &[LoggedRun],
        prologue: Option<&str>,
        cut: Option<usize>,
    ) -> Option<Self> {
        let reach = |it: &Self| (it.fails_at_step.unwrap_or(usize::MAX), !it.fails_in_nested_runs);
        let plain = Self::assuming(false, (root, nested), prologue, cut)?;
        let trimmed = (reach(&plain) != (usize::MAX, true))
            .then(|| Self::assuming(true, (root, nested), prologue, cut));
        Some(trimmed.flatten().filter(|trimmed| reach(trimmed) > reach(&plain)).unwrap_or(plain))
    }

    fn assuming(
        trims_output: bool,
        (root, nested): (&LoggedRun, &[LoggedRun]),
        prologue: Option<&str>,
        cut: Option<usize>,
    ) -> Option<Self> {
        let root = Transcript::of(root, trims_output)?;
        let nested = Vec::from_iter(nested.iter().filter_map(|run| Transcript::of(run, trims_output)));
        let all_turns = [&root].into_iter().chain(&nested).flat_map(|it| &it.turns);
        let shown = all_turns.filter_map(|turn| Some((turn.feedback.as_str(), turn.shown.as_ref()?)));
        let mut output = find_output::wording(shown);
        output.assumed_cut = cut.or(output.assumed_cut);

        let mut of_root = find_turns::wording(std::slice::from_ref(&root))?;
        let for_nested = |of_root: &TurnWording| {
            of_root.without_question(|text| Some(settings::fingerprint(text).as_str()) == prologue)
        };
        let mut of_nested = find_turns::wording(&nested).unwrap_or_else(|| for_nested(&of_root));
        of_nested.keeps_asks = root.keeps_asks.unwrap_or(of_nested.keeps_asks);
        let from_root = for_nested(&of_root);
        borrow_asks(&mut of_nested, &from_root);
        // A nested run's other asks would lack the question.
        let forced = of_nested.asks.iter().filter(|it| it.is_forced).cloned().collect();
        borrow_asks(&mut of_root, &TurnWording { asks: forced, ..TurnWording::default() });
        let differ = nested.iter().any(|it| it.system_prompt != nested[0].system_prompt);
        let of_root_system = find_turns::system_prompt(&root, differ);
        let is_filled_in = differ || of_root_system.iter().any(|it| it.slots().next().is_some());
        let of_nested_system = nested.first().and_then(|it| find_turns::system_prompt(it, is_filled_in));
        let shows = Shows {
            question: of_root
                .templates()
                .chain(&of_root_system)
                .any(|it| it.slots().any(|slot| slot == Slot::Question)),
            context_size: of_root.templates().any(|it| it.counts(Count::ContextChars)),
            output: output.frames.iter().any(|(blocks, _)| !blocks.is_empty()),
            later_turns: of_root.shows_later_turns(),
            forced_turn: of_root.shows_forced_turn(),
            nested_runs: !nested.is_empty(),
        };
        Some(Self {
            fails_at_step: first_mismatch(&root, &of_root, &output),
            fails_in_nested_runs: nested.iter().any(|it| first_mismatch(it, &of_nested, &output).is_some()),
            system_prompts: [of_root_system.clone(), of_nested_system.or(of_root_system)],
            has_other_system_prompt: false,
            replies: root.turns.iter().map(|turn| turn.reply.to_owned()).collect(),
            root: of_root,
            nested: Some(of_nested),
            output,
            shows,
        })
    }

    /// For a root whose opening would not be true of a nested run.
    pub fn with_own_nested_opening(self) -> Self {
        Self { nested: None, ..self }
    }

    /// For a job whose own system prompt replaces the logged ones.
    pub fn under_other_system_prompt(self) -> Self {
        Self { has_other_system_prompt: true, ..self }
    }

    pub(crate) fn system_prompt(&self, task: &Task, is_nested: bool) -> Option<String> {
        self.system_prompts[usize::from(is_nested)].as_ref().map(|template| task.fill(template, 0))
    }
}

/// Adds the asks of `other` for later turns and for the forced turn, where `own` shows none of that kind.
fn borrow_asks(own: &mut TurnWording, other: &TurnWording) {
    let kinds = Vec::from_iter(own.asks.iter().filter(|it| it.done > 0).map(|it| it.is_forced));
    own.asks.extend(other.asks.iter().filter(|it| it.done > 0 && !kinds.contains(&it.is_forced)).cloned());
}

/// Counts from 1.
fn first_mismatch(transcript: &Transcript, turns: &TurnWording, output: &OutputWording) -> Option<usize> {
    // The length of what a cut drops then depends on names that the cut hides, so numbers cannot be compared.
    let hides_names =
        output.names_line.is_some() && output.cut.as_ref().is_some_and(|cut| !cut.is_per_stream);
    let words = |prompt: &[Message]| {
        stream::of(prompt).replace(|it: char| hides_names && matches!(it, '0'..='9' | ','), "")
    };
    let mut history = History::new(None, turns, transcript.run.task, None);
    for (index, logged) in transcript.run.prompts.iter().enumerate() {
        if words(&history.prompt()) != words(without_system(logged)) {
            return Some(index + 1);
        }
        let turn = transcript.turns.get(index);
        let Some((turn, shown)) = turn.and_then(|turn| Some((turn, turn.shown.as_ref()?))) else {
            return (index + 1 < transcript.run.prompts.len()).then_some(index + 2);
        };
        let blocks = Vec::from_iter(shown.blocks.iter().map(find_output::ShownBlock::as_it_ran));
        history.push(turn.reply, output.feedback(&blocks).stream, !blocks.is_empty());
    }
    None
}
