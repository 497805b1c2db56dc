//! What a job is likely to send, worked out before it starts.

use fathom_trace::{ConfidenceBasis, Usage};

use super::{branch, chunking, rag, ranking};
use crate::{Job, Strategy, rlm, tokens};

/// Guesses, as no reply has been seen yet.
const REPLY_TOKENS: u64 = 400;
const TURN_TOKENS: u64 = 1200;
const USUAL_SUBGOALS: u64 = 4;
const WORDING_TOKENS: u64 = 60;

/// Calls and their tokens, for each model.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Forecast {
    pub root: (u64, Usage),
    pub helper: (u64, Usage),
    pub embedder: (u64, Usage),
}

/// How an RLM goes is up to its model: it is taken to need `turns` live turns, and to show its helpers the context once.
pub fn forecast(job: &Job, turns: u32, helper_window: Option<u64>, embeds: bool) -> Forecast {
    let context = tokens::likely(job.context.text.len());
    let frame = [job.own_question(), job.system_prompt.as_deref()].into_iter().flatten().map(str::len).sum();
    let frame = tokens::likely(frame) + WORDING_TOKENS;
    let calls = |count: u64, input: u64| (count, Usage { input, output: count * REPLY_TOKENS });
    let whole =
        |count: u64| Forecast { root: calls(count, count * (context + frame)), ..Forecast::default() };
    let votes = u64::from(job.options.votes);
    match job.effective_strategy() {
        Strategy::Plain => whole(1),
        Strategy::Vote => whole(votes),
        Strategy::Refine => {
            let each = if job.options.confidence_by == ConfidenceBasis::Voted { votes } else { 1 };
            whole(each * u64::from(job.options.rounds.min(2)))
        }
        Strategy::Branch => {
            whole(2 + (USUAL_SUBGOALS + 1) * votes + (branch::CANDIDATES * branch::CHECKS) as u64)
        }
        Strategy::Chunking => {
            let chunks = chunking::chunks(job, helper_window).map_or(0, |chunks| chunks.len() as u64);
            let root = calls(1, frame + chunks * REPLY_TOKENS);
            Forecast { root, helper: calls(chunks, context + chunks * frame), ..Forecast::default() }
        }
        Strategy::Rag => {
            let shown = context.min(u64::from(job.options.passages) * rag::PASSAGE_TOKENS);
            let requests =
                || 1 + rag::passages(job, u64::MAX).len().div_ceil(ranking::TEXTS_PER_REQUEST) as u64;
            let embedder =
                if embeds { (requests(), Usage { input: context, output: 0 }) } else { Default::default() };
            Forecast { root: calls(1, frame + shown), embedder, ..Forecast::default() }
        }
        Strategy::Rlm => {
            let opening =
                tokens::likely(rlm::system_prompt(job).len() + job.own_question().map_or(0, str::len));
            let first = job.fork.as_ref().map_or(0, |fork| fork.replayed.len() as u64);
            let input = |turn: u64| match job.compaction {
                Some(it) => {
                    (opening + turn.min(it.turns.into()) * TURN_TOKENS).min(tokens::likely(it.chars as usize))
                }
                None => opening + turn * TURN_TOKENS,
            };
            let turns = u64::from(turns);
            let root = calls(turns, (first..first + turns).map(input).sum());
            let asked = if job.has_no_helpers { 0 } else { context.div_ceil(tokens::room_in(helper_window)) };
            Forecast { root, helper: calls(asked, context), ..Forecast::default() }
        }
    }
}
