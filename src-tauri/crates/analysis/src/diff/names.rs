//! What to call two runs, and the title of their diff.

use fathom_trace::text::one_line;
use fathom_trace::{Run, settings};

use crate::words::capitalised;

pub(super) struct Name {
    /// Over a column: "Depth 1".
    pub label: String,
    /// Inside a sentence: "depth 1".
    pub noun: String,
    /// After a verdict: "at depth 1".
    place: String,
    /// `noun` is a name from a log, whose case must be kept.
    is_verbatim: bool,
    /// The setting that the name already tells.
    pub setting: Option<&'static str>,
}

impl Name {
    fn new(label: impl Into<String>, preposition: &str, noun: impl Into<String>) -> Self {
        let (label, noun) = (label.into(), noun.into());
        Self {
            place: format!("{preposition} {noun}"),
            is_verbatim: label == noun,
            label,
            noun,
            setting: None,
        }
    }

    /// At the start of a sentence.
    pub fn subject(&self) -> String {
        if self.is_verbatim { self.noun.clone() } else { capitalised(&self.noun) }
    }
}

pub(super) fn of(a: &Run, b: &Run) -> [Name; 2] {
    let is_rerun = |run: &Run| run.parent.is_some() || run.settings.get(settings::RERUN).is_some();
    if is_rerun(a) != is_rerun(b) {
        let by_depth = by_setting(a, b, settings::DEPTH);
        return [(0, a), (1, b)].map(|(side, run)| {
            let word = match is_rerun(run) {
                true if run.settings.get(settings::FORK).is_some() => "fork",
                true => "re-run",
                false => "original",
            };
            let depth = by_depth.as_ref().map(|names| format!(" {}", names[side].place)).unwrap_or_default();
            let name = Name::new(capitalised(word) + &depth, "in", format!("the {word}{depth}"));
            Name { setting: Some(settings::DEPTH), ..name }
        });
    }
    let is_edited = |run: &Run| run.steps.iter().any(super::fork::is_edited);
    if is_edited(a) != is_edited(b) {
        let word = |run| if is_edited(run) { "edited" } else { "unedited" };
        return [a, b].map(|run| Name::new(capitalised(word(run)), "in", format!("the {} run", word(run))));
    }
    let telling =
        [settings::DEPTH, settings::MODEL, settings::METHOD, settings::MAX_STEPS, settings::EXPERIMENT];
    let named = telling.into_iter().find_map(|setting| by_setting(a, b, setting));
    named.unwrap_or_else(|| {
        ["A", "B"].map(|letter| Name::new(format!("Run {letter}"), "in", format!("run {letter}")))
    })
}

fn by_setting(a: &Run, b: &Run, setting: &'static str) -> Option<[Name; 2]> {
    let values = [a.settings.value(setting)?, b.settings.value(setting)?].map(|value| one_line(value, 40));
    let name = |value: String| match (setting, value.as_str()) {
        (settings::DEPTH, "0") | (settings::METHOD, "plain") => {
            Name::new("Plain call", "in", "the plain call")
        }
        (settings::DEPTH, _) => Name::new(format!("Depth {value}"), "at", format!("depth {value}")),
        (settings::MAX_STEPS, _) => {
            Name::new(format!("Cap of {value}"), "in", format!("the run capped at {value}"))
        }
        _ => Name::new(&value, "with", &value),
    };
    (!settings::are_equal(setting, &values[0], &values[1]))
        .then(|| values.map(|value| Name { setting: Some(setting), ..name(value) }))
}

pub(super) fn title(runs: [&Run; 2], names: &[Name; 2], same_sample: bool) -> String {
    let [a, b] = runs.map(verdict);
    let outcome = match (a == b, a.as_str()) {
        (true, UNSCORED) => format!("{} against {}", names[0].noun, names[1].noun),
        (true, _) => format!("{a} both {} and {}", names[0].place, names[1].place),
        (false, _) => format!("{a} {}, {b} {}", names[0].place, names[1].place),
    };
    let subject = match runs.map(|run| run.sample.id.as_deref().map(|id| one_line(id, 40))) {
        [Some(id), _] | [_, Some(id)] if same_sample => format!("Sample {id}"),
        _ if same_sample => "One sample".to_owned(),
        [Some(a), Some(b)] if a != b => format!("Samples {a} and {b}"),
        _ => "Two runs".to_owned(),
    };
    format!("{subject}: {outcome}")
}

const UNSCORED: &str = "unscored";

fn verdict(run: &Run) -> String {
    match run.score {
        Some(score) if score >= 1.0 => "right".to_owned(),
        Some(score) if score <= 0.0 => "wrong".to_owned(),
        Some(score) => format!("scored {}", (score * 100.0).round().clamp(1.0, 99.0) / 100.0),
        None if run.lost.is_some() => UNSCORED.to_owned(),
        None if gives_expected(run) => "the expected answer".to_owned(),
        None => UNSCORED.to_owned(),
    }
}

/// Fathom's own exact comparison, which is not a score.
pub(super) fn gives_expected(run: &Run) -> bool {
    run.sample
        .expected
        .as_ref()
        .zip(run.scored_answer())
        .is_some_and(|(expected, answer)| expected.is_exactly(answer))
}
