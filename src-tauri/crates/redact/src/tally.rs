//! What is blanked and in how many places, for the user to check.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use specta::Type;

use crate::redactor::{Entry, Place};
use crate::texts::joined;
use crate::{MOST_HIDDEN_CHARS, Redactor, Secret, SecretKind, Secrets, Texts};

/// One text that is blanked, or would be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Blank {
    pub id: String,
    pub kind: SecretKind,
    /// Such as `DB_PASSWORD=`; empty if it has no name.
    pub lead: String,
    /// Of a credential only its two ends.
    pub text: String,
    pub places: u32,
    pub is_restored: bool,
}

/// Counts what a redactor blanks.
pub struct Tally<'a> {
    redactor: &'a Redactor,
    places: Vec<u32>,
    pieces: Secrets,
}

impl<'a> Tally<'a> {
    pub fn new(redactor: &'a Redactor) -> Self {
        Self { redactor, places: vec![0; redactor.entries.len()], pieces: Secrets::default() }
    }

    /// Of a text that is whole, of which only the first `shown` bytes will be seen.
    pub fn count_whole(&mut self, text: &str, shown: usize) {
        let places =
            self.redactor.places(&text[..text.floor_char_boundary(shown + MOST_HIDDEN_CHARS)], false);
        places.iter().filter(|it| it.bytes.start < shown).for_each(|it| self.places[it.entry] += 1);
    }

    pub fn count_quotes(&mut self, value: &mut impl Texts) {
        value.visit_texts(&mut |parts| {
            let text = joined(parts);
            for Place { bytes, entry } in self.redactor.places(&text, true) {
                self.places[entry] += 1;
                let secret = self.redactor.entries[entry].secret.clone();
                self.pieces.extend([Secret { text: text[bytes].into(), ..secret }]);
            }
        });
    }

    /// As much of each secret as the quotes hold, so that they can be blanked when their runs are gone.
    pub fn pieces(&self) -> Vec<Secret> {
        self.pieces.iter().filter(|it| it.kind < SecretKind::Hidden).cloned().collect()
    }

    /// The user's own first, then credentials, addresses and paths. A hidden text is listed even if it occurs nowhere.
    pub fn blanks(&self) -> Vec<Blank> {
        let mut by_id: BTreeMap<&str, (&Entry, u32)> = BTreeMap::new();
        for (entry, places) in self.redactor.entries.iter().zip(&self.places) {
            let (fullest, sum) = by_id.entry(&entry.secret.id).or_insert((entry, 0));
            let fullness = |it: &Entry| (it.secret.kind, it.secret.text.len(), !it.secret.lead.is_empty());
            (*fullest, *sum) = (std::cmp::max_by_key(*fullest, entry, |it| fullness(it)), *sum + places);
        }
        let listed = by_id.into_values().filter(|(it, places)| match it.secret.kind {
            SecretKind::ExpectedAnswer => false,
            kind => *places > 0 || kind == SecretKind::Hidden,
        });
        let mut blanks = Vec::from_iter(listed.map(|(it, places)| Blank {
            id: it.secret.id.clone(),
            kind: it.secret.kind,
            lead: it.secret.lead.replace(char::is_whitespace, " "),
            text: if it.is_credential() { ends_of(&it.secret.text) } else { self.shortened(&it.secret) },
            places,
            is_restored: it.is_shown,
        }));
        blanks.sort_by(|a, b| (Reverse(a.kind), &a.lead, &a.text).cmp(&(Reverse(b.kind), &b.lead, &b.text)));
        blanks
    }

    /// An address may hold a password.
    fn shortened(&self, secret: &Secret) -> String {
        let entries = if secret.kind == SecretKind::Address { &self.redactor.entries[..] } else { &[] };
        let credentials = entries.iter().filter(|it| it.is_credential());
        credentials
            .fold(secret.text.clone(), |text, it| text.replace(&it.secret.text, &ends_of(&it.secret.text)))
    }
}

/// Enough to know it by. The list may be shown on a shared screen, or kept in a script's output.
fn ends_of(credential: &str) -> String {
    let characters = Vec::from_iter(credential.chars());
    let shown = (characters.len() / 4).clamp(1, 4);
    let end = |part: &[char]| String::from_iter(part);
    format!("{}…{}", end(&characters[..shown]), end(&characters[characters.len() - shown.min(3)..]))
}
