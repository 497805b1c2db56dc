//! Answers from the passages that best match the question.

use fathom_trace::text::counted;

use super::pieces::pieces;
use super::stage::{Steps, hand_in, prompt};
use super::{Ended, chunking, ranking, reply};
use crate::{Job, tokens};

/// Within the 512 tokens that small embedding models take.
pub const PASSAGE_TOKENS: u64 = 400;
const HEADING_TOKENS: u64 = 16;

pub fn passages(job: &Job, room: u64) -> Vec<&str> {
    pieces(&job.context.text, PASSAGE_TOKENS.min(room - HEADING_TOKENS), job.options.chunk_chars)
}

pub fn run(steps: &mut Steps) -> Ended {
    let (runner, job) = (steps.runner, steps.runner.job);
    let (question, wanted) = (job.own_question().unwrap_or_default(), job.options.passages.max(1) as usize);
    let mut room = chunking::room(job, runner.resources.root.model.window())?;
    let (passages, embedder) = (passages(job, room), runner.resources.embedder.as_ref());
    let how = embedder.map_or("the words that they share with the question (BM25)".to_owned(), |embedder| {
        format!("how near their embeddings from {} are to the question's", embedder.model.name())
    });
    let count = counted(passages.len(), "passage");
    let purpose = format!("The context is cut into {count}, which are ranked by {how}.");
    let mut chosen = steps.stage(&format!("Searches {count}"), purpose, |stage| {
        let mut ranked = match embedder {
            Some(embedder) => ranking::by_embeddings(stage, embedder, &passages, question)?,
            None => ranking::by_words(&passages, question, wanted).map_err(|error| runner.failure(error))?,
        };
        if ranked.is_empty() {
            stage.step.add_note("No passage shares a word with the question, so the first ones are taken.");
            ranked = (0..passages.len()).map(|at| (at, 0.0)).collect();
        }
        ranked.truncate(wanted);
        let fits = |(at, _): &&(usize, f32)| {
            room.checked_sub(tokens::cautious(passages[*at]) + HEADING_TOKENS)
                .map(|left| room = left)
                .is_some()
        };
        let fitting = &ranked[..ranked.iter().take_while(fits).count()];
        if fitting.len() < ranked.len() {
            stage.step.add_note(&format!("Only the best {} fit in the model's window.", fitting.len()));
        }
        let shown = |(at, score): &(usize, f32)| {
            format!("Passage {}, score {score:.2}\n{}", at + 1, passages[*at].trim())
        };
        stage.report = Vec::from_iter(fitting.iter().map(shown)).join("\n\n");
        Ok(Vec::from_iter(fitting.iter().map(|(at, _)| *at)))
    })?;

    chosen.sort_unstable();
    let quoted =
        Vec::from_iter(chosen.iter().map(|at| format!("[Passage {}]\n{}", at + 1, passages[*at].trim())));
    let paragraphs = [
        "Passages from a long text:",
        &quoted.join("\n\n"),
        &format!("Question: {question}"),
        reply::HOW_TO_ANSWER,
    ];
    steps.turn(
        &format!("Answers from {}", counted(chosen.len(), "passage")),
        prompt(job, &paragraphs),
        hand_in,
    )
}
