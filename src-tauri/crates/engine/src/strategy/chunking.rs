//! Asks every chunk, then combines the replies, in rounds if they do not fit.

use fathom_trace::Ending;
use fathom_trace::text::counted;
use fathom_trace::thinking::after_thoughts;

use super::pieces::pieces;
use super::stage::{Steps, hand_in, prompt};
use super::{Ended, reply};
use crate::{Job, RunEnd, tokens};

/// Models read a long chunk less well, whatever their window.
const LARGEST_CHUNK_TOKENS: u64 = 50_000;
const SMALLEST_ROOM_TOKENS: u64 = 64;
/// For Fathom's own words in a prompt.
const WORDING_TOKENS: u64 = 200;
const NOTHING: &str = "NOTHING";
const READ: &str = "Write down what this part contributes to the answer: the facts, with exact figures and \
    counts. If it contributes nothing, reply with the one word NOTHING.";
const MERGE: &str =
    "Merge these notes into one shorter note. Keep every fact that bears on the question, and add up counts.";

/// What is left of a window for text, beside the question.
pub fn room(job: &Job, window: Option<u64>) -> Result<u64, RunEnd> {
    let frame = tokens::cautious(&prompt(job, &[job.own_question().unwrap_or_default()])) + WORDING_TOKENS;
    let room = tokens::room_in(window).checked_sub(frame).filter(|room| *room >= SMALLEST_ROOM_TOKENS);
    room.ok_or_else(|| {
        RunEnd::stopped(Ending::Error, "The question leaves no room for text in the model's window.")
    })
}

pub fn chunks(job: &Job, window: Option<u64>) -> Result<Vec<&str>, RunEnd> {
    Ok(pieces(&job.context.text, room(job, window)?.min(LARGEST_CHUNK_TOKENS), job.options.chunk_chars))
}

pub fn run(steps: &mut Steps) -> Ended {
    let (job, resources) = (steps.runner.job, steps.runner.resources);
    let question = format!("Question: {}", job.own_question().unwrap_or_default());
    let chunks = chunks(job, resources.for_call(1).model.window())?;
    let (count, room) = (counted(chunks.len(), "chunk"), room(job, resources.root.model.window())?);
    let asking = |(chunk, number): (&&str, usize)| {
        prompt(job, &[&format!("Part {number} of {} of a long text:", chunks.len()), chunk, &question, READ])
    };
    let prompts = chunks.iter().zip(1..).map(asking).collect();
    let purpose =
        format!("The context is cut into {count}, and each is asked what it contributes to the answer.");
    let (mut notes, unread) = steps.stage(&format!("Asks {count}"), purpose, |stage| {
        let replies = stage.ask(1, prompts)?;
        let replies: Vec<_> = replies.iter().map(|reply| reply.as_deref().map(after_thoughts)).collect();
        let empty = replies.iter().filter(|said| **said == Some("")).count();
        if empty > 0 {
            stage.step.add_note(&format!("{} got an empty reply.", counted(empty, "chunk")));
        }
        let note = |(said, number): (&Option<&str>, usize)| {
            let said = (*said)?;
            let word = said.trim_matches(|c: char| !c.is_alphanumeric());
            (!said.is_empty() && !word.eq_ignore_ascii_case(NOTHING))
                .then(|| format!("From part {number}: {said}"))
        };
        let notes: Vec<_> = replies.iter().zip(1..).filter_map(note).collect();
        stage.report = format!("{} of {count} had something to say.", notes.len());
        Ok((notes, empty + replies.iter().filter(|reply| reply.is_none()).count()))
    })?;

    while size(&notes) > room {
        notes = merge(steps, &notes, &question, room)?;
    }
    let found = if notes.is_empty() {
        "No part had anything that bears on the question.".to_owned()
    } else {
        notes.join("\n\n")
    };
    let gaps =
        if unread > 0 { format!("{} could not be read.", counted(unread, "part")) } else { String::new() };
    let heading = format!("Notes on a long text, which was read in {}:", counted(chunks.len(), "part"));
    let combining = prompt(job, &[&heading, &found, &gaps, &question, reply::HOW_TO_ANSWER]);
    steps.turn("Combines the notes into an answer", combining, hand_in)
}

/// With the blank line after each note.
fn size(notes: &[impl AsRef<str>]) -> u64 {
    notes.iter().map(|note| tokens::cautious(note.as_ref()) + 2).sum()
}

/// One round. No note may take over half the room, so every round leaves fewer.
fn merge(steps: &mut Steps, notes: &[String], question: &str, room: u64) -> Result<Vec<String>, RunEnd> {
    let kept: Vec<_> = notes.iter().map(|note| tokens::fitting(note, room / 2 - 2)).collect();
    let cut = kept.iter().zip(notes).filter(|(kept, note)| kept.len() < note.len()).count();
    let (mut groups, mut used) = (vec![Vec::new()], 0);
    for note in kept {
        used += size(&[note]);
        if used > room {
            groups.push(Vec::new());
            used = size(&[note]);
        }
        groups.last_mut().expect("there is a group").push(note);
    }
    let job = steps.runner.job;
    let merging =
        |group: &Vec<&str>| prompt(job, &["Notes on a long text:", &group.join("\n\n"), question, MERGE]);
    let caption = format!("Merges {} into {}", counted(notes.len(), "note"), groups.len());
    steps.stage(
        &caption,
        "The notes do not fit in one request, so they are merged in groups.".to_owned(),
        |stage| {
            if cut > 0 {
                stage.step.add_note(&format!("{} had to be cut to fit.", counted(cut, "note")));
            }
            let replies = stage.ask(0, groups.iter().map(merging).collect())?;
            // A group whose merge came to nothing goes on as it was, rather than be lost.
            let merged = |(reply, group): (&Option<String>, &Vec<&str>)| {
                let said = reply.as_deref().map(after_thoughts).filter(|said| !said.is_empty());
                said.map_or_else(|| group.join("\n\n"), str::to_owned)
            };
            let merged: Vec<_> = replies.iter().zip(&groups).map(merged).collect();
            // A last note that is still too long would only be merged with itself again.
            Ok(match &merged[..] {
                [only] if size(&merged) > room => {
                    stage.step.add_note("The merged note had to be cut to fit.");
                    vec![tokens::fitting(only, room - 2).to_owned()]
                }
                _ => merged,
            })
        },
    )
}
