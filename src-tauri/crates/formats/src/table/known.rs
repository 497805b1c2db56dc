//! What a record says under the [known names](super::columns).
//!
//! Logs in a known format take their sample, score and settings from here. A result row's id is made from this
//! reading too, whatever its mapping, so a change here would take labels off their runs.

use fathom_trace::text::{clip, one_line};
use fathom_trace::{Basis, Charge, Expected, HalfUsage, Run, Settings, Usage, settings};

use super::columns::{self, Names, is_among};
use super::numbers;
use crate::item::Header;
use crate::json::Object;
use crate::names;
use crate::row::{Row, Shape};

const MAX_LIKELY_DEPTH: u32 = 8;
const NO_ERROR: Names = "false no 0 0.0 [] {} falsch faux falso";
const NUMERIC_SETTINGS: [&str; 5] =
    [settings::DEPTH, settings::MAX_STEPS, settings::TEMPERATURE, settings::MAX_TOKENS, settings::TOP_P];

fn has_transcript(row: &Row) -> bool {
    row.all(columns::TRANSCRIPTS).any(|(_, value)| value.shape == Shape::List)
}

pub fn is_result(row: &Row) -> bool {
    let (answer, expected) = answer_columns(row);
    let [sample, score, answer, expected] =
        [columns::SAMPLE, columns::SCORE, answer, expected].map(|names| row.has(names));
    let is_scored = score && (sample || answer || expected);
    let is_answered = answer && (expected || (sample && !row.has(columns::EVENT)));
    (is_scored || is_answered) && !has_transcript(row)
}

/// Which columns hold the model's answer and the expected one.
fn answer_columns(row: &Row) -> (Names, Names) {
    match (row.has(columns::ANSWER), row.has(columns::EXPECTED)) {
        (true, false) => (columns::ANSWER, columns::EITHER_ANSWER),
        (false, true) => (columns::EITHER_ANSWER, columns::EXPECTED),
        (false, false) if row.has(columns::SCORE) => (columns::EITHER_ANSWER, columns::EXPECTED),
        _ => (columns::ANSWER, columns::EXPECTED),
    }
}

pub fn is_sample(row: &Row) -> bool {
    let [question, context, task, id] =
        [columns::QUESTION, columns::CONTEXT, columns::TASK, columns::SAMPLE].map(|names| row.has(names));
    let expected = row.has(columns::EXPECTED) || row.has(columns::EITHER_ANSWER);
    (((question || context || task) && expected) || (context && (question || id))) && !has_transcript(row)
}

/// What a row's id is made from, besides its path.
#[derive(Debug, Clone)]
pub struct RowIdentity {
    pub content: String,
    /// The sample and the answer, by which a row is counted among the earlier ones that say the same.
    pub said: [String; 2],
    pub settings: Settings,
}

impl RowIdentity {
    pub fn of(row: &Row, header: Option<&Row>) -> Self {
        let (content, mut settings) = (row.identity(), Settings::default());
        let sample = row.id(columns::SAMPLE).or_else(|| row.id(columns::LAST_RESORT_SAMPLE));
        let answer = row.first_text(columns::ANSWER_BY_METHOD).or_else(|| row.text(answer_columns(row).0));
        let is_skipped = |answer: &&str| is_skipped(answer) && row.text(columns::SCORE).is_none();
        let answer = match is_result(row) || (sample.is_some() && row.text(columns::ERROR).is_some()) {
            true => answer.filter(|answer| !is_skipped(answer)).unwrap_or_default().to_owned(),
            false => content.clone(),
        };
        [row].into_iter().chain(header).for_each(|row| read_settings(&mut settings, row));
        for name in [settings::EXPERIMENT, settings::METHOD] {
            if let Some(value) = settings.value(name).map(str::to_owned) {
                names::offer_every_guess(&mut settings, &value, Basis::Results);
            }
        }
        Self { content, said: [sample.unwrap_or_default(), answer], settings }
    }
}

/// All that [`RowIdentity`] reads of a header, so that a wide one is not searched again for each row.
pub fn settings_in(header: &Object) -> Row {
    Row::of_scalars(header).only(|name| columns::SETTINGS.iter().any(|(_, names)| is_among(name, names)))
}

pub fn is_skipped(answer: &str) -> bool {
    answer.trim().eq_ignore_ascii_case("skipped")
}

/// Reads what a row says of the sample, the score and the condition.
pub fn annotate(run: &mut Run, row: &Row, problems: &mut Vec<String>) {
    run.sample.id =
        row.id(columns::SAMPLE).or(run.sample.id.take()).or_else(|| row.id(columns::LAST_RESORT_SAMPLE));
    run.sample.dataset = run.sample.dataset.take().or_else(|| row.word(columns::DATASET));
    run.sample.question = run.sample.question.take().or_else(|| row.text(columns::QUESTION).map(Into::into));
    run.sample.expected =
        run.sample.expected.take().or_else(|| row.text(answer_columns(row).1).map(Expected::new));
    let scores = if row.has("score") || row.has(columns::VERDICT) {
        &["score", columns::VERDICT][..]
    } else {
        &[columns::SCORE]
    };
    run.score = scores
        .iter()
        .find_map(|names| number(row, names, problems, |text| numbers::score(text, row.separator)));
    read_settings(&mut run.settings, row);
}

pub fn is_error(text: &str) -> bool {
    !numbers::is_missing(text) && !is_among(&text.trim().to_lowercase(), NO_ERROR)
}

/// Reads the time, tokens and cost that the run does not have yet.
pub fn read_amounts(run: &mut Run, row: &Row, problems: &mut Vec<String>) {
    let count = |text: &str| numbers::count(text, row.separator);
    run.seconds = run
        .seconds
        .or_else(|| number(row, columns::SECONDS, problems, |text| numbers::decimal(text, row.separator)));
    if run.usage.is_some() {
        return;
    }
    let input = number(row, columns::INPUT_TOKENS, problems, count);
    let output = number(row, columns::OUTPUT_TOKENS, problems, count);
    set_tokens(run, input, output);
    let dollars = |text: &str| numbers::decimal(text.trim().trim_matches('$'), row.separator);
    run.charge = Charge::logged(
        number(row, columns::DOLLARS, problems, dollars),
        number(row, columns::CACHED_TOKENS, problems, count),
    );
}

pub fn set_tokens(run: &mut Run, input: Option<u64>, output: Option<u64>) {
    // No call takes zero input: harnesses write 0 when they have no figure.
    match (input.filter(|input| *input > 0), output) {
        (Some(input), Some(output)) => run.usage = Some(Usage { input, output }),
        (Some(input), None) => run.half_usage = Some(HalfUsage::Input(input)),
        (None, output) => run.half_usage = output.filter(|output| *output > 0).map(HalfUsage::Output),
    }
}

/// The first of the columns that holds a readable value. An unreadable one is reported and left unknown.
fn number<T>(
    row: &Row,
    names: Names,
    problems: &mut Vec<String>,
    parse: impl Fn(&str) -> Result<T, &'static str>,
) -> Option<T> {
    row.all(names).find_map(|(name, value)| {
        let text = value.text.as_deref().filter(|text| !numbers::is_missing(text))?;
        parse(text).map_err(|why| problems.push(format!("{name} “{}” {why}", one_line(text, 40)))).ok()
    })
}

/// A setting's value in Fathom's spelling.
pub fn setting_value(setting: &str, text: &str, separator: Option<u8>) -> String {
    let value = text.trim();
    match setting {
        settings::METHOD => names::method(value),
        settings::SYSTEM_PROMPT => settings::fingerprint(text),
        _ if NUMERIC_SETTINGS.contains(&setting) => {
            numbers::decimal(value, separator).map_or(value.into(), |number| number.to_string())
        }
        _ => value.into(),
    }
}

pub fn is_likely_depth(value: &str) -> bool {
    value.parse::<u32>().is_ok_and(|depth| depth <= MAX_LIKELY_DEPTH)
}

fn read_settings(settings: &mut Settings, row: &Row) {
    for (setting, names) in columns::SETTINGS {
        let Some(text) = row.text(names).filter(|text| !numbers::is_missing(text)) else { continue };
        let value = setting_value(setting, text, row.separator);
        // Needle tests call a place in the context its depth.
        let is_other_depth = setting == settings::DEPTH && !row.has("max_depth") && !is_likely_depth(&value);
        settings.offer(
            if is_other_depth { "depth_column" } else { setting },
            clip(&value, 200),
            Basis::Results,
        );
    }
}

/// Reads what a file says of all its records.
pub fn annotate_from_header(run: &mut Run, header: Option<&Header>) {
    let Some(Header { row: header, .. }) = header else { return };
    run.sample.dataset = run.sample.dataset.take().or_else(|| header.word(columns::DATASET));
    read_settings(&mut run.settings, header);
    let known = columns::SETTINGS
        .iter()
        .map(|(_, names)| *names)
        .chain([columns::DATASET])
        .flat_map(|names| names.split(' '));
    for (name, value) in header.iter() {
        if columns::is_setting_name(name) && !known.clone().any(|known| known == name) {
            run.settings.offer(name, clip(value, 200), Basis::Results);
        }
    }
}
