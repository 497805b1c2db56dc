//! One entry of a trajectory.

use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Cell, Run, Step};
use regex::{Captures, Regex};

use crate::agents::{hand_in, split_error};
use crate::json::{Json, Object};

const NO_OUTPUT: &str = "(no output - did you forget to print?)";
const ERROR_MARKS: [&str; 2] = ["[Error] ", "[Type Error] "];

/// DSPy runs one block in a turn, and writes its errors into the output.
pub fn is_turn(object: &Object) -> bool {
    is_like_a_turn(object) && !object.get("code").is_some_and(Json::is_array) && !object.has("error")
}

pub fn is_like_a_turn(object: &Object) -> bool {
    ["reasoning", "code", "output"].iter().all(|name| object.has(name))
}

pub fn add(run: &mut Run, turn: &Object, at: Range<u64>) {
    let logged = turn.text("output");
    let output = logged.as_deref().filter(|output| *output != NO_OUTPUT).unwrap_or_default();
    let is_marked =
        ERROR_MARKS.iter().any(|mark| output.starts_with(mark) || output.contains(&format!("\n{mark}")));
    let (stdout, stderr) =
        if is_marked { split_error(output, &ERROR_MARKS) } else { (output.into(), String::new()) };
    let cell = |code: String| Cell {
        code: unfenced(&code).into(),
        stdout,
        // The exception's name then begins its line, as in a traceback.
        stderr: stderr.strip_prefix(ERROR_MARKS[0]).unwrap_or(&stderr).into(),
        output_is_missing: logged.is_none(),
        ..Cell::default()
    };
    let cells = Vec::from_iter(turn.string(&["code"]).map(cell));
    run.steps.push(Step {
        message: turn.text("reasoning").unwrap_or_default(),
        feedback: Some(output.to_owned()).filter(|output| cells.is_empty() && !output.is_empty()),
        cells,
        record: Some(at),
        ..Step::default()
    });
    if let Some(fields) = output.strip_prefix("FINAL: ") {
        hand_in(run, only_field(fields).unwrap_or_else(|| fields.into()));
    }
}

/// What is fixed once the first step is written.
pub fn identity(about: &str, run: &Run) -> String {
    let first = run.steps.first();
    let code = first.and_then(|step| step.cells.first()).map_or("", |cell| &cell.code);
    format!("dspy\0{about}\0{}\0{code}", first.map_or("", |step| &step.message))
}

fn unfenced(code: &str) -> &str {
    let Some((_, body)) = code.trim().strip_prefix("```").and_then(|rest| rest.split_once('\n')) else {
        return code;
    };
    body.strip_suffix("```").unwrap_or(body).trim_end()
}

/// The value in `{'answer': 'Wren'}`, as Python prints a result with one string or number in it.
fn only_field(fields: &str) -> Option<String> {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?s)\A\{'\w+': (?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([\w.+-]+))\}\s*\z"#)
    });
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8}|[nrt'\x22\\])"));
    let value = FIELD.captures(fields)?.iter().skip(1).flatten().next()?.as_str();
    let unescaped = ESCAPE.replace_all(value, |found: &Captures| match &found[1] {
        "n" => "\n".to_owned(),
        "r" => "\r".to_owned(),
        "t" => "\t".to_owned(),
        mark if mark.len() == 1 => mark.to_owned(),
        code => {
            let character = u32::from_str_radix(&code[1..], 16).ok().and_then(char::from_u32);
            character.unwrap_or(char::REPLACEMENT_CHARACTER).into()
        }
    });
    Some(unescaped.into_owned())
}

#[cfg(test)]
mod tests {
    use super::only_field;

    #[test]
    fn a_lone_field_is_the_answer_and_several_stay_as_printed() {
        assert_eq!(only_field(r"{'answer': 'It\'s\n\xe9 \\n'}").as_deref(), Some("It's\né \\n"));
        assert_eq!(only_field("{'count': 12}").as_deref(), Some("12"));
        assert_eq!(only_field("{'answer': 'a', 'source': 'b'}"), None);
    }
}
