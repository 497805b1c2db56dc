//! Results tables: one row for each run, with no steps.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::text::{clip, one_line};
use fathom_trace::{
    Basis, Charge, Context, Ending, EntryKind, Expected, HalfUsage, Run, Settings, Usage, settings,
};

use super::columns::{self, Names, is_among};
use super::row::{Row, Shape};
use super::survey::{self, Survey, Witness};
use super::{is_setting_name, mapped, numbers};
use crate::container::Item;
use crate::names;
use crate::record::{Format, Reader, Record, Sink};

pub const FORMAT: Format = Format("results table");
const MAX_LIKELY_DEPTH: u32 = 8;
const NO_ERROR: Names = "false no 0 0.0 [] {} falsch faux falso";
const OTHER_SCALE: &str =
    "the score column does not run from 0 to 1, so none of it is used; a mapping can say what it is out of";
const NUMERIC_SETTINGS: [&str; 5] =
    [settings::DEPTH, settings::MAX_STEPS, settings::TEMPERATURE, settings::MAX_TOKENS, settings::TOP_P];

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    mapped::by_spare_names(item).or_else(|| is_result(item.row()).then(|| Box::new(Results::default()) as _))
}

pub(super) fn has_transcript(row: &Row) -> bool {
    row.all(columns::TRANSCRIPTS).any(|(_, value)| value.shape == Shape::List)
}

pub(super) fn is_result(row: &Row) -> bool {
    let (answer, expected) = answer_columns(row);
    let [sample, score, answer, expected] =
        [columns::SAMPLE, columns::SCORE, answer, expected].map(|names| row.has(names));
    let is_scored = score && (sample || answer || expected);
    let is_answered = answer && (expected || (sample && !row.has(columns::EVENT)));
    (is_scored || is_answered) && !has_transcript(row)
}

/// Which columns hold the model's answer and the expected one.
pub(super) fn answer_columns(row: &Row) -> (Names, Names) {
    match (row.has(columns::ANSWER), row.has(columns::EXPECTED)) {
        (true, false) => (columns::ANSWER, columns::EITHER_ANSWER),
        (false, true) => (columns::EITHER_ANSWER, columns::EXPECTED),
        (false, false) if row.has(columns::SCORE) => (columns::EITHER_ANSWER, columns::EXPECTED),
        _ => (columns::ANSWER, columns::EXPECTED),
    }
}

#[derive(Default)]
pub(super) struct Results {
    /// The first rows wait here until there are enough to survey.
    held: Vec<(Record, Witness)>,
    survey: Option<Survey>,
    first_line: Option<u64>,
}

impl Reader for Results {
    fn format(&self) -> Format {
        FORMAT
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let row = item.row();
        let is_failure = row.has(columns::SAMPLE) && row.text(columns::ERROR).is_some();
        if !is_result(row) && !is_failure {
            let fields = row.names(8);
            sink.problem(
                item.line,
                format!("it is not a result row, as the others in this file are (fields: {fields})"),
            );
            return Continue(());
        }
        self.push_row(item, row, |_| {}, sink)
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let survey = *self.survey.get_or_insert_with(|| {
            let survey = Survey::of(&self.held);
            if let Some(line) = self.first_line.filter(|_| survey.has_other_scale) {
                sink.problem(line, OTHER_SCALE.into());
            }
            survey
        });
        self.held.drain(..).try_for_each(|(record, witness)| sink.record(survey.correct(record, &witness)))
    }
}

impl Results {
    /// `row` is the item's, or what a mapping makes of it.
    pub fn push_row(
        &mut self,
        item: &Item,
        row: &Row,
        amend: impl FnOnce(&mut Record),
        sink: &mut dyn Sink,
    ) -> ControlFlow<()> {
        if is_note(row) {
            sink.problem(item.line, "it is a total or a note, and not a run".into());
            return Continue(());
        }
        let mut problems = Vec::new();
        let mut record = record_of(item, row, &mut problems);
        amend(&mut record);
        problems.into_iter().for_each(|problem| sink.problem(item.line, problem));
        let witness = Witness::of(row, &record);
        self.held.push((record, witness));
        self.first_line.get_or_insert(item.line);
        if self.survey.is_some() || self.held.len() == survey::ROWS {
            self.finish(sink)
        } else {
            Continue(())
        }
    }
}

pub(super) fn record_of(item: &Item, row: &Row, problems: &mut Vec<String>) -> Record {
    let mut record = Record::new(EntryKind::Row, Run::default(), item, item.row().identity());
    annotate(&mut record, row, problems);
    read_outcome(&mut record.run, row, problems);
    if let Some(header) = item.header {
        read_header(&mut record.run, header);
    }
    name_implies_settings(&mut record.run.settings);
    record.log_name = row.word(columns::LOG);
    let compared_as_numbers =
        [columns::SAMPLE, columns::SCORE, columns::SECONDS, columns::INPUT_TOKENS, columns::OUTPUT_TOKENS];
    record.columns = item.row().hashes(&compared_as_numbers);
    record
}

fn is_note(row: &Row) -> bool {
    let (answer, expected) = answer_columns(row);
    let label = row.word(columns::SAMPLE).unwrap_or_default().to_lowercase();
    let names_a_total = ["total", "totals", "sum", "average", "avg", "mean", "overall"]
        .contains(&label.trim_end_matches(':'));
    let is_lone_cell = row.separator.is_some() && row.iter().count() == 1 && label.contains(' ');
    let has_answers = row.text(answer).is_some() || row.text(expected).is_some();
    // Such as a row of units under the headings.
    let has_no_subject = label.is_empty() && row.text(columns::QUESTION).is_none();
    let has_outcome = row.text(columns::ERROR).is_some()
        || row.text(columns::SCORE).is_some_and(|score| numbers::score(score, row.separator).is_ok());
    (names_a_total || is_lone_cell || (has_no_subject && !has_outcome)) && !has_answers
}

/// Reads what a row says of the sample, the score and the condition.
pub fn annotate(record: &mut Record, row: &Row, problems: &mut Vec<String>) {
    let run = &mut record.run;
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
    let roles = [
        columns::SAMPLE,
        columns::QUESTION,
        columns::CONTEXT,
        columns::ANSWER,
        columns::EXPECTED,
        "answer score",
    ];
    let own = row.iter().filter(|(name, text)| {
        !roles.iter().any(|names| is_among(name, names)) && !text.starts_with(['[', '{'])
    });
    run.fields.extend(own.map(|(name, text)| (name.to_owned(), clip(text, 2000))));
}

/// Reads what a file says of all its records.
pub fn annotate_from_header(record: &mut Record, header: Option<&Row>) {
    header.into_iter().for_each(|header| read_header(&mut record.run, header));
}

fn read_outcome(run: &mut Run, row: &Row, problems: &mut Vec<String>) {
    run.sample.context = row.text("context").map(|text| Context { text: text.into(), is_json: false });
    read_amounts(run, row, problems);
    let answer = row.first_text(columns::ANSWER_BY_METHOD).or_else(|| row.text(answer_columns(row).0));
    let skipped =
        run.score.is_none() && answer.is_some_and(|answer| answer.trim().eq_ignore_ascii_case("skipped"));
    run.answer = answer.filter(|_| !skipped).map(Into::into);
    (run.ending, run.ending_detail) = match error_in(row) {
        Some(error) => (Ending::Error, Some(clip(error, 2000))),
        None if skipped => (Ending::Incomplete, Some("The results file marks it as skipped.".into())),
        None if run.answer.is_some() => (Ending::Answered, None),
        None => (Ending::Incomplete, None),
    };
}

pub fn error_in(row: &Row) -> Option<&str> {
    let says_none = |text: &str| numbers::is_missing(text) || is_among(&text.trim().to_lowercase(), NO_ERROR);
    row.text(columns::ERROR).filter(|text| !says_none(text))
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
    // No call takes zero input: harnesses write 0 when they have no figure.
    match (input.filter(|input| *input > 0), output) {
        (Some(input), Some(output)) => run.usage = Some(Usage { input, output }),
        (Some(input), None) => run.half_usage = Some(HalfUsage::Input(input)),
        (None, output) => run.half_usage = output.filter(|output| *output > 0).map(HalfUsage::Output),
    }
    let dollars = |text: &str| numbers::decimal(text.trim().trim_matches('$'), row.separator);
    run.charge = Charge::logged(
        number(row, columns::DOLLARS, problems, dollars),
        number(row, columns::CACHED_TOKENS, problems, count),
    );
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

fn read_settings(settings: &mut Settings, row: &Row) {
    for (setting, names) in columns::SETTINGS {
        let Some(mut value) = row.word(names).filter(|value| !numbers::is_missing(value)) else { continue };
        if setting == settings::METHOD {
            value = names::method(&value);
        } else if setting == settings::SYSTEM_PROMPT {
            value = settings::fingerprint(row.text(names).unwrap_or_default());
        } else if NUMERIC_SETTINGS.contains(&setting) {
            value = numbers::decimal(&value, row.separator).map_or(value, |number| number.to_string());
        }
        // Needle tests call a place in the context its depth.
        let is_other_depth = setting == settings::DEPTH
            && !row.has("max_depth")
            && !value.parse::<u32>().is_ok_and(|depth| depth <= MAX_LIKELY_DEPTH);
        settings.offer(
            if is_other_depth { "depth_column" } else { setting },
            clip(&value, 200),
            Basis::Results,
        );
    }
}

fn read_header(run: &mut Run, header: &Row) {
    run.sample.dataset = run.sample.dataset.take().or_else(|| header.word(columns::DATASET));
    read_settings(&mut run.settings, header);
    let known = columns::SETTINGS
        .iter()
        .map(|(_, names)| *names)
        .chain([columns::DATASET])
        .flat_map(|names| names.split(' '));
    for (name, value) in header.iter() {
        if is_setting_name(name) && !known.clone().any(|known| known == name) {
            run.settings.offer(name, clip(value, 200), Basis::Results);
        }
    }
}

/// An experiment called `depth2_iter10` states its settings as a path does.
fn name_implies_settings(settings: &mut Settings) {
    for name in [settings::EXPERIMENT, settings::METHOD] {
        if let Some(value) = settings.value(name).map(str::to_owned) {
            names::offer_settings(settings, &value, Basis::Results);
        }
    }
}
