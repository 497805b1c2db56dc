//! What the files leave open, where the other reading would give other figures.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fathom_analysis::experiment::{Condition, Experiment, by_sample, mean};
use fathom_analysis::words::{listed, percent, some_of};
use fathom_study::{Error, Result};
use fathom_trace::settings::{DEPTH, FILE, FOLDER};
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Amendment, Doubt, Role, short_id};

use crate::import::{pattern, query_within, shared_folders};
use crate::{Answer, Choice, FieldUse, Ingest, MappingChange, NewCorrection, Question};

/// More than this, and a person answers none.
const MOST_QUESTIONS: usize = 3;
const ID_CHARS: usize = 6;
const SCALES: [f64; 5] = [2.0, 3.0, 5.0, 10.0, 100.0];

fn choice(label: impl Into<String>, is_chosen: bool, answer: Answer) -> Choice {
    Choice { label: label.into(), is_chosen, answer }
}

fn question(text: String, choices: Vec<Choice>) -> Question {
    let id = short_id(&[&format!("{:?}", Vec::from_iter(choices.iter().map(|choice| &choice.answer)))]);
    Question { id: id[..ID_CHARS].into(), text, choices }
}

impl Ingest {
    /// Those about the most runs come first. An answer makes room for the next.
    pub fn questions(&self) -> Result<Vec<Question>> {
        self.questions_within("")
    }

    /// Those about the sources whose paths begin with `within`.
    pub(crate) fn questions_within(&self, within: &str) -> Result<Vec<Question>> {
        Ok(self.all_questions(within)?.into_iter().take(MOST_QUESTIONS).collect())
    }

    /// An open question's choice, by its number from 1 or its label.
    pub fn choice(&self, question: &str, typed: &str) -> Result<Choice> {
        let found = self.all_questions("")?.into_iter().find(|it| it.id == question);
        let mut choices =
            found.ok_or_else(|| Error::not_found(format!("No question “{question}” is open.")))?.choices;
        let by_number =
            typed.parse::<usize>().ok().and_then(|it| it.checked_sub(1)).filter(|at| *at < choices.len());
        match by_number.or_else(|| choices.iter().position(|it| it.label.eq_ignore_ascii_case(typed))) {
            Some(at) => Ok(choices.swap_remove(at)),
            None => {
                let all = Vec::from_iter(
                    (1..).zip(&choices).map(|(number, it)| format!("{number} ({})", it.label)),
                );
                Err(Error::bad_input(format!("“{typed}” is no choice. Give {}.", listed(&all, " or "))))
            }
        }
    }

    fn all_questions(&self, within: &str) -> Result<Vec<Question>> {
        let mut all = self.questions_of_mappings(within)?;
        let [selection] = self.study.select([query_within(within).as_str()])?;
        let (experiment, ruled) =
            (&*selection.experiment, self.study.store().read(|reader| reader.preferences())?.repeats);
        let own =
            BTreeSet::from_iter(selection.trials().into_iter().map(|trial| experiment.condition_of(trial)));
        let is_open = |name: &&str| {
            !ruled.contains_key(*name)
                && own.iter().any(|at| experiment.conditions[*at].value(name).is_some())
        };
        all.extend(of_depth(experiment, &own));
        all.extend(
            [FILE, FOLDER].into_iter().filter(is_open).filter_map(|name| of_numbers(experiment, name)),
        );
        all.sort_by_key(|(runs, _)| std::cmp::Reverse(*runs));
        Ok(all.into_iter().map(|(_, question)| question).collect())
    }

    pub fn answer(&self, answer: Answer) -> Result<()> {
        match answer {
            Answer::Mapping { path, change } => self.change_mapping(Path::new(&path), change),
            Answer::Setting { query, name, value } => self
                .correct(NewCorrection { query, amendment: Amendment::Setting { name, value: Some(value) } })
                .map(drop),
            Answer::Repeats { setting, are_repeats } => self.set_repeats(&setting, are_repeats),
        }
    }

    /// Says whether runs that differ only in `setting` are repeats of one condition.
    pub fn set_repeats(&self, setting: &str, are_repeats: bool) -> Result<()> {
        let mut ruled = self.study.store().read(|reader| reader.preferences())?.repeats;
        let [selection] = self.study.select([""])?;
        let names = Vec::from_iter(
            selection.experiment.keys.iter().filter(|key| !key.is_fixed).map(|key| key.name.clone()),
        );
        if !ruled.contains_key(setting) && !names.iter().any(|name| name == setting) {
            let known = if names.is_empty() { "none".into() } else { some_of(&names, 20) };
            return Err(Error::bad_input(format!(
                "No run has the setting “{setting}”. The runs have {known}."
            )));
        }
        ruled.insert(setting.into(), are_repeats);
        Ok(self.study.store().edits()?.set_repeats(&ruled)?)
    }

    fn questions_of_mappings(&self, within: &str) -> Result<Vec<(usize, Question)>> {
        let (files, readings) =
            self.study.store().read(|reader| Ok((reader.files()?, reader.readings()?)))?;
        let shared = shared_folders(
            files.iter().map(|file| file.path.as_str()).filter(|path| path.starts_with(within)),
        );
        let mut questions = Vec::new();
        for (key, reading) in readings {
            let own: Vec<_> =
                files.iter().filter(|file| file.shape.as_ref().is_some_and(|it| it.0 == key)).collect();
            let paths: Vec<_> =
                own.iter().map(|file| file.path.as_str()).filter(|path| path.starts_with(within)).collect();
            let Some(first) = own.first().filter(|_| !paths.is_empty()) else { continue };
            let (name, runs) =
                (pattern(&paths, shared), own.iter().map(|file| file.entries.clone().count()).sum());
            let changing = |change| Answer::Mapping { path: first.path.clone(), change };
            let giving = |role, field: &str| {
                let change = MappingChange::Field { field: field.into(), used_as: FieldUse::Role { role } };
                choice(
                    field,
                    reading.mapping.paths(role).first().is_some_and(|it| it == field),
                    changing(change),
                )
            };
            let unscored = |label: &str| {
                choice(
                    label,
                    !reading.mapping.has(Role::Score),
                    changing(MappingChange::NoField { role: Role::Score }),
                )
            };
            for doubt in &reading.doubts {
                let (text, choices) = match doubt {
                    Doubt::Score(options) => {
                        let figures =
                            options.iter().map(|(field, mean)| format!("{field} (mean {})", percent(*mean)));
                        let figures = listed(&Vec::from_iter(figures), " and ");
                        let fields = options.iter().map(|(field, _)| giving(Role::Score, field));
                        let none = (!reading.mapping.has(Role::Score)).then(|| unscored("No score"));
                        let asked = if options.len() == 1 {
                            "Is it the score?"
                        } else {
                            "Which is the score? All are kept."
                        };
                        (format!("The runs in {name} have {figures}. {asked}"), fields.chain(none).collect())
                    }
                    Doubt::Scale(field, largest) => {
                        let scales = SCALES.into_iter().filter(|best| best >= largest).take(2).map(|best| {
                            let change =
                                MappingChange::ScoreOutOf { field: Some(field.clone()), best: Some(best) };
                            choice(
                                format!("Out of {best}"),
                                reading.mapping.score_out_of == Some(best),
                                changing(change),
                            )
                        });
                        let text = format!(
                            "In {name}, {field} goes up to {largest}. What is the best possible score?"
                        );
                        (text, scales.chain([unscored("It is no score")]).collect())
                    }
                    Doubt::Role(role, options) => {
                        let shown = options.iter().map(|(field, example)| format!("{field} (“{example}”)"));
                        let meaning = if *role == Role::Answer {
                            "the model’s answer"
                        } else {
                            "the expected answer"
                        };
                        let text = format!(
                            "The runs in {name} have {}. Which is {meaning}?",
                            listed(&Vec::from_iter(shown), " and ")
                        );
                        (text, options.iter().map(|(field, _)| giving(*role, field)).collect())
                    }
                };
                questions.push((runs, question(text, choices)));
            }
        }
        Ok(questions)
    }
}

/// A harness that was later given a depth often names only the deeper runs.
fn of_depth(experiment: &Experiment, asked_about: &BTreeSet<usize>) -> Option<(usize, Question)> {
    let condition = |at: usize| &experiment.conditions[at];
    let is_unnamed = |it: &Condition| it.depth().is_none() && !it.is_plain() && !it.is_rerun;
    let (mut unnamed, mut runs) = (BTreeSet::new(), 0);
    if experiment.conditions.iter().any(|it| it.depth() == Some(1))
        || !experiment.conditions.iter().any(is_unnamed)
    {
        return None;
    }
    let mut shallowest = u32::MAX;
    for sample in by_sample(&Vec::from_iter(&experiment.trials)) {
        let depth = sample
            .iter()
            .filter_map(|trial| condition(experiment.condition_of(trial)).depth().filter(|it| *it > 1))
            .min();
        let Some(depth) = depth else { continue };
        for at in
            sample.iter().map(|trial| experiment.condition_of(trial)).filter(|at| is_unnamed(condition(*at)))
        {
            (runs, shallowest) = (runs + 1, shallowest.min(depth));
            unnamed.insert(at);
        }
    }
    let unnamed = Vec::from_iter(Some(unnamed).filter(|unnamed| !unnamed.is_disjoint(asked_about))?);
    let setting = |value: &str| Answer::Setting {
        query: experiment.query_for(&unnamed),
        name: DEPTH.into(),
        value: value.into(),
    };
    let text = format!(
        "Some runs are at depth {shallowest}, and {} of the same samples name no depth. Which depth did they have?",
        counted(unnamed.len(), "condition"),
    );
    Some((
        runs,
        question(
            text,
            vec![choice("Depth 1", false, setting("1")), choice("A plain call", false, setting("0"))],
        ),
    ))
}

/// `results_1` and `results_2` could be two arms or two tries.
fn of_numbers(experiment: &Experiment, setting: &str) -> Option<(usize, Question)> {
    let mut scores: BTreeMap<&str, Vec<Option<f64>>> = BTreeMap::new();
    for trial in &experiment.trials {
        let value = experiment.conditions[experiment.condition_of(trial)].value(setting);
        value.into_iter().for_each(|value| scores.entry(value).or_default().push(trial.score));
    }
    let is_count = |value: &str| {
        value.trim_start_matches(['v', 'r']).parse::<u8>().is_ok_and(|it| usize::from(it) <= scores.len() + 1)
    };
    if scores.keys().filter(|value| is_count(value)).count() + 1 < scores.len().max(2) {
        return None;
    }
    let figure = |(value, scores): (&&str, &Vec<Option<f64>>)| match mean(scores.iter().flatten().copied()) {
        Some(mean) => format!("{} ({})", one_line(value, 40), percent(mean)),
        None => one_line(value, 40),
    };
    let figures = listed(&Vec::from_iter(scores.iter().take(4).map(figure)), " and ");
    let text = format!(
        "The {setting}s {figures} hold the same samples, and differ only by a number. Are they conditions or repeats?"
    );
    let ruling = |label, are_repeats: bool| {
        choice(label, !are_repeats, Answer::Repeats { setting: setting.into(), are_repeats })
    };
    Some((
        scores.values().map(Vec::len).sum(),
        question(text, vec![ruling("Conditions", false), ruling("Repeats", true)]),
    ))
}
