//! A harness's configuration as settings: all that can change how a run goes, and none of its bookkeeping.

use std::sync::LazyLock;

use fathom_trace::text::{one_line, pattern};
use fathom_trace::{Basis, Settings, settings};
use regex::Regex;

use crate::fields::is_secret;
use crate::json::{Json, Object};
use crate::table::columns::{Names, is_among};
use crate::table::known::setting_value;

/// An object that lies deeper is one value.
const MAX_NAME_PARTS: usize = 4;
const MAX_SETTINGS: usize = 200;
/// A longer value is cut, and told from others by its fingerprint.
const VALUE_CHARS: usize = 120;
/// They mean something else in Fathom.
const TAKEN: Names =
    "dataset framework repeat rerun scripted question context fork file folder substitute_for scored_by";
const SPELLINGS: [(&str, Names); 6] = [
    (settings::DEPTH, "max_depth"),
    // A task's own depth is most often a needle's.
    ("depth_column", "depth"),
    (settings::MAX_STEPS, "max_iterations max_iters max_turns max_episodes"),
    (settings::MAX_TOKENS, "max_completion_tokens max_new_tokens"),
    (settings::SUB_MODEL, "sub_model_name sub_lm recursive_model"),
    (settings::SYSTEM_PROMPT, "system_message"),
];

/// Addresses, secrets, seeds, and how the work was shared out.
fn is_bookkeeping(name: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let last = "url|endpoint|host|port|headers|dir|seed|retries|verbose|debug|secret|connections|workers";
        pattern(&format!(r"(?i:(?:^|[_-])(?:{last})$|api_base$|concurren|^log(?:ging)?_)|_KEY$"))
    });
    NAME.is_match(name) || is_secret(name)
}

/// One part of a configuration. Its name goes before that of a setting which is already in use.
pub struct Group<'s>(pub &'s str, pub &'s mut Settings);

impl Group<'_> {
    pub fn all(&mut self, object: &Object) {
        self.all_but(object, "");
    }

    pub fn all_but(&mut self, object: &Object, passed_over: Names) {
        let members = object.0.iter().filter(|(name, _)| !is_among(name, passed_over));
        members.for_each(|(name, value)| self.add(name, *value));
    }

    pub fn only(&mut self, object: &Object, wanted: Names) {
        let members = object.0.iter().filter(|(name, _)| is_among(name, wanted));
        members.for_each(|(name, value)| self.add(name, *value));
    }

    /// An object's members go by names such as `extra_body_top_k`.
    pub fn add(&mut self, name: &str, value: Json) {
        self.add_part(name, value, 1);
    }

    fn add_part(&mut self, name: &str, value: Json, parts: usize) {
        if value.is_object() && parts < MAX_NAME_PARTS && !is_bookkeeping(name) {
            for (member, value) in value.object().0 {
                self.add_part(&format!("{name}_{member}"), value, parts + 1);
            }
        } else if !value.is_null() && !is_bookkeeping(name) {
            self.set(name, &value.text());
        }
    }

    pub fn set(&mut self, name: &str, text: &str) {
        let Self(group, held) = self;
        if ["", "[]", "{}"].contains(&text.trim()) || held.iter().count() >= MAX_SETTINGS {
            return;
        }
        let name = SPELLINGS.iter().find(|(_, names)| is_among(name, names)).map_or(name, |(name, _)| name);
        let mut value = setting_value(name, text, None);
        if value.chars().count() > VALUE_CHARS || value.contains('\n') {
            value = format!("{} ({})", one_line(&value, 40), settings::fingerprint(&value));
        }
        let is_taken = is_among(name, TAKEN) || held.value(name).is_some_and(|other| other != value);
        let name = if is_taken { format!("{group}_{name}") } else { name.into() };
        held.offer(&one_line(&name, 80), value, Basis::Log);
    }
}
