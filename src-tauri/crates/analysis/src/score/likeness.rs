//! How much an answer has in common with the expected one, whatever a scorer makes of it.

use std::collections::BTreeSet;

use fathom_trace::Expected;

use super::collection::{bracketed, expected_items, grids, grids_given, listed, only_pairs, pair_sets};
use super::text::plain;

/// Of `total` cells, pairs or items in either answer, `equal` are in both.
pub(crate) struct Overlap {
    pub equal: usize,
    pub total: usize,
    pub noun: &'static str,
}

/// An expected list may be megabytes long, and is not worth parsing for an answer that cannot hold half of it.
pub(crate) fn is_far_too_short(answer: &str, expected: &Expected) -> bool {
    expected.text.len() > 1000 && 4 * answer.len() < expected.text.len()
}

/// None unless the expected answer is a collection, and the answer is of about its size.
pub(crate) fn overlap(answer: &str, expected: &Expected) -> Option<Overlap> {
    if is_far_too_short(answer, expected) {
        return None;
    }
    if let Some(wanted) = grids(&expected.text) {
        let given = grids_given(answer)?;
        let [given, wanted] = [&given, &wanted].map(|all| Vec::from_iter(all.iter().flatten()));
        let has_the_shape = given.iter().map(|row| row.len()).eq(wanted.iter().map(|row| row.len()));
        let cells = given.into_iter().flatten().zip(wanted.into_iter().flatten());
        let equal = cells.clone().filter(|(given, wanted)| given == wanted).count();
        return has_the_shape.then(|| Overlap { equal, total: cells.count(), noun: "cell" });
    }
    if only_pairs(&expected.text).is_some() {
        return Some(of_sets(pair_sets(answer, expected), "pair"));
    }
    let is_list = bracketed(&expected.text).is_some() && !expected.is_any_of();
    is_list
        .then(|| of_sets([listed(answer).items, expected_items(expected)].map(BTreeSet::from_iter), "item"))
}

fn of_sets<T: Ord>([given, wanted]: [BTreeSet<T>; 2], noun: &'static str) -> Overlap {
    Overlap { equal: given.intersection(&wanted).count(), total: given.union(&wanted).count(), noun }
}

/// Whether a value, as Python or JSON writes it, is the expected answer and nothing else.
pub(crate) fn is_expected_value(value: &str, expected: &Expected) -> bool {
    let value = value.trim();
    if is_empty_collection(&expected.text) || is_empty_collection(value) {
        return is_empty_collection(&expected.text) && is_empty_collection(value);
    }
    let is_collection = value.starts_with(['[', '{']) && value.ends_with([']', '}']);
    let is_the_one_value = (expected.values.len() == 1 || expected.is_any_of())
        && !is_far_too_short(value, expected)
        && expected.is_exactly(value);
    is_the_one_value || (is_collection && overlap(value, expected).is_some_and(|it| it.equal == it.total))
}

pub(crate) fn is_empty_collection(text: &str) -> bool {
    matches!(text.trim(), "[]" | "{}" | "()" | "set()" | "[[]]")
}

/// The list that an answer ends on, or else its one value, in lower case.
pub(crate) fn items_given(answer: &str) -> Vec<String> {
    listed(answer).items
}

/// It is, or ends on, a collection with nothing in it.
pub(crate) fn gives_empty_collection(answer: &str) -> bool {
    let given = listed(answer);
    (given.is_bracketed && given.items.is_empty()) || is_empty_collection(&plain(answer))
}
