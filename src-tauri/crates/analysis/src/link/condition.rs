//! Whether two records' settings could describe one run.

use fathom_trace::{Basis, Settings, settings};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModelFit {
    Different,
    /// They differ, but one is only a file's name, and names lie.
    NamedOtherwise,
    /// One is unknown, or is a file's short name for a model of the same family.
    Possible,
    Same,
}

/// No setting but the model is known on both sides to differ.
pub fn settings_agree(a: &Settings, b: &Settings) -> bool {
    settings::IDENTIFYING.into_iter().all(|name| match (name, a.value(name), b.value(name)) {
        (settings::MODEL, _, _) => true,
        // A log says only `rlm`, where a harness may name its own variant.
        (settings::METHOD, Some("rlm"), Some(other)) | (settings::METHOD, Some(other), Some("rlm")) => {
            other != "plain"
        }
        // Nor does `chat` say more than that it is one.
        (settings::METHOD, Some("chat"), _) | (settings::METHOD, _, Some("chat")) => true,
        (_, Some(a), Some(b)) => a.eq_ignore_ascii_case(b),
        _ => true,
    })
}

/// The same of the user's own settings, however a CSV or a JSON file spells their values.
pub fn own_settings_agree(a: &Settings, b: &Settings) -> bool {
    let are_equal =
        |a: &str, b: &str| a.eq_ignore_ascii_case(b) || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a));
    let mut own = a.iter().filter(|(name, _)| !settings::IDENTIFYING.contains(name));
    own.all(|(name, setting)| b.value(name).is_none_or(|other| are_equal(&setting.value, other)))
}

pub fn model_fit(a: &Settings, b: &Settings) -> ModelFit {
    let (Some(a), Some(b)) = (a.get(settings::MODEL), b.get(settings::MODEL)) else {
        return ModelFit::Possible;
    };
    if a.value == b.value {
        return ModelFit::Same;
    }
    let (name_a, name_b) = (bare_name(&a.value), bare_name(&b.value));
    let shared = name_a.bytes().zip(name_b.bytes()).take_while(|(a, b)| a == b).count();
    let is_dated = |name: &str| {
        [4, 6, 8].contains(&(name.len() - shared)) && name[shared..].bytes().all(|c| c.is_ascii_digit())
    };
    let one_begins_other = shared == name_a.len().min(name_b.len());
    if name_a == name_b || (one_begins_other && (is_dated(&name_a) || is_dated(&name_b))) {
        return ModelFit::Same;
    }
    // A name with no version, such as `haiku`, is short for any that has the word.
    let is_short_for = |short: &str, long: &str| {
        short.chars().all(char::is_alphabetic)
            && long.split(['-', '_', '/']).any(|word| word.eq_ignore_ascii_case(short))
    };
    if is_short_for(&a.value, &b.value) || is_short_for(&b.value, &a.value) {
        return ModelFit::Possible;
    }
    match [a, b].iter().filter(|setting| setting.basis == Basis::Path).count() {
        1 if one_begins_other || shared >= 4 => ModelFit::Possible,
        1 => ModelFit::NamedOtherwise,
        _ => ModelFit::Different,
    }
}

/// Without the provider, case and punctuation.
pub(super) fn bare_name(model: &str) -> String {
    let name = model.rsplit('/').next().unwrap_or(model);
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(a: (&str, Basis), b: (&str, Basis)) -> ModelFit {
        let [a, b] = [a, b].map(|(model, basis)| {
            let mut held = Settings::default();
            held.offer(settings::MODEL, model, basis);
            held
        });
        model_fit(&a, &b)
    }

    #[test]
    fn a_provider_or_a_date_does_not_make_another_model() {
        assert_eq!(fit(("openai/GPT-4o", Basis::Log), ("gpt-4o-2024-08-06", Basis::Results)), ModelFit::Same);
        assert_eq!(fit(("gpt-4o", Basis::Log), ("gpt-4o-mini", Basis::Results)), ModelFit::Different);
        assert_eq!(fit(("gpt-4", Basis::Log), ("gpt-4.1", Basis::Results)), ModelFit::Different);
    }

    #[test]
    fn a_name_from_a_path_is_weaker_evidence() {
        assert_eq!(fit(("mistralv2", Basis::Path), ("mistral-chat", Basis::Results)), ModelFit::Possible);
        assert_eq!(fit(("gpt-4o", Basis::Path), ("gpt-5-nano", Basis::Log)), ModelFit::NamedOtherwise);
        assert_eq!(fit(("gpt-4o", Basis::Path), ("gpt-5", Basis::Path)), ModelFit::Different);
    }
}
