//! Which codes a review looked for. Each review records the codebook of its moment, so no clock decides.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use fathom_store::{CodeLists, StoredCode};
use fathom_trace::short_id;

use super::Codes;

/// Gives its id.
pub(super) fn add_list(lists: &mut CodeLists, names: BTreeSet<String>) -> String {
    let id = short_id(&Vec::from_iter(names.iter().map(String::as_str)));
    lists.insert(id.clone(), names);
    id
}

impl Codes {
    /// Adds to `lists` the names of the wanted codes, with their former names. Gives the id of that list.
    pub(super) fn record(&self, lists: &mut CodeLists, is_wanted: impl Fn(&StoredCode) -> bool) -> String {
        let wanted =
            HashSet::<_>::from_iter(self.standing().filter(|it| is_wanted(it)).map(|it| &it.current));
        let rows = self.0.iter().filter(|it| wanted.contains(&it.current));
        add_list(lists, rows.map(|it| it.code.name.clone()).collect())
    }

    /// The codes that a reviewer is offered now.
    pub(super) fn record_in_use(&self, lists: &mut CodeLists) -> String {
        self.record(lists, |it| !it.code.retired)
    }
}

/// What a label or a mark says of the codebook that it was made with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Seen<'a> {
    /// The id of a list.
    List(&'a str),
    /// The one code that a "no" with no list names.
    Only(&'a str),
    /// It is from before format 8. This is when the latest code that is no newer than it was made.
    Until(&'a str),
}

/// Reads reviews' lists of names as today's codes.
pub(crate) struct LookedFor<'a> {
    lists: &'a CodeLists,
    codes: &'a Codes,
    /// Each standing code, and the codes that were merged into it with labels. A review must have had them all.
    parts: HashMap<&'a str, Vec<&'a StoredCode>>,
    known: HashMap<Vec<Seen<'a>>, Arc<BTreeSet<String>>>,
}

/// Times are compared to the second, however finely each was written.
fn second(time: &str) -> &str {
    time.get(..19).unwrap_or_default()
}

impl<'a> LookedFor<'a> {
    /// `labelled` has the former names under which labels were given.
    pub fn new(codes: &'a Codes, lists: &'a CodeLists, labelled: &[String]) -> Self {
        let mut parts = HashMap::<_, Vec<_>>::new();
        for it in codes.0.iter().filter(|it| it.stands() || labelled.contains(&it.code.name)) {
            parts.entry(it.current.as_str()).or_default().push(it);
        }
        Self { lists, codes, parts, known: HashMap::new() }
    }

    pub fn seen(&self, codebook: &'a Option<String>, time: &str) -> Seen<'a> {
        let created = self.codes.0.iter().map(|it| second(&it.created));
        let until = || Seen::Until(created.filter(|it| *it <= second(time)).max().unwrap_or_default());
        codebook.as_deref().map_or_else(until, Seen::List)
    }

    /// The codes that these reviews looked for between them, by their current names.
    pub fn codes(&mut self, mut seen: Vec<Seen<'a>>) -> Arc<BTreeSet<String>> {
        seen.sort();
        seen.dedup();
        if let Some(known) = self.known.get(&seen) {
            return known.clone();
        }
        let is_whole =
            |parts: &[&StoredCode]| parts.iter().all(|part| seen.iter().any(|it| self.had(*it, part)));
        let whole = self.parts.iter().filter(|(_, parts)| is_whole(parts));
        let codes = Arc::new(BTreeSet::from_iter(whole.map(|(code, _)| (*code).to_owned())));
        self.known.insert(seen, Arc::clone(&codes));
        codes
    }

    /// Whether a label that was `given` under some name speaks of all that its code stands for today.
    pub fn is_whole(&self, seen: Seen, given: &str) -> bool {
        let mut parts = self.parts.get(self.codes.current(given)).into_iter().flatten();
        parts.all(|part| lineage(part).any(|name| name == given) || self.had(seen, part))
    }

    fn had(&self, seen: Seen, code: &StoredCode) -> bool {
        match seen {
            Seen::List(id) => {
                self.lists.get(id).is_some_and(|names| lineage(code).any(|it| names.contains(it)))
            }
            Seen::Only(name) => lineage(code).any(|it| it == name),
            Seen::Until(time) => second(&code.created) <= time,
        }
    }
}

fn lineage(code: &StoredCode) -> impl Iterator<Item = &String> {
    std::iter::once(&code.code.name).chain(&code.ancestors)
}
