//! DSPy's RLM returns its turns, so a trace of it holds the code and output that have no spans.

use super::parents::Parents;
use super::span::{Kind, Span, Tool};
use super::tree::sort;
use crate::json::{Json, with_json};
use crate::messages::{ToolCall, ToolResult};

/// Adds a span for each block of code, after the model call that wrote it and around those that it made.
pub fn add_code_spans(spans: &mut Vec<Span>) {
    if spans.iter().any(|span| matches!(span.kind, Kind::Tool(_))) {
        return;
    }
    let Some(turns) = spans.iter().find_map(turns_of) else { return };
    let parents = Parents::of(spans);
    let all = Vec::from_iter((0..spans.len()).filter(|at| spans[*at].call().is_some()));
    let mut is_wrapper = vec![false; spans.len()];
    all.iter().flat_map(|call| parents.above(*call)).for_each(|outer| is_wrapper[outer] = true);
    let calls = Vec::from_iter(all.into_iter().filter(|at| !is_wrapper[*at]));
    // Each turn's call, by its place in `calls`.
    let (mut writers, mut from) = (Vec::new(), 0);
    for (code, _) in &turns {
        let wrote = |at: &usize| spans[*at].call().is_some_and(|call| call.output.text.contains(code.trim()));
        let Some(found) = calls[from..].iter().position(wrote) else { return };
        writers.push(from + found);
        from += found + 1;
    }
    for (number, (code, output)) in turns.into_iter().enumerate() {
        let until = writers.get(number + 1).copied().unwrap_or(calls.len());
        let made = if code.contains("llm_query") { &calls[writers[number] + 1..until] } else { &[] };
        let writer = &spans[calls[writers[number]]];
        let (id, start) = (format!("{} code", writer.id), writer.end.max(writer.start.next_up()));
        let (parent, end) =
            (writer.parent.clone(), made.iter().fold(start, |end, at| spans[*at].end.max(end)));
        made.iter().for_each(|at| spans[*at].parent = Some(id.clone()));
        let has_failed = output.starts_with("[Error]");
        let (text, error) = if has_failed { (String::new(), Some(output)) } else { (output, None) };
        let result = ToolResult { text, error, ..ToolResult::default() };
        let tool = Tool { call: ToolCall { code, ..ToolCall::default() }, result, is_check: false };
        spans.push(Span::new(id, parent, start..end, Kind::Tool(Box::new(tool))));
    }
    sort(spans);
}

fn turns_of(span: &Span) -> Option<Vec<(String, String)>> {
    let output = span.frame()?.output.as_ref().filter(|output| output.contains("\"trajectory\""))?;
    let turn = |turn: Json| turn.object().string(&["code"]).zip(turn.object().text("output"));
    with_json(output, |it| it.object().items("trajectory").map(turn).collect::<Option<Vec<_>>>())
        .filter(|turns| !turns.is_empty())
}
