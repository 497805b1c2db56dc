//! The failure codes that a new study starts with.

use fathom_store::{CodebookWrite, StoredCode};
use fathom_trace::Code;

use crate::{Result, Study};

/// The keys that the window leaves to codes.
pub const KEYS: &str = "123456789qwertyuibg-=;,.";

const LIMITS: &str = "Limits and outages";

/// Group, then name, title and definition.
const CODES: [(&str, &[[&str; 3]]); 4] = [
    (
        "The answer",
        &[
            [
                "hallucination",
                "Hallucination",
                "The answer comes from the model's memory, and not from the input.",
            ],
            [
                "format-collapse",
                "Format collapse",
                "The answer is code, a wrapper, a variable's name, a plan, or nothing.",
            ],
            ["lost-answer", "Lost answer", "The run held the right answer, and was scored wrong."],
            ["gave-up", "Gave up", "It says that it found nothing, though there was something to find."],
            [
                "lucky-pass",
                "Lucky pass",
                "It was scored right, though the answer denies it or lists every option.",
            ],
        ],
    ),
    (
        "Reading and asking",
        &[
            ["starved-helper", "Starved helper", "A helper was asked about data that it was never sent."],
            ["never-read", "Never read", "It answered although no model had seen the input."],
            ["silent-repl", "Silent REPL", "Its code printed nothing, so it learned nothing."],
            [
                "phantom-tool",
                "Phantom tool",
                "It called the task's own tools as if they were Python functions.",
            ],
            [
                "invented-output",
                "Invented output",
                "In one turn it wrote code, imagined the output, and answered.",
            ],
        ],
    ),
    (
        "Going in circles",
        &[
            ["stall", "Stall", "It announces what it will do, and runs nothing."],
            [
                "endless-verification",
                "Endless verification",
                "It keeps checking an answer that it has, or gives a long derivation in its place.",
            ],
            ["error-loop", "Error loop", "It meets the same error step after step."],
            ["context-growth", "Context growth", "Each call takes more input than the last."],
        ],
    ),
    (
        LIMITS,
        &[
            ["out-of-steps", "Out of steps", "The steps ran out, and the answer was forced."],
            ["cut-off", "Cut off", "The reply stopped at the token limit, or the answer lost its end."],
            ["provider-error", "Provider error", "The provider failed, for the run or for its helpers."],
        ],
    ),
];

/// Few logs say why a reply ended, so a study gets these when it first has such a flag.
const WHEN_FLAGGED: [[&str; 3]; 2] = [
    ["refused", "Refused", "The model refused to reply."],
    ["filtered", "Filtered", "The provider's content filter stopped a reply."],
];

impl Study {
    pub fn add_codes_for<'a>(&self, flagged: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        for code in WHEN_FLAGGED.iter().filter(|[name, ..]| flagged.clone().any(|code| code == *name)) {
            let [name, title, definition] = code.map(String::from);
            let (edits, codes) = (self.store.edits()?, self.codes()?);
            if codes.row(&name).is_none() {
                let next =
                    |of: fn(&StoredCode) -> u32| codes.0.iter().map(of).max().map_or(0, |last| last + 1);
                let (colour, position) = (next(|it| it.code.colour), next(|it| it.position));
                let is_free = |key: &String| codes.standing().all(|it| it.code.key.as_ref() != Some(key));
                let key = KEYS.chars().map(String::from).find(is_free);
                let (current, [created, changed]) = (name.clone(), Default::default());
                let code =
                    Code { name, title, definition, group: LIMITS.into(), key, colour, retired: false };
                let codes = vec![StoredCode { code, current, position, created, changed }];
                edits.change_codebook(|| -> Result<_> {
                    Ok(CodebookWrite { codes, ..CodebookWrite::default() })
                })?;
            }
        }
        Ok(())
    }
}

pub fn starting_codebook() -> Vec<Code> {
    let mut keys = KEYS.chars().map(String::from);
    let codes =
        CODES.iter().flat_map(|(group, codes)| codes.iter().map(move |code| (group, code.map(String::from))));
    codes
        .zip(0..)
        .map(|((group, [name, title, definition]), colour)| Code {
            name,
            title,
            definition,
            group: (*group).into(),
            key: keys.next(),
            colour,
            retired: false,
        })
        .collect()
}
