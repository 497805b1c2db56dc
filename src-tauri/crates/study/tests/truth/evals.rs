//! Inspect, verifiers and Harbor.

mod harbor;
mod inspect;
mod verifiers;

use serde_json::Value;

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
