//! Inspect, verifiers and Harbor.

mod harbor;
mod inspect;
mod verifiers;

use std::collections::BTreeSet;

use fathom_api::trace::settings::{FILE, FOLDER};
use serde_json::Value;

use crate::figures::conditions;
use crate::support::Bench;

/// How many conditions differ in more than their paths.
pub fn told_apart_by_settings(bench: &Bench) -> usize {
    let settings = conditions(bench).into_iter().map(|view| {
        let mut settings = view.condition.settings;
        settings.retain(|name, _| name != FILE && name != FOLDER);
        settings
    });
    BTreeSet::from_iter(settings).len()
}

/// `base` with the members of `more`, at any depth.
fn with(mut base: Value, more: Value) -> Value {
    match (base.is_object(), more) {
        (true, Value::Object(members)) => {
            for (name, value) in members {
                base[&name] = with(base[&name].take(), value);
            }
            base
        }
        (_, more) => more,
    }
}
