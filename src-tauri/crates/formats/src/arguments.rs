//! Settings, from the arguments that a library logged.

use fathom_trace::text::clip;
use fathom_trace::{Basis, Run, settings};

use crate::json::{Json, Object};
use crate::row::column_name;
use crate::table::columns::{self, Names, is_among};
use crate::table::{is_setting_name, known};

const MAX_VALUE_CHARS: usize = 200;
/// How many objects deep an argument has a name of its own.
const MAX_NESTING: usize = 3;
/// Of a client or a request. They change nothing that a model does.
const IDLE: Names = "timeout max_retries organization project user safety_identifier metadata store \
    stream stream_options usage verbose default_query extra_query";
/// These go by several names, and their numbers have several spellings.
const SAMPLING: [&str; 4] =
    [settings::TEMPERATURE, settings::MAX_TOKENS, settings::TOP_P, settings::REASONING_EFFORT];

/// Offers one value, unless it is a key, an address, a total or a date. `prefix` says whose it is.
pub fn offer(run: &mut Run, prefix: &str, name: &str, value: Json) {
    // Python prints an object with its place in memory, which no two runs share.
    if value.is_null() || value.is_object() || value.written.contains(" at 0x") {
        return;
    }
    if name == "seed" {
        // Runs that differ only in it are repeats.
        run.fields.insert(format!("{prefix}{name}"), clip(&value.text(), MAX_VALUE_CHARS));
    } else if is_setting_name(name) {
        let standard =
            columns::SETTINGS.iter().find(|(it, names)| SAMPLING.contains(it) && is_among(name, names));
        let (name, text) = match standard {
            Some((standard, _)) => (*standard, known::setting_value(standard, &value.text(), None)),
            None => (name, value.text()),
        };
        run.settings.offer(&format!("{prefix}{name}"), clip(&text, MAX_VALUE_CHARS), Basis::Log);
    }
}

/// Offers what a model's client was given, with its `sampling_args` first.
pub fn offer_of_client(run: &mut Run, prefix: &str, arguments: &Object) {
    offer_of_request(run, prefix, &arguments.object("sampling_args"), "", 0);
    for (name, value) in arguments.0.iter().filter(|(name, _)| !is_among(name, IDLE) && name != "model_name")
    {
        offer(run, prefix, name, *value);
    }
}

/// `{"extra_body": {"reasoning": {"effort": "low"}}}` is `reasoning_effort`.
fn offer_of_request(run: &mut Run, prefix: &str, arguments: &Object, outer: &str, nesting: usize) {
    for (own, value) in arguments.0.iter().filter(|(name, value)| !is_among(name, IDLE) && !value.is_null()) {
        let name = format!("{outer}{}", column_name(own));
        // In a request these are no totals.
        let is_a_count = name == "n" || name.strip_prefix("num_").is_some_and(is_setting_name);
        if is_a_count && value.number().is_some() {
            run.settings.offer(&format!("{prefix}{name}"), value.text(), Basis::Log);
        } else if !value.is_object() {
            offer(run, prefix, &name, *value);
        } else if nesting < MAX_NESTING && is_setting_name(own) {
            let only_holds = own == "extra_body" || own.ends_with("_kwargs");
            let outer = if only_holds { outer.to_owned() } else { format!("{name}_") };
            offer_of_request(run, prefix, &value.object(), &outer, nesting + 1);
        }
    }
}
