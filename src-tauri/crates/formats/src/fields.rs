//! The values of a record that have no role, which stay with its run as fields.

use std::sync::LazyLock;

use fathom_trace::Fields;
use fathom_trace::text::{clip, pattern};
use regex::Regex;

use crate::json::{Json, Object};
use crate::leaves::{self, ABOVE, Leaf, Lists, UNNAMED};
use crate::limits::MAX_FIELD_CHARS;
use crate::row::column_name;
use crate::table::columns::{self, is_among};

pub fn is_secret(name: &str) -> bool {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)(?:api|access|private)[_ -]?key|secret[_ -]?key|client[_ -]?secret|passw(?:or)?d|authorization|credential|(?:^|[._ -]|access|auth)token$",
        )
    });
    SECRET.is_match(name)
}

pub fn fields<'l, 'a: 'l>(leaves: impl Iterator<Item = &'l Leaf<'a>>) -> Fields {
    let is_numbered = |name: &str| name.split('.').skip(1).any(|part| part == "0" || part == "1");
    let kept = leaves.filter(|leaf| !leaf.is_object() && !is_numbered(&leaf.name) && !is_secret(&leaf.name));
    let named = kept.filter_map(|leaf| {
        let name = leaf.name.trim_start_matches(ABOVE);
        let text = leaf.text().filter(|text| text != "[]" && (!name.starts_with('(') || name == UNNAMED))?;
        Some((name.to_owned(), clip(&text, MAX_FIELD_CHARS)))
    });
    named.collect()
}

/// The plain values that a harness has put beside a log in a known format, under names that mean nothing to Fathom.
pub fn fields_beside(object: &Object) -> Fields {
    use columns::{ANSWER, CONTEXT, EITHER_ANSWER, EXPECTED, QUESTION, SAMPLE, TASK};
    let read = [
        SAMPLE,
        QUESTION,
        CONTEXT,
        TASK,
        ANSWER,
        EXPECTED,
        EITHER_ANSWER,
        "score metadata usage_summary task",
    ];
    let own = object.0.iter().filter(|(name, value)| {
        let name = column_name(name);
        !value.is_array() && !read.iter().any(|names| is_among(&name, names))
    });
    fields_of(own, "")
}

/// The plain values in `members`, with `prefix` before their names.
pub fn fields_of<'a: 'm, 'm>(
    members: impl IntoIterator<Item = &'m (String, Json<'a>)>,
    prefix: &str,
) -> Fields {
    let leaves = leaves::of_members(
        members.into_iter().filter(|(_, value)| !value.is_array()),
        prefix,
        Lists::Numbered,
    );
    fields(leaves.iter().filter(|leaf| !leaf.json().is_some_and(Json::is_array)))
}
