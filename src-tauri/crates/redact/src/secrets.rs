//! What was found to be private.

use std::collections::btree_map::{BTreeMap, IntoValues};
use std::fmt::Display;

use fathom_trace::{Expected, Key, Run, RunSummary, short_id};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Texts, rules};

/// Stories store it. Of two kinds for one text, the later counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum SecretKind {
    Path,
    Address,
    /// A key, a token or a password.
    Credential,
    /// It looks like one of those, but it is what the task asks for, and so it is shown.
    ExpectedAnswer,
    /// The user hid it.
    Hidden,
    /// One of the user's keys to a provider. It cannot be restored.
    OwnKey,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Secret {
    /// A piece of a secret has the id of the whole.
    pub id: String,
    pub kind: SecretKind,
    /// What stood before it and showed it to be a secret, such as `password=`.
    pub lead: String,
    pub text: String,
}

impl Secret {
    pub fn new(kind: SecretKind, lead: &str, text: &str) -> Self {
        Self { id: short_id(&[text])[..10].to_owned(), kind, lead: lead.into(), text: text.into() }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Secrets(BTreeMap<(String, String), Secret>);

impl Secrets {
    /// In all its texts at every level, and in its settings and fields.
    pub fn in_run(run: &Run, summary: &RunSummary) -> Self {
        let mut found = Self::in_texts(&mut (run.clone(), summary.clone()));
        found.extend(Self::in_settings(run.settings.iter().map(|(name, it)| (name, &it.value))));
        found.extend(Self::in_settings(summary.fields.iter().map(|(name, it)| (name, &it.0))));
        if let Some(expected) = &run.sample.expected {
            let answers = found.0.values_mut().filter(|secret| is_asked_for(secret, expected));
            answers.for_each(|secret| secret.kind = SecretKind::ExpectedAnswer);
        }
        found
    }

    pub fn in_texts(value: &mut impl Texts) -> Self {
        let (mut found, mut seen) = (Self::default(), FxHashSet::default());
        value.visit_texts(&mut |parts| {
            let text = crate::texts::joined(parts);
            if seen.insert(Key::of(&[&text])) {
                found.look_in(&text);
            }
        });
        found
    }

    /// A value's name may show it to be secret.
    pub fn in_settings(settings: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        let mut found = Self::default();
        settings.into_iter().for_each(|(name, value)| found.look_in(&format!("{name}: \"{value}\"")));
        found
    }

    pub fn look_in(&mut self, text: &str) {
        let secret = |it: rules::Match| Secret::new(it.kind, &text[it.lead..it.bytes.start], &text[it.bytes]);
        self.extend(rules::matches(text).into_iter().map(secret));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Secret> {
        self.0.values()
    }
}

impl IntoIterator for Secrets {
    type Item = Secret;
    type IntoIter = IntoValues<(String, String), Secret>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_values()
    }
}

impl Extend<Secret> for Secrets {
    fn extend<I: IntoIterator<Item = Secret>>(&mut self, secrets: I) {
        for secret in secrets {
            let kind = secret.kind;
            let known = self.0.entry((secret.text.clone(), secret.lead.clone())).or_insert(secret);
            known.kind = known.kind.max(kind);
        }
    }
}

fn is_asked_for(secret: &Secret, expected: &Expected) -> bool {
    match secret.kind {
        SecretKind::Credential => expected.is_exactly(&secret.text),
        _ => expected.text.contains(&secret.text),
    }
}
