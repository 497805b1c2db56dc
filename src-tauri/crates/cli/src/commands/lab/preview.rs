//! What is about to be sent where, in words.

use fathom_api::trace::text::{counted, dollars};
use fathom_api::{Error, ErrorCode, ModelRole, Preview, Sending};

use crate::Result;
use crate::commands::Shell;

/// The result of `--dry-run`.
pub fn print(shell: &Shell, preview: &Preview) -> Result {
    if shell.json {
        return Ok(shell.terminal.json(preview)?);
    }
    let lines =
        sentences(preview).into_iter().chain(warnings(preview)).chain(["Nothing was sent.".to_owned()]);
    Ok(lines.into_iter().try_for_each(|line| shell.terminal.line(&line))?)
}

pub fn sentences(preview: &Preview) -> Vec<String> {
    let (runs, budget) = (counted(preview.runs as usize, "run"), preview.budget);
    let cost = preview
        .dollars
        .map_or("unknown, for want of a price".to_owned(), |it| format!("about {}", dollars(it)));
    let (money, tokens) = (dollars(budget.dollars), counted(budget.tokens as usize, "token"));
    let limits = match preview.dollars {
        Some(_) => format!("{money}, {tokens} or {} s", budget.seconds),
        None => format!("{tokens} or {} s, or at {money} if its provider reports costs", budget.seconds),
    };
    let total = format!("The likely cost of {runs} is {cost}. A run stops at {limits}.");
    preview.sendings.iter().map(sending).chain([total]).collect()
}

pub fn warnings(preview: &Preview) -> Vec<String> {
    let skipped = preview
        .skipped
        .iter()
        .map(|it| format!("{} cannot start. {}", counted(it.runs as usize, "run"), it.reason));
    preview.warnings.iter().cloned().chain(skipped).map(|text| format!("warning: {text}")).collect()
}

pub fn advised(error: Error) -> String {
    let advice = if error.code == ErrorCode::ContextUnknown { " Use --context FILE." } else { "" };
    format!("{}{advice}", error.message)
}

fn sending(sending: &Sending) -> String {
    let role = match sending.role {
        ModelRole::Root => "Root",
        ModelRole::Helper => "Helper",
        ModelRole::Embedder => "Embedder",
    };
    let place = match &sending.host {
        None => "built in".to_owned(),
        Some(host) if sending.local => format!("at {host}, on this machine"),
        Some(host) => format!("at {host}"),
    };
    format!(
        "{role}: {}, {place}, gets {}. Roughly {} and {}.",
        sending.model,
        sending.what.join("; "),
        counted(sending.calls as usize, "call"),
        counted(sending.usage.total() as usize, "token")
    )
}
