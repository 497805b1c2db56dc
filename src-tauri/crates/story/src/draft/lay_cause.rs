//! Each starting code in lay words.

use fathom_trace::Code;

use super::Cause;
use super::words::lay;

/// A code; a title short enough for a chart on a phone; what the attempt did; and why that matters.
const WORDS: &[[&str; 4]] = &[
    [
        "hallucination",
        "Answered from memory",
        "gave an answer that does not come from the document",
        "A model can fill a gap with what it remembers, or with what sounds likely.",
    ],
    [
        "format-collapse",
        "Handed in no plain answer",
        "handed in something other than a plain answer",
        "Only a plain answer can be marked. A command, a plan, or the name under which the model keeps a note cannot.",
    ],
    [
        "lost-answer",
        "Had the answer, and lost it",
        "had the right answer along the way, and did not get the marks for it",
        "Only what is handed in at the end counts.",
    ],
    [
        "gave-up",
        "Gave up",
        "gave up, saying that it found nothing or could not tell",
        "Yet there was an answer to find.",
    ],
    [
        "lucky-pass",
        "Passed by luck",
        "got the marks without really giving the answer",
        "A marking program that only looks for the right words can pass such an answer.",
    ],
    [
        "scorer-mismatch",
        "Right, but marked wrong",
        "gave the right answer, and was marked wrong for how it was written",
        "The fault is in the program that marks the answers, and not in the model’s work.",
    ],
    [
        "empty-result",
        "Handed in an empty list",
        "handed in an empty list, where there were things to list",
        "Its work turned up nothing, and it took that for the answer.",
    ],
    [
        "near-miss",
        "Almost right",
        "was almost right, with a small part of its answer wrong",
        "Full marks need every part to be right.",
    ],
    [
        "second-guessing",
        "Changed a right answer",
        "had the right answer, and replaced it with a wrong one",
        "It went on working after it had the answer, and handed in the later result.",
    ],
    [
        "deadline-guess",
        "Guessed as turns ran out",
        "was running out of turns, and handed in a guess",
        "Its own work had not borne that answer out.",
    ],
    [
        "blind-submit",
        "Answered without looking",
        "handed in a result that it had not looked at",
        "It worked the result out and handed it in within one turn, so it had no chance to notice a mistake.",
    ],
    [
        "starved-helper",
        "Helper lacked what it needed",
        "asked a helper without sending it what it needed",
        "A helper knows only what it is sent. Without both the text and the question, it can only guess.",
    ],
    [
        "trusted-helper",
        "Trusted a wrong helper",
        "took a helper’s wrong answer on trust",
        "A helper can be mistaken, above all if it is sent only a part of the document.",
    ],
    [
        "never-read",
        "Never read the document",
        "answered with no sign of having read the document",
        "The model sees the document only if it asks to be shown it, or sends it to a helper.",
    ],
    [
        "task-not-read",
        "Did not see the question",
        "answered without the question in front of it",
        "A model knows only what it is shown. Without the question, it can only guess at what is wanted.",
    ],
    [
        "barely-read",
        "Saw too little of the text",
        "answered from only a part of the document",
        "The rest was not shown to the model or to a helper.",
    ],
    [
        "example-as-task",
        "Solved the example instead",
        "solved the worked example in place of the real question",
        "The document includes an example, to show how such tasks are done. The real question is elsewhere in it.",
    ],
    [
        "bad-parse",
        "Misread the text’s layout",
        "misread how the document is laid out, and carried on",
        "The model writes commands to pick the facts out of the document. These picked out nothing, or the wrong things, and its answer rests on that.",
    ],
    [
        "keyword-shortcut",
        "Went by keywords",
        "sorted the text by lists of keywords, in place of reading it",
        "The task needs judgement of what each passage means. Looking for set words gets many of them wrong.",
    ],
    [
        "silent-repl",
        "Commands showed nothing",
        "ran commands that showed it nothing",
        "The model sees a result only if its command displays it, so it learned nothing from these.",
    ],
    [
        "phantom-tool",
        "Used a tool that it lacked",
        "tried to use a tool that it did not have",
        "The task’s text speaks of the tool, but it was not one that the model could run.",
    ],
    [
        "invented-output",
        "Imagined a result",
        "answered before it saw the result of its command",
        "The result that it describes is not the one that came back.",
    ],
    [
        "stall",
        "Talked, and did nothing",
        "spent turn after turn running nothing",
        "Its work moves on only when a command is run.",
    ],
    [
        "endless-verification",
        "Kept on checking",
        "kept checking or explaining, in place of answering",
        "That uses up turns, and can bury an answer that it already has.",
    ],
    [
        "error-loop",
        "Stuck on one error",
        "ran into the same error turn after turn",
        "Its commands kept failing, so its work did not move on.",
    ],
    [
        "repeat-loop",
        "Went round in circles",
        "ran the same command again and again",
        "It got the same result each time, so its work did not move on.",
    ],
    [
        "context-growth",
        "Requests kept growing",
        "sent longer and longer requests",
        "Each took more text than the last, which costs more and can bury what matters.",
    ],
    [
        "out-of-steps",
        "Ran out of turns",
        "ran out of turns before it had an answer ready",
        "The model works in turns, up to a limit. At the limit it is stopped, or made to answer, ready or not.",
    ],
    [
        "cut-off",
        "Answer was cut off",
        "had its answer cut off",
        "The end of what it wrote is missing, so only a part was marked.",
    ],
    [
        "provider-error",
        "The service failed",
        "got an error in place of a reply",
        "The service that runs the model failed. That says nothing of the model’s skill.",
    ],
    ["refused", "Refused to reply", "got a refusal from the model", "The model declined the request."],
    [
        "filtered",
        "Reply was withheld",
        "had a reply withheld",
        "The service that runs the model blocked it, with a filter on content.",
    ],
];

/// Its title and its definition: a starting code's without the terms of the trade, and the user's own as written.
pub(super) fn lay_code(code: &Code) -> [String; 2] {
    let is_starting = WORDS.iter().any(|[name, ..]| *name == code.name);
    [&code.title, &code.definition].map(|text| if is_starting { lay(text) } else { text.clone() })
}

impl Cause {
    fn words(&self) -> Option<&'static [&'static str; 4]> {
        WORDS.iter().find(|[code, ..]| *code == self.name)
    }

    pub(super) fn lay_title(&self) -> String {
        self.words().map_or_else(|| self.title.clone(), |[_, title, ..]| (*title).to_owned())
    }

    /// What follows "The attempt".
    pub(super) fn claim(&self) -> String {
        self.words()
            .map_or_else(|| format!("is a case of “{}”", self.title), |[.., claim, _]| (*claim).to_owned())
    }

    pub(super) fn meaning(&self) -> String {
        self.words().map_or_else(|| self.definition.clone(), |[.., meaning]| (*meaning).to_owned())
    }
}

#[cfg(test)]
mod tests {
    use fathom_analysis::detect::DETECTORS;

    use super::*;

    #[test]
    fn every_detector_has_lay_words() {
        let lacks_words = |code: &&str| WORDS.iter().all(|[name, ..]| name != code);
        assert_eq!(Vec::from_iter(DETECTORS.iter().map(|it| it.code).filter(lacks_words)), [""; 0]);
        assert!(WORDS.iter().all(|[_, title, ..]| title.chars().count() <= 28));
    }
}
