//! Reads a run's sample, outcome, settings and fields from the values that a mapping names.

use fathom_trace::text::{clip, one_line};
use fathom_trace::{
    Basis, Charge, Context, Ending, Expected, Fields, Mapping, Role, Run, Sample, names_the_step_cap,
    settings,
};

use crate::fields::fields;
use crate::json::Json;
use crate::leaves::{ABOVE, Leaf, Leaves, is_within};
use crate::names;
use crate::row::column_name;
use crate::table::columns::{self, is_among};
use crate::table::{known, numbers};

const MAX_SETTING_CHARS: usize = 200;
/// A longer value is a remark, and states no setting.
const MAX_NAME_WORDS: usize = 4;
const MAX_QUESTION_CHARS: usize = 1000;

pub struct Roles<'r, 'a, 'b> {
    pub mapping: &'r Mapping,
    pub leaves: &'r Leaves<'a, 'b>,
    /// The table's; None for JSON.
    pub separator: Option<u8>,
    pub problems: &'r mut Vec<String>,
}

impl Roles<'_, '_, '_> {
    pub fn text(&self, role: Role) -> Option<String> {
        self.leaves.text(self.mapping.paths(role))
    }

    /// As written, but for the `.0` that a data frame gives whole numbers once one is missing.
    pub fn id(&self, role: Role) -> Option<String> {
        let (leaf, id) = self.leaves.filled(self.mapping.paths(role))?;
        let is_number = !leaf.json().is_some_and(Json::is_string);
        let whole = id.trim().strip_suffix(".0").filter(|whole| is_number && whole.parse::<u64>().is_ok());
        Some(whole.unwrap_or(id.trim()).to_owned())
    }

    pub fn error(&self) -> Option<String> {
        let all = self.mapping.paths(Role::Error).iter().flat_map(|path| self.leaves.all(path));
        all.filter_map(Leaf::text).find(|text| known::is_error(text)).map(|text| clip(&text, 2000))
    }

    /// Whether the record has a place for an outcome at all.
    pub fn is_a_run(&self) -> bool {
        let is_there = |path: &String| self.leaves.all(path).next().is_some();
        let roles = [Role::Answer, Role::Score, Role::Steps];
        // While the user is asked which field is the score, or on what scale, a sample's row is an unscored run.
        let is_undecided = !roles.iter().any(|role| self.mapping.has(*role)) && self.id(Role::Id).is_some();
        is_undecided
            || roles.into_iter().flat_map(|role| self.mapping.paths(role)).any(is_there)
            || self.error().is_some()
    }

    /// A spreadsheet's row of totals or units, or a remark below the table.
    pub fn is_a_note(&self) -> bool {
        let label = self.id(Role::Id).unwrap_or_default().to_lowercase();
        let names_a_total =
            is_among(label.trim_end_matches(':'), "total totals sum average avg mean overall");
        let filled = || self.leaves.own.iter().filter(|leaf| leaf.text().is_some()).count();
        let is_lone_cell = self.separator.is_some() && label.contains(' ') && filled() == 1;
        let has = |role| self.leaves.filled(self.mapping.paths(role)).is_some();
        let could_have_one =
            self.separator.is_some() || self.mapping.has(Role::Id) || self.mapping.has(Role::Question);
        let has_no_subject = could_have_one && label.is_empty() && !has(Role::Question);
        let is_scored = || self.text(Role::Score).is_some_and(|score| self.parse_score(&score).is_ok());
        let says = |role| self.text(role).is_some_and(|text| !["-", "—"].contains(&text.trim()));
        // Answers that are numbers get added up too.
        let asks_nothing = self.mapping.has(Role::Question) && !has(Role::Question);
        (names_a_total || is_lone_cell || (has_no_subject && !has(Role::Error) && !is_scored()))
            && ((names_a_total && asks_nothing)
                || ![Role::Answer, Role::Expected, Role::Steps].into_iter().any(says))
    }

    fn context(&self) -> Option<Context> {
        let (leaf, text) = self.leaves.filled(self.mapping.paths(Role::Context))?;
        let is_json = leaf.json().is_some_and(|json| json.is_array() || json.is_object());
        Some(Context { text: text.into_owned(), is_json })
    }

    /// What the mapping names takes the place of what the steps showed.
    pub fn read_sample(&self, sample: &mut Sample) {
        sample.id = self.id(Role::Id);
        sample.dataset = self.text(Role::Dataset).map(|name| name.trim().to_owned());
        sample.context = self.context();
        sample.question = self.text(Role::Question).or(sample.question.take());
        sample.expected = self.text(Role::Expected).map(Expected::new);
    }

    pub fn read_outcome(&mut self, run: &mut Run) {
        run.score = self.number(Role::Score, |this, _, text| this.parse_score(text)).next();
        let stated = self.text(Role::Answer);
        let is_skipped = run.score.is_none() && stated.as_deref().is_some_and(known::is_skipped);
        if let Some(answer) = stated.filter(|_| !is_skipped) {
            // The step that handed something in keeps its own words.
            run.answer = Some(answer);
        }
        (run.ending, run.ending_detail) = match self.error().or(run.ending_detail.take()) {
            Some(error) if names_the_step_cap(&error) => (Ending::Budget, Some(error)),
            Some(error) => (Ending::Error, Some(error)),
            None if is_skipped => (Ending::Incomplete, Some("The results file marks it as skipped.".into())),
            None if run.answer.is_some() || run.score.is_some() => (Ending::Answered, None),
            None => (Ending::Incomplete, None),
        };
        // A failed run's row often holds a blank in place of no answer.
        run.answer.take_if(|answer| run.ending != Ending::Answered && answer.trim().is_empty());
        run.seconds = self.seconds(Role::Seconds).or(run.seconds);
        let mut count = |role| {
            self.number(role, |this, _, text| numbers::count(text, this.separator))
                .reduce(u64::saturating_add)
        };
        let [input, output, cached] =
            [Role::InputTokens, Role::OutputTokens, Role::CachedTokens].map(&mut count);
        if run.usage.is_none() {
            known::set_tokens(run, input, output);
        }
        let dollars = |this: &Self, _: &str, text: &str| {
            numbers::decimal(text.trim().trim_matches('$'), this.separator)
        };
        let dollars = self.number(Role::Dollars, dollars).reduce(|a, b| a + b);
        if run.charge == Charge::default() {
            run.charge = Charge::logged(dollars, cached);
        }
    }

    pub fn seconds(&mut self, role: Role) -> Option<f64> {
        let parse = |this: &Self, name: &str, text: &str| {
            let words = column_name(name);
            let is_in = |units| words.split('_').any(|word| is_among(word, units));
            let unit = if is_in("ms millis milliseconds") {
                0.001
            } else if is_in("minutes mins") {
                60.0
            } else {
                1.0
            };
            Ok(numbers::decimal(text, this.separator)? * unit)
        };
        self.number(role, parse).next()
    }

    fn parse_score(&self, text: &str) -> Result<f64, &'static str> {
        match self.mapping.score_out_of.zip(numbers::decimal(text, self.separator).ok()) {
            Some((best, score)) if score <= best => Ok(score / best),
            Some(_) => Err("is above the best possible score"),
            None => numbers::score(text, self.separator),
        }
    }

    /// The values of the first path that has any; one with `*` may have several. An unreadable one is reported.
    fn number<T>(
        &mut self,
        role: Role,
        parse: impl Fn(&Self, &str, &str) -> Result<T, &'static str>,
    ) -> std::vec::IntoIter<T> {
        let (mut values, mut problems) = (Vec::new(), Vec::new());
        for path in self.mapping.paths(role) {
            for leaf in self.leaves.all(path).take(if path.contains('*') { usize::MAX } else { 1 }) {
                let Some(text) = leaf.text().filter(|text| !numbers::is_missing(text)) else { continue };
                match parse(self, &leaf.name, &text) {
                    Ok(value) => values.push(value),
                    Err(why) => problems.push(format!("{} “{}” {why}", leaf.name, one_line(&text, 40))),
                }
            }
            if !values.is_empty() {
                break;
            }
        }
        self.problems.extend(problems);
        values.into_iter()
    }

    pub fn read_settings(&self, run: &mut Run) {
        let mut named = Vec::new();
        for (name, paths) in &self.mapping.settings {
            let Some(text) = self.leaves.text(&paths.0).filter(|text| !is_unset(text)) else { continue };
            let mut value = known::setting_value(name, &text, self.separator);
            if value.len() > MAX_SETTING_CHARS {
                value = settings::fingerprint(&value);
            }
            if [settings::EXPERIMENT, settings::METHOD].contains(&name.as_str()) {
                named.push(value.clone());
            } else if !columns::SETTINGS.iter().any(|(known, _)| known == name) {
                // `small_depth2` is the arm `small`, at depth 2.
                if let Some(rest) = names::without_stated_settings(&value)
                    .filter(|_| value.split(' ').count() <= MAX_NAME_WORDS)
                {
                    named.push(std::mem::replace(&mut value, rest));
                }
            }
            run.settings.offer(name, value, Basis::Results);
        }
        named.iter().for_each(|name| names::offer_settings(&mut run.settings, name, Basis::Results));
        if let Some(condition) = self.condition() {
            run.settings.offer(settings::CONDITION, condition, Basis::Results);
        }
    }

    /// What the columns of `condition` say, but for those that make conditions anyway.
    fn condition(&self) -> Option<String> {
        let standard = [settings::MODEL, settings::METHOD, settings::MAX_STEPS, settings::TEMPERATURE];
        let is_standard = |name: &str| {
            let mut known = columns::SETTINGS.iter().filter(|(setting, _)| standard.contains(setting));
            name == "max_depth"
                || is_among(name, columns::DATASET)
                || known.any(|(_, names)| is_among(name, names))
        };
        let own: Vec<_> =
            self.mapping.condition.iter().filter(|column| !is_standard(&column_name(column))).collect();
        let parts = own.iter().filter_map(|column| {
            let value = self.leaves.text(std::slice::from_ref(column))?.trim().to_owned();
            let is_word = value.parse::<f64>().is_err() && numbers::score(&value, None).is_err();
            Some(if own.len() == 1 && is_word { value } else { format!("{column}={value}") })
        });
        Some(clip(&parts.collect::<Vec<_>>().join(", "), MAX_SETTING_CHARS)).filter(|it| !it.is_empty())
    }

    /// All that has no role. The score's field stays one too, so that it reads the same whichever is chosen.
    pub fn fields(&self) -> Fields {
        let is_taken = |leaf: &Leaf| {
            self.mapping.assigned().any(|(role, path)| match role {
                _ if role.is_of_a_step() => false,
                Role::Score => leaf.name == path && column_name(path) == "score",
                Role::RunId => false,
                _ => is_within(&leaf.name, path) || leaf.pattern.as_deref() == Some(path),
            })
        };
        // What stands above a run is its own only in a row; in a header it is about the whole file.
        let is_row = [Role::Id, Role::Question, Role::Expected]
            .into_iter()
            .any(|role| self.mapping.paths(role).first().is_some_and(|path| path.starts_with(ABOVE)));
        let above = self.leaves.above.iter().filter(|_| is_row);
        fields(above.chain(&self.leaves.own).filter(|leaf| !is_taken(leaf)))
    }
}

/// `none` is a value that settings take.
fn is_unset(text: &str) -> bool {
    numbers::is_missing(text) && text.trim() != "none"
}

/// An input that holds its own question ends with it.
pub fn closing_question(input: &str) -> Option<String> {
    let last = input.trim_end().lines().next_back()?.trim();
    (last.contains(['?', '？']) && last.chars().count() <= MAX_QUESTION_CHARS).then(|| last.into())
}
