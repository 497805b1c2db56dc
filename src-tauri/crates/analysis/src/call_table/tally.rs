//! Replies, grouped by what they say.

use std::cmp::Reverse;

use fathom_trace::text::{counted, one_line};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::ReplyGroup;

const MOST_GROUPS: usize = 8;
/// A reply no longer than this names a group well, even a group of one.
const LABEL_CHARS: usize = 48;
const MOST_FIELDS_TRIED: usize = 12;
/// A way of grouping will do if its groups of two or more hold this share of the replies.
const LEAST_COVERAGE: f64 = 0.6;

/// Cuts out the part of a reply that may hold its verdict.
type Excerpt = fn(&str) -> Option<&str>;

const EXCERPTS: [(&str, Excerpt); 3] = [
    ("their first line", |reply| reply.lines().next()),
    ("their last line", |reply| reply.lines().next_back()),
    ("their opening words", |reply| {
        let stops = [". ", ", ", "; ", "! ", " - ", "—", " – ", " (", "\n"];
        Some(&reply[..stops.iter().filter_map(|stop| reply.find(stop)).min().unwrap_or(reply.len())])
    }),
];

pub(super) struct Tally {
    /// The commonest first. Rare replies are in none.
    pub groups: Vec<ReplyGroup>,
    pub group_of: Vec<Option<u32>>,
    /// None if whole replies were compared.
    pub basis: Option<String>,
    /// The share of the replies that are in a group of two or more.
    pub coverage: f64,
}

impl Tally {
    /// By whole replies if enough of them repeat, else by the JSON field or the excerpt that does so best.
    pub fn of(replies: &[Option<&str>]) -> Self {
        let total = replies.iter().flatten().count();
        let whole = Self::by(None, replies, total);
        let is_complete = whole.group_of.iter().flatten().count() == total;
        if is_complete || whole.coverage >= LEAST_COVERAGE {
            return whole;
        }
        let objects = Vec::from_iter(replies.iter().map(|reply| json((*reply)?)));
        let names = objects.iter().flatten().find_map(Value::as_object).into_iter().flat_map(|it| it.keys());
        let by_field = names.take(MOST_FIELDS_TRIED).map(|name| {
            let values = Vec::from_iter(objects.iter().map(|object| field_label(object.as_ref()?, name)));
            let labels = Vec::from_iter(values.iter().map(Option::as_deref));
            Self::by(Some(format!("the field “{}”", one_line(name, LABEL_CHARS))), &labels, total)
        });
        let by_excerpt = EXCERPTS.iter().map(|(basis, excerpt)| {
            let prose =
                replies.iter().zip(&objects).map(|(reply, object)| reply.filter(|_| object.is_none()));
            let labels = prose.map(|reply| excerpt(reply?).filter(|label| is_short(label)));
            Self::by(Some((*basis).into()), &Vec::from_iter(labels), total)
        });
        // One group of all the replies tells nothing apart.
        let useful =
            by_field.chain(by_excerpt).filter(|it| it.coverage >= LEAST_COVERAGE && it.groups.len() > 1);
        useful.reduce(|best, next| if next.coverage > best.coverage { next } else { best }).unwrap_or(whole)
    }

    fn by(basis: Option<String>, labels: &[Option<&str>], total: usize) -> Self {
        let mut by_text = FxHashMap::<String, Vec<usize>>::default();
        for (index, label) in labels.iter().enumerate() {
            if let Some(label) = label {
                by_text.entry(folded(label)).or_default().push(index);
            }
        }
        let mut same = Vec::from_iter(by_text.into_values());
        same.sort_by_key(|members| (Reverse(members.len()), members[0]));
        let label = |members: &[usize]| labels[members[0]].unwrap_or_default();
        let has_room = same.len() <= MOST_GROUPS;
        same.retain(|members| match is_short(label(members)) {
            true => members.len() > 1 || has_room,
            false => members.len() > 1 && members.len() * 10 >= total,
        });
        same.truncate(MOST_GROUPS);

        let (mut groups, mut group_of) = (Vec::new(), vec![None; labels.len()]);
        for members in &same {
            members.iter().for_each(|index| group_of[*index] = Some(groups.len() as u32));
            groups.push(ReplyGroup {
                text: one_line(label(members), LABEL_CHARS),
                calls: members.len() as u32,
            });
        }
        let repeated: usize = same.iter().map(Vec::len).filter(|count| *count > 1).sum();
        Self { groups, group_of, basis, coverage: repeated as f64 / total.max(1) as f64 }
    }
}

fn is_short(text: &str) -> bool {
    text.chars().nth(LABEL_CHARS).is_none()
}

/// Without the case, spacing, emphasis, quotes and full stop by which equal replies differ.
fn folded(text: &str) -> String {
    let plain = Vec::from_iter(unfenced(text).split_whitespace()).join(" ").replace("**", "").to_lowercase();
    plain
        .trim_end_matches(['.', '!'])
        .trim_matches(['"', '\'', '`', '“', '”'])
        .trim_end_matches('.')
        .to_owned()
}

fn unfenced(reply: &str) -> &str {
    let inner = reply.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inner.map_or(reply, |(_, inner)| inner.trim())
}

/// The list or object that the whole reply is.
pub(super) fn json(reply: &str) -> Option<Value> {
    serde_json::from_str(Some(unfenced(reply)).filter(|text| text.starts_with(['{', '[']))?).ok()
}

fn field_label(object: &Value, name: &str) -> Option<String> {
    match object.get(name)? {
        Value::String(text) => {
            Some(text.clone()).filter(|text| !text.trim().is_empty()).or(Some("\"\"".into()))
        }
        Value::Array(items) => Some(counted(items.len(), "item")),
        Value::Object(_) => None,
        scalar => Some(scalar.to_string()),
    }
}
