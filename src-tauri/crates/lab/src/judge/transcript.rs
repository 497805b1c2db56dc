//! A run as the judge reads it, shortened to fit. It holds no label, no flag and no model's name.

use fathom_engine::tokens;
use fathom_trace::text::one_line;
use fathom_trace::{Field, Passage, Place, Run, short_id};

const GAP: &str = "[…]";
/// Rather than cut every text to less than this, steps in the middle are left out.
const LEAST_TOKENS_OF_A_TEXT: u64 = 60;
/// For a gap mark and line breaks.
const TOKENS_AROUND_A_TEXT: u64 = 8;
const TOKENS_OF_THE_FENCES: u64 = 105;

pub struct Transcript {
    pub text: String,
    pub shortened: bool,
}

struct Part<'a> {
    heading: String,
    text: &'a str,
    tokens: u64,
}

impl Part<'_> {
    fn cost(&self, cap: u64) -> u64 {
        tokens::cautious(&self.heading) + TOKENS_AROUND_A_TEXT + self.tokens.min(cap)
    }

    /// Its beginning and its end, as a traceback or a conclusion comes last.
    fn written(&self, cap: u64) -> String {
        let Self { heading, text, tokens } = self;
        if *tokens <= cap {
            return format!("{heading}\n{text}");
        }
        let start = tokens::fitting(text, cap - cap / 3);
        let backwards: String = text.chars().rev().take(cap as usize).collect();
        let end = &text[text.len() - tokens::fitting(&backwards, cap / 3).len()..];
        format!("{heading}\n{start} {GAP} {end}")
    }
}

/// `question` follows the log.
pub fn of(run: &Run, question: &str, room: u64) -> Transcript {
    let outcome = outcome(run);
    let room =
        room.saturating_sub(tokens::cautious(&outcome) + tokens::cautious(question) + TOKENS_OF_THE_FENCES);
    let parts = Vec::from_iter(run.passages().into_iter().filter_map(|passage| part(run, passage, room)));
    let (first, last) = ends_that_fit(&parts, room);
    let kept = || first.iter().chain(last);
    let caps =
        Vec::from_iter(LEAST_TOKENS_OF_A_TEXT..=room.min(kept().map(|it| it.tokens).max().unwrap_or(0)));
    let fitting = caps.partition_point(|cap| kept().map(|it| it.cost(*cap)).sum::<u64>() <= room);
    let cap = caps[..fitting].last().copied().unwrap_or(LEAST_TOKENS_OF_A_TEXT);

    let left_out = parts.len() - kept().count();
    let mut texts = Vec::from_iter(first.iter().map(|it| it.written(cap)));
    texts.extend((left_out > 0).then(|| format!("{GAP} {left_out} texts are left out here.")));
    texts.extend(last.iter().map(|it| it.written(cap)));
    texts.push(outcome);
    let log = texts.join("\n\n");
    // No text can hold its own hash, so none can pass for the end of the log.
    let fence = format!("log-{}", short_id(&[&log]));
    Transcript {
        text: format!("<{fence}>\n{log}\n</{fence}>\n\n{question}"),
        shortened: left_out > 0 || kept().any(|it| it.tokens > cap),
    }
}

/// Takes parts from either end in turn, each at its shortest.
fn ends_that_fit<'a, 't>(parts: &'a [Part<'t>], mut room: u64) -> (&'a [Part<'t>], &'a [Part<'t>]) {
    let (mut front, mut back) = (0, parts.len());
    while front < back {
        let is_front = front < parts.len() - back;
        let next = &parts[if is_front { front } else { back - 1 }];
        let Some(rest) = room.checked_sub(next.cost(LEAST_TOKENS_OF_A_TEXT)) else { break };
        room = rest;
        if is_front { front += 1 } else { back -= 1 }
    }
    (&parts[..front], &parts[back..])
}

fn part<'a>(run: &Run, Passage { place, text }: Passage<'a>, room: u64) -> Option<Part<'a>> {
    let call = place.index + 1;
    let kind = match place.field {
        Field::SystemPrompt | Field::Variable => return None,
        Field::Question => "question".into(),
        Field::Context => "the input; the model saw only what its own steps show".into(),
        Field::Thinking => "thinking".into(),
        Field::Message => "message".into(),
        Field::Code => format!("code{}", silence(run, &place).unwrap_or_default()),
        Field::Stdout => "output".into(),
        Field::Stderr => "error output".into(),
        Field::CallPrompt => format!("prompt to helper {call}"),
        Field::CallReply => format!("reply of helper {call}"),
        Field::Feedback => "said to the model".into(),
        Field::Answer => "final answer".into(),
        Field::Expected => "expected answer".into(),
    };
    let step = place.step.map(|step| format!("step {step}: ")).unwrap_or_default();
    // A context may have many megabytes, which need not be counted.
    let fits = tokens::fitting(text, room).len() == text.len();
    Some(Part {
        heading: format!("[{step}{kind}]"),
        text,
        tokens: if fits { tokens::cautious(text) } else { room + 1 },
    })
}

/// Why no output follows a cell, if none does.
fn silence(run: &Run, place: &Place) -> Option<&'static str> {
    let cell = run.step(place.step.as_ref()?)?.cells.get(place.index as usize)?;
    let why =
        if cell.output_is_missing { ", whose output was not logged" } else { ", which printed nothing" };
    (cell.stdout.is_empty() && cell.stderr.is_empty()).then_some(why)
}

fn outcome(run: &Run) -> String {
    let facts = [
        Some(match run.logged_steps().count() {
            0 => "its steps were not logged".into(),
            steps => format!("steps: {steps}"),
        }),
        Some(format!("ending: {}", run.ending.name())),
        run.ending_detail.as_ref().map(|detail| one_line(detail, 200)),
        run.answer.as_ref().is_none_or(|answer| answer.is_empty()).then(|| "no final answer".into()),
        Some(run.score.map_or("not scored".into(), |score| format!("score: {score:.2} of 1"))),
    ];
    format!("[{}]", Vec::from_iter(facts.into_iter().flatten()).join("; "))
}

#[cfg(test)]
mod tests {
    use fathom_trace::{Cell, Step};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn run_of(outputs: impl IntoIterator<Item = String>) -> Run {
        let step = |stdout| Step {
            cells: vec![Cell { code: "look()".into(), stdout, ..Cell::default() }],
            ..Step::default()
        };
        let mut run = Run {
            steps: outputs.into_iter().map(step).collect(),
            answer: Some("The Wren".into()),
            ..Run::default()
        };
        run.sample.question = Some("Which ship?".into());
        run
    }

    #[test]
    fn only_the_longest_texts_are_cut_and_they_keep_both_ends() {
        let long = format!("Traceback {} KeyError", "é1 ".repeat(9000));
        let Transcript { text, shortened } =
            of(&run_of([long, "a short one".into(), String::new()]), "Why?", 1500);
        assert!(shortened);
        for kept in ["Traceback", GAP, "KeyError", "a short one", "[step 3: code, which printed nothing]"] {
            assert!(text.contains(kept), "{kept}");
        }
        assert!(!of(&run_of(["word ".repeat(200)]), "Why?", 1500).shortened);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

        #[test]
        fn any_run_fits_with_its_question_and_answer(
            outputs in prop::collection::vec(("[a-z0-9 天😀]{1,6}", 0..400usize), 0..80),
            room in 800..6000u64,
        ) {
            let text = of(&run_of(outputs.into_iter().map(|(text, times)| text.repeat(times))), "Why?", room).text;
            prop_assert!(tokens::cautious(&text) <= room);
            prop_assert!(text.contains("Which ship?") && text.contains("The Wren"));
        }
    }
}
