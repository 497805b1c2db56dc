//! Which records are one run, and which runs are one sample.
//!
//! First, whole files are compared and give [`Claim`]s. Then [`resolve`] takes entries that are connected by
//! claims or [`link_keys`], and makes runs of them. Both steps depend on content and paths alone, so the order
//! of import changes nothing, and neither needs the whole study in memory.

mod batch;
mod condition;
mod copies;
mod corrections;
mod datasets;
mod join;
mod nearness;
mod order;
mod pairing;
mod partners;
mod scores;
mod twins;
mod versions;

use fathom_trace::{Claim, Entry, EntryKind, JoinedRun, Key, Override};

pub use batch::Batch;
pub(crate) use condition::{ModelFit, model_fit};
pub use copies::{Grading, Outline, are_neighbours, copy_claims};
pub use datasets::Dataset;
pub use scores::ResultsTable;
pub use versions::{Versions, resolve_versions};

/// Entries that could be one run or one sample share at least one of these.
pub fn link_keys(entry: &Entry) -> Vec<Key> {
    let facts = &entry.facts;
    let own = match (entry.kind, &facts.sample) {
        (EntryKind::Sample, _) => return Vec::new(),
        // Such a row's twins, and rows with its id, all state the same sample.
        (EntryKind::Row, Some(_)) => Vec::new(),
        (EntryKind::Row, None) => {
            let signatures = twins::row_signatures(entry).into_iter().map(|(_, key)| key);
            signatures.chain([Key::of(&[&entry.id])]).chain(pairing::question_key(facts)).collect()
        }
        (EntryKind::Log, None) if facts.shape.is_some() => {
            let signatures = twins::log_signatures(entry).into_iter().map(|(_, key)| key);
            signatures.chain(pairing::question_key(facts)).collect()
        }
        (EntryKind::Log, _) => vec![Key::of(&[&entry.id])],
    };
    let stated = facts.sample.as_deref().map(|sample| Key::of(&["sample", sample]));
    let shared = stated.into_iter().chain(pairing::text_key(facts)).filter(|_| !facts.stands_apart());
    own.into_iter().chain(shared).collect()
}

/// Makes runs of `entries`, which must hold everything that they are connected to. Later overrides win.
pub fn resolve(entries: &[Entry], claims: &[Claim], overrides: &[Override]) -> Vec<JoinedRun> {
    // The demo's records are never one run or one sample with the user's own.
    if entries.windows(2).any(|two| two[0].facts.is_demo != two[1].facts.is_demo) {
        let (demo, own): (Vec<_>, Vec<_>) = entries.iter().cloned().partition(|entry| entry.facts.is_demo);
        return [own, demo].iter().flat_map(|part| resolve(part, claims, overrides)).collect();
    }
    let parts = join::join(entries, claims, overrides);
    let mut runs: Vec<_> = parts.iter().map(join::Parts::merged).collect();
    join::name(&mut runs, entries);
    let moves = corrections::apply(&mut runs, overrides);
    pairing::pair(&parts, &mut runs, &moves);
    partners::choose(&mut runs);
    runs
}

/// A hash of a kind of evidence and its parts.
fn key(parts: impl std::fmt::Debug) -> Key {
    Key::of(&[&format!("{parts:?}")])
}
