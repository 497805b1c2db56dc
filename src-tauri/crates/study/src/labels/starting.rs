//! The failure codes that every study has, unless its user has renamed, merged, retired or dropped them.

use fathom_trace::Code;

/// The keys that the window leaves to codes.
pub const KEYS: &str = "123456789qwertyuibg-=;,.";

const ANSWER: &str = "The answer";
const READING: &str = "Reading and asking";
const CIRCLES: &str = "Going in circles";
const LIMITS: &str = "Limits and outages";

/// Group, name, title and definition. Add at the end, where an older study gains a new code too.
#[rustfmt::skip]
const CODES: [[&str; 4]; 32] = [
    [ANSWER, "hallucination", "Hallucination",
        "The answer comes from the model's memory, and not from the input."],
    [ANSWER, "format-collapse", "Format collapse",
        "The answer is code, a wrapper, a variable's name, a plan, or nothing."],
    [ANSWER, "lost-answer", "Lost answer", "The run held the right answer, and was scored wrong."],
    [ANSWER, "gave-up", "Gave up", "It says that it found nothing, though there was something to find."],
    [ANSWER, "lucky-pass", "Lucky pass",
        "It was scored right, though the answer denies it or lists every option."],
    [READING, "starved-helper", "Starved helper",
        "A helper was not sent the text, or the question, that it needed."],
    [READING, "never-read", "Never read", "It answered although no model had seen the input."],
    [READING, "silent-repl", "Silent REPL", "Its code printed nothing, so it learned nothing."],
    [READING, "phantom-tool", "Phantom tool",
        "It called the task's own tools as if they were Python functions."],
    [READING, "invented-output", "Invented output",
        "In one turn it wrote code, imagined the output, and answered."],
    [CIRCLES, "stall", "Stall", "It announces what it will do, and runs nothing."],
    [CIRCLES, "endless-verification", "Endless verification",
        "It keeps checking an answer that it has, or gives a long derivation in its place."],
    [CIRCLES, "error-loop", "Error loop", "It meets the same error step after step."],
    [CIRCLES, "context-growth", "Context growth", "Each call takes more input than the last."],
    [LIMITS, "out-of-steps", "Out of steps",
        "It reached a limit on steps, time or calls before it had answered."],
    [LIMITS, "cut-off", "Cut off", "The reply stopped at the token limit, or the answer lost its end."],
    [LIMITS, "provider-error", "Provider error", "The provider failed, for the run or for its helpers."],
    [LIMITS, "refused", "Refused", "The model refused to reply."],
    [LIMITS, "filtered", "Filtered", "The provider's content filter stopped a reply."],
    [ANSWER, "scorer-mismatch", "Right, but scored wrong",
        "It gave the expected answer, spelt or ordered another way."],
    [ANSWER, "empty-result", "Empty result",
        "It handed in an empty list where there was something to list."],
    [ANSWER, "near-miss", "Near miss", "The answer is almost right: only a few cells or items differ."],
    [ANSWER, "second-guessing", "Second-guessing", "It had the expected answer, and replaced it."],
    [ANSWER, "blind-submit", "Answered without looking",
        "It answered in the turn that did the work, before seeing the result."],
    [READING, "example-as-task", "Solved the example",
        "It answered the prompt's worked example, and not the task."],
    [READING, "task-not-read", "Never saw the question",
        "The model that answered was not shown the question, or had lost it."],
    [READING, "barely-read", "Read too little",
        "It answered from a part of the input, with no code over the rest."],
    [READING, "bad-parse", "Misread the format",
        "Its code took nothing, or the wrong thing, from the input, and it went on."],
    [READING, "keyword-shortcut", "Keyword shortcut",
        "It sorted text by hand-written keywords, in place of judging it."],
    [READING, "trusted-helper", "Trusted a helper", "It handed in a helper's wrong reply as its answer."],
    [CIRCLES, "repeat-loop", "Repeat loop", "It gets the same output, step after step."],
    [LIMITS, "deadline-guess", "Guessed at the deadline",
        "Near the step cap it handed in what it knew to be unsound."],
];

/// In the order in which they are given out.
pub fn keys() -> impl Iterator<Item = String> {
    KEYS.chars().map(String::from)
}

pub fn is_starting(name: &str) -> bool {
    CODES.iter().any(|row| row[1] == name)
}

/// None has a key, as those go to the codes that a study uses.
pub fn starting_codebook() -> Vec<Code> {
    let code = |(row, colour): ([&str; 4], u32)| {
        let [group, name, title, definition] = row.map(String::from);
        Code { name, title, definition, group, key: None, colour, retired: false }
    };
    CODES.into_iter().zip(0..).map(code).collect()
}
