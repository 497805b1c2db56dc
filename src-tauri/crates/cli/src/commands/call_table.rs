//! Many sub-calls as one table.

use std::io;

use fathom_api::analysis::call_table::CallTable;
use fathom_api::trace::text::{counted, grouped};
use fathom_api::{CallInput, CallView};

use super::transcript::block;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Terminal, describe};

/// Up to this many calls are printed whole.
pub(super) const MOST_WHOLE: usize = 5;

pub(super) fn print(terminal: &Terminal, table: &CallTable, calls: &[CallView]) -> io::Result<()> {
    for (index, prompt) in table.prompts.iter().enumerate() {
        let texts = prompt.texts.iter().map(|text| match text.omitted {
            0 => text.start.clone(),
            omitted => {
                format!("{}[{} left out]{}", text.start, counted(omitted as usize, "character"), text.end)
            }
        });
        let name = prompt_name(table, index as u32).map(|name| format!(" prompt {name}")).unwrap_or_default();
        let heading = format!("{} were sent{name}", counted(prompt.calls as usize, "helper"));
        block(terminal, &heading, Tone::Plain, &Vec::from_iter(texts).join("[their part]"))?;
    }
    let count = |holds: fn(&CallView) -> bool| calls.iter().filter(|call| holds(call)).count();
    let groups = table.replies.iter().map(|group| (group.calls as usize, group.text.as_str()));
    let rest = [
        (
            count(|call| call.row.reply_group.is_none() && !call.row.reply.is_empty()),
            if table.replies.is_empty() { "(free text)" } else { "(other)" },
        ),
        (count(|call| call.error.is_none() && call.row.reply.is_empty()), "(empty)"),
        (count(|call| call.error.is_some()), "(failed)"),
    ];
    let lines = groups.chain(rest).filter(|(count, _)| *count > 0);
    let lines = Vec::from_iter(lines.map(|(count, text)| format!("{:>5}  {text}", grouped(count))));
    let basis = table.tallied_by.as_ref().map(|basis| format!(", by {basis}")).unwrap_or_default();
    block(terminal, &format!("They replied{basis}"), Tone::Plain, &lines.join("\n"))?;
    if calls.iter().any(|call| call.has_question.is_some()) {
        let shown = grouped(count(|call| call.has_question == Some(true)));
        let line = format!("  {shown} of {} got the question from the input", grouped(calls.len()));
        terminal.styled(&[(Tone::Faint, &line)])?;
    }
    let columns = [
        Name("Call"),
        Name("Prompt"),
        Name("Characters"),
        Text("Their part begins"),
        Text("Reply"),
        Name("Note"),
        Number("Time"),
    ];
    let rows = Vec::from_iter(calls.iter().map(|call| row(table, call)));
    table::list(terminal, columns, &["Time", "Characters"], &rows)
}

/// Its number, if there are several.
fn prompt_name(table: &CallTable, index: u32) -> Option<u32> {
    (table.prompts.len() > 1).then_some(index + 1)
}

fn row(table: &CallTable, call: &CallView) -> [Cell; 7] {
    let characters = |CallInput { start, end, other_stretches }: CallInput| {
        let more = if other_stretches > 0 { format!(" +{other_stretches}") } else { String::new() };
        format!("{}–{}{more}", grouped(start as usize), grouped(end as usize))
    };
    let notes = [
        call.error.as_ref().map(|_| "failed"),
        call.stop.map(|stop| stop.word()),
        call.starved.as_ref().map(|_| "no text sent"),
        call.row.odd.as_ref().map(|_| "odd"),
        (call.has_question == Some(true)).then_some("question"),
    ];
    [
        Cell::new(Tone::Faint, call.path.to_string()),
        call.row.prompt.and_then(|index| prompt_name(table, index)).into(),
        Cell::new(Tone::Faint, call.input.map(characters).unwrap_or_default()),
        call.row.own_words().into(),
        call.error
            .as_ref()
            .map_or_else(|| call.row.reply.clone().into(), |error| Cell::new(Tone::Bad, error)),
        Cell::new(Tone::Marked, Vec::from_iter(notes.into_iter().flatten()).join(", ")),
        call.seconds.filter(|_| call.batch_of.is_none()).map(describe::seconds).into(),
    ]
}
