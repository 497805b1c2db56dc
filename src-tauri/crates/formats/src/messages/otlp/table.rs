//! Data frames of spans or of traces that were saved as CSV, in which pandas writes lists as Python does.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::item::Item;
use crate::json::{Object, with_json};
use crate::row::Row;

pub fn is_table(row: &Row) -> bool {
    (row.has("context_trace_id") && row.has("start_time"))
        || (row.has("spans") && row.has("trace_id request_id") && row.has("request"))
}

/// What `read` makes of an item, a table's row being given as the object that it was written from.
pub fn with_object<T>(item: &Item, read: impl FnOnce(&Object) -> T) -> T {
    if let Some(object) = item.object() {
        return read(object);
    }
    let members = item.row().cells().filter_map(|(heading, cell)| {
        let text = cell.text.as_deref()?;
        let is_text = heading.ends_with(".value");
        let value = (text.starts_with(['[', '{']) && !is_text).then(|| as_json(text)).flatten();
        Some(format!("{}: {}", Value::from(heading), value.unwrap_or_else(|| Value::from(text).to_string())))
    });
    with_json(&format!("{{{}}}", Vec::from_iter(members).join(", ")), |row| read(&row.object()))
}

/// None if it is neither JSON nor a Python literal.
fn as_json(literal: &str) -> Option<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?s)'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|\b(?:None|nan|True|False)\b|\}\n \{"#)
    });
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?s)\\x([0-9a-f]{2})|\\U([0-9a-f]{8})|\\.|""#));
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    if is_json(literal) {
        return Some(literal.into());
    }
    let escape = |found: &Captures| match (found.get(1).or(found.get(2)), &found[0]) {
        (Some(digits), _) => {
            let letter = u32::from_str_radix(digits.as_str(), 16).ok().and_then(char::from_u32);
            let units = letter.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf16(&mut [0; 2]).to_vec();
            Vec::from_iter(units.iter().map(|unit| format!("\\u{unit:04x}"))).concat()
        }
        (None, "\\'") => "'".into(),
        (None, "\"") => "\\\"".into(),
        (None, same) => same.into(),
    };
    let token = |found: &Captures| match (found.get(1).or(found.get(2)), &found[0]) {
        (Some(text), _) => format!("\"{}\"", ESCAPE.replace_all(text.as_str(), escape)),
        (None, "None" | "nan") => "null".into(),
        // NumPy puts no commas between the items of an array.
        (None, "}\n {") => "}, {".into(),
        (None, truth) => truth.to_lowercase(),
    };
    Some(TOKEN.replace_all(literal, token).into_owned()).filter(|text| is_json(text))
}
