//! Values as Python prints them.

use std::fmt::Display;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use serde_json::Value;

const STRING: &str = r#"'(?s:[^'\\]|\\.)*'|"(?s:[^"\\]|\\.)*""#;

/// None if it holds more than strings, numbers, truth values, lists, tuples and dicts.
pub fn as_json(printed: &str) -> Option<String> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"{STRING}|\b(?:True|False|None|nan|inf)\b|\(|,?\)")));
    let json = TOKEN.replace_all(printed, |found: &Captures| match &found[0] {
        "True" => "true".to_owned(),
        "False" => "false".to_owned(),
        "None" | "nan" | "inf" => "null".to_owned(),
        "(" => "[".to_owned(),
        ")" | ",)" => "]".to_owned(),
        string => Value::String(unescaped(&string[1..string.len() - 1])).to_string(),
    });
    serde_json::from_str::<IgnoredAny>(&json).is_ok().then(|| json.into_owned())
}

/// The members of a dict. A string is given as its content, and any other value as JSON or else as printed.
pub fn members(printed: &str) -> Option<Vec<(String, String)>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{STRING}|[\[\](){{}},]")));
    static MEMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\A\s*'(\w+)': (.*)"));
    let inside = printed.trim().strip_prefix('{')?.strip_suffix('}')?;
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0i64);
    for token in TOKEN.find_iter(inside) {
        match token.as_str() {
            "[" | "(" | "{" => depth += 1,
            "]" | ")" | "}" => depth -= 1,
            "," if depth == 0 => {
                parts.push(&inside[std::mem::replace(&mut start, token.end())..token.start()])
            }
            _ => {}
        }
    }
    let member = |part: &str| {
        let (_, [name, value]) = MEMBER.captures(part)?.extract();
        // A lone word such as `True` stays in the model's spelling.
        let json = as_json(value).filter(|_| !value.starts_with(char::is_alphabetic));
        let text = json.map(|json| serde_json::from_str(&json).unwrap_or(json));
        Some((name.to_owned(), text.unwrap_or_else(|| value.to_owned())))
    };
    parts.into_iter().chain([&inside[start..]]).map(member).collect()
}

/// A JSON object, from names and values that are JSON already.
pub fn written<'n>(members: impl Iterator<Item = (&'n str, impl Display)>) -> String {
    let members = Vec::from_iter(members.map(|(name, json)| format!("{}: {json}", Value::from(name))));
    format!("{{{}}}", members.join(", "))
}

fn unescaped(string: &str) -> String {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8}|[nrt'\x22\\])"));
    let unescaped = ESCAPE.replace_all(string, |found: &Captures| match &found[1] {
        "n" => "\n".to_owned(),
        "r" => "\r".to_owned(),
        "t" => "\t".to_owned(),
        mark if mark.len() == 1 => mark.to_owned(),
        code => {
            let character = u32::from_str_radix(&code[1..], 16).ok().and_then(char::from_u32);
            character.unwrap_or(char::REPLACEMENT_CHARACTER).into()
        }
    });
    unescaped.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_member_reads_as_text_whatever_the_others_hold() {
        let read =
            members(r"{'a': 'It\'s, \n\xe9 \\n}', 'b': [1, ('x',), None], 'c': Row(n=1, m=2), 'd': True}");
        let values = Vec::from_iter(read.unwrap().into_iter().map(|(_, value)| value));
        assert_eq!(values, ["It's, \né \\n}", r#"[1, ["x"], null]"#, "Row(n=1, m=2)", "True"]);
        assert_eq!(members("{'answer': 'cut o"), None);
    }
}
