//! Answers that are sets of items, lists of pairs, or grids.

use std::collections::BTreeSet;

use fathom_trace::Expected;
use serde_json::Value;

use super::Grade;
use super::text::{boxed, plain, without_text_commands};
use crate::text::pattern;

pub(super) type Pair = (String, String);

/// The items of an answer, in its order.
pub(super) struct Listed {
    pub items: Vec<String>,
    /// They stand in brackets, so they were meant as a list.
    pub is_bracketed: bool,
}

/// None unless all of `text` is one flat list in brackets or braces.
pub(super) fn bracketed(text: &str) -> Option<Vec<String>> {
    let text = text.trim();
    let inside = [('[', ']'), ('{', '}')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))?;
    let quoted = Expected::new(format!("[{inside}]"));
    if quoted.values != [quoted.text.as_str()] {
        return Some(quoted.values.iter().map(|value| plain(value)).collect());
    }
    (!inside.contains(['[', ']', '{', '}', '(', ')', ':'])).then(|| split(inside))
}

fn split(list: &str) -> Vec<String> {
    let items = pattern!(r",\s*and\s|[,;\n]").split(list);
    let items = items.map(|item| plain(&pattern!(r"^\s*(?:[-*•]|[0-9]+[.)])\s+").replace(item, "")));
    items.filter(|item| !item.is_empty()).collect()
}

pub(super) fn expected_items(expected: &Expected) -> Vec<String> {
    bracketed(&expected.text)
        .unwrap_or_else(|| expected.values.iter().flat_map(|value| split(value)).collect())
}

/// The list that the answer ends on; else what follows its last colon.
pub(super) fn listed(answer: &str) -> Listed {
    let answer = boxed(answer).map_or_else(|| answer.to_owned(), without_text_commands);
    let answer = answer.replace(r"\{", "{").replace(r"\}", "}");
    let last = pattern!(r#"(\[[^\[\]]*\]|\{[^{}]*\})[\s.*`"')]*$"#).captures(&answer);
    if let Some(items) = bracketed(&answer).or_else(|| bracketed(&last?[1])) {
        return Listed { items, is_bracketed: true };
    }
    let rest = answer.rsplit(':').next().unwrap_or_default();
    Listed { items: if says_none(rest) { Vec::new() } else { split(rest) }, is_bracketed: false }
}

fn says_none(text: &str) -> bool {
    pattern!(
        r"^(?:none|empty(?: list| set)?|set\(\)|\(\)|∅|(?:there are )?no (?:valid |such )?\w+s(?: found)?)$"
    )
    .is_match(&plain(text))
}

pub(super) fn grade_set(answer: &str, expected: &Expected) -> Grade {
    let (given, wanted) = (listed(answer).items, expected_items(expected));
    let is_right = BTreeSet::from_iter(&given) == BTreeSet::from_iter(&wanted);
    Grade::right_if(is_right || plain(answer) == plain(&expected.text), Some(given.join(", ")))
}

pub(super) fn set_said(answer: &str) -> String {
    Vec::from_iter(BTreeSet::from_iter(listed(answer).items)).join("\n")
}

/// Each `(a, b)` or `[a, b]`; failing those, each line of two items.
fn pairs_in(text: &str) -> Vec<Pair> {
    let enclosed = pattern!(r"[(\[]([^()\[\],\n]{1,60}),([^()\[\],]{1,60})[)\]]");
    let bare = pattern!(r"(?m)^[ \t]*([0-9]+)[ \t]*[-,&][ \t]*([0-9]+)[ \t\r]*$");
    let form = if enclosed.is_match(text) { enclosed } else { bare };
    form.captures_iter(text).map(|found| (plain(&found[1]), plain(&found[2]))).collect()
}

/// None unless `text` holds pairs and nothing else.
pub(super) fn only_pairs(text: &str) -> Option<Vec<Pair>> {
    let whole = pattern!(r"^\s*[\[{]?(?:[\s,;]*[(\[][^()\[\],\n]+,[^()\[\],]+[)\]])+[\s,;]*[\]}]?\s*$");
    let list = Expected::new(text).values.join("\n");
    whole.is_match(&list).then(|| pairs_in(&list)).filter(|pairs| !pairs.is_empty())
}

fn is_whole_number(item: &str) -> bool {
    item.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_ascending((a, b): &Pair) -> bool {
    if is_whole_number(a) && is_whole_number(b) { (a.len(), a) <= (b.len(), b) } else { a <= b }
}

/// The answer's pairs and the expected ones. If each expected pair has its lower item first, order within a pair is free.
pub(super) fn pair_sets(answer: &str, expected: &Expected) -> [BTreeSet<Pair>; 2] {
    let wanted = pairs_in(&expected.text);
    let is_numeric = |(a, b): &Pair| is_whole_number(a) && is_whole_number(b);
    let (is_free, are_numbers) = (wanted.iter().all(is_ascending), wanted.iter().all(is_numeric));
    // Among numbers, "(first, second)" is a remark.
    let given =
        pairs_in(answer).into_iter().filter(|pair| wanted.is_empty() || !are_numbers || is_numeric(pair));
    let given = given.map(|pair| if is_free && !is_ascending(&pair) { (pair.1, pair.0) } else { pair });
    [given.collect(), wanted.into_iter().collect()]
}

pub(super) fn grade_pairs(answer: &str, expected: &Expected) -> Grade {
    let [given, wanted] = pair_sets(answer, expected);
    if wanted.is_empty() {
        return Grade::right_if(expected_items(expected).is_empty() && listed(answer).items.is_empty(), None);
    }
    let shared = given.intersection(&wanted).count();
    Grade {
        score: 2.0 * shared as f64 / (given.len() + wanted.len()) as f64,
        extracted: Some(format!("{shared} of {} pairs, and {} others", wanted.len(), given.len() - shared)),
    }
}

pub(super) fn pairs_said(answer: &str, expected: Option<&Expected>) -> Option<String> {
    let [given, _] = pair_sets(answer, expected.unwrap_or(&Expected::new("")));
    (!given.is_empty()).then(|| format!("{given:?}"))
}

/// The rows of one grid, or of each of several.
pub(super) type Grids = Vec<Vec<Vec<String>>>;

/// None unless all of `text` is a grid or a list of grids: as nested lists, or as lines of digits.
pub(super) fn grids(text: &str) -> Option<Grids> {
    let text = text.trim();
    if !text.starts_with('[') {
        let row = |line: &str| -> Option<Vec<String>> {
            let line = Some(line.trim()).filter(|it| pattern!(r"^[0-9](?:[ ,]*[0-9])+$").is_match(it))?;
            Some(match line.contains([' ', ',']) {
                true => line.split([' ', ',']).filter(|it| !it.is_empty()).map(Into::into).collect(),
                false => line.chars().map(Into::into).collect(),
            })
        };
        let rows: Vec<_> = text.lines().map(row).collect::<Option<_>>()?;
        return (rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len())).then(|| vec![rows]);
    }
    let cell = |value: &Value| match value {
        Value::Number(number) => Some(number.as_f64()?.to_string()),
        Value::String(text) => Some(text.clone()),
        _ => None,
    };
    let row = |value: &Value| value.as_array()?.iter().map(cell).collect::<Option<Vec<_>>>();
    let grid = |value: &Value| value.as_array()?.iter().map(row).collect::<Option<Vec<_>>>();
    let value: Value = serde_json::from_str(&text.replace('\'', "\"")).ok()?;
    let all = grid(&value).map(|one| vec![one]).or_else(|| value.as_array()?.iter().map(grid).collect())?;
    Some(all).filter(|all: &Grids| all.iter().all(|rows| !rows.is_empty()))
}

/// The last that it gives.
pub(super) fn grids_given(answer: &str) -> Option<Grids> {
    let nested = pattern!(r#"\[\s*\[[-\w\s,.'"\[\]]*\]\s*,?\s*\]"#);
    let lines = pattern!(r"(?m)(?:^[ \t]*[0-9][0-9 ,]*\r?(?:\n|\z)){2,}");
    grids(answer)
        .or_else(|| [nested, lines].iter().find_map(|it| grids(it.find_iter(answer).last()?.as_str())))
}

pub(super) fn grade_grid(answer: &str, expected: &Expected) -> Grade {
    let given = grids_given(answer);
    let size = |rows: &Vec<Vec<String>>| format!("{} by {}", rows.len(), rows[0].len());
    let sizes = given.as_ref().map(|all| Vec::from_iter(all.iter().map(size)).join(", "));
    Grade::right_if(given.is_some() && given == grids(&expected.text), sizes)
}
