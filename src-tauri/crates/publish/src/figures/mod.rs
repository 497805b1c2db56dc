//! Figures of the runs that a query matches, each with its data.

mod conditions;
mod failures;
mod growth;
mod repeats;

use std::collections::BTreeMap;
use std::path::Path;

use fathom_analysis::experiment::{Experiment, Trials};
use fathom_analysis::stats::Interval;
use fathom_redact::{Hiding, Secrets};
use fathom_report::{Axis, Figure, Look, Range, Series, Table, Unit, Value};
use fathom_study::experiment::{Selection, within};
use fathom_study::{Error, Result};
use fathom_trace::{Trial, settings};

use crate::{FigureKind, FigureRequest, FigureView, Publisher};

const MOST_IN_A_LEGEND: usize = 4;

pub(crate) struct Plot {
    pub figure: Figure,
    data: Table,
    /// A query for each mark.
    queries: Vec<String>,
}

impl Publisher {
    pub fn figure(&self, request: &FigureRequest) -> Result<FigureView> {
        let Plot { figure, queries, .. } = self.plot(request.kind, &request.query)?;
        let queries = queries.iter().map(|part| within(&request.query, part)).collect();
        let drawing = figure.draw(request.look, request.size)?;
        Ok(FigureView { notes: figure.printed_notes(), title: figure.title, drawing, queries })
    }

    /// The path's ending chooses SVG, PNG, or the data as CSV. Gives the figure's notes.
    pub fn save_figure(&self, kind: FigureKind, query: &str, path: &Path) -> Result<Vec<String>> {
        let (mut plot, secrets) = (self.plot(kind, query)?, self.study.secrets_in_conditions()?);
        let redactor = self.redactor(secrets, &Hiding::default())?;
        redactor.blank_quotes(&mut plot.figure);
        self.shorten_private_ids(&mut plot.data)?;
        redactor.blank_quotes(&mut plot.data);
        let bytes = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "svg" => plot.figure.draw(Look::Paper, None)?.svg.into_bytes(),
            "png" => plot.figure.png()?,
            "csv" => plot.data.csv()?,
            _ => {
                return Err(Error::bad_input(
                    "Name the file .svg or .png for the figure, or .csv for its data.",
                ));
            }
        };
        self.write_bytes(path, &bytes).map(|()| plot.figure.notes)
    }

    /// A condition's long id spells out its settings.
    fn shorten_private_ids(&self, data: &mut Table) -> Result<()> {
        let experiment = self.study.whole_experiment()?;
        let private = experiment
            .conditions
            .iter()
            .filter(|it| Secrets::in_settings(&it.settings).iter().next().is_some());
        for condition in private {
            let cells = data.rows.iter_mut().flatten();
            let ids = cells.filter(|cell| matches!(cell, Value::Text(text) if *text == condition.id));
            ids.for_each(|cell| *cell = Value::Text(condition.short_id.clone()));
        }
        Ok(())
    }

    pub(crate) fn plot(&self, kind: FigureKind, query: &str) -> Result<Plot> {
        Ok(self.plot_and_scoring(kind, query)?.0)
    }

    /// Also gives those of its notes that say whose scores it holds, which a slide must show too.
    pub(crate) fn plot_and_scoring(&self, kind: FigureKind, query: &str) -> Result<(Plot, Vec<String>)> {
        let [selection] = self.study.select([query])?;
        let trials = selection.trials();
        if trials.is_empty() {
            return Err(Error::not_found("No run matches, so there is nothing to draw."));
        }
        let shows_scores = matches!(
            kind,
            FigureKind::Score | FigureKind::ScoreCost | FigureKind::Spread | FigureKind::PassAtK
        );
        let rescaled =
            shows_scores.then(|| selection.experiment.each_dataset_on_one_scale(&trials)).flatten();
        let shown = rescaled.as_ref().map_or_else(|| trials.clone(), Vec::from_iter);
        let layout = Layout { is_rescaled: rescaled.is_some(), ..Layout::of(&selection, &shown) };
        let layout = match (kind, layout) {
            (
                FigureKind::Failures
                | FigureKind::ScoreCost
                | FigureKind::PassAtK
                | FigureKind::Growth
                | FigureKind::History,
                layout,
            ) => layout,
            (_, layout) => layout.naming_each_bar(),
        };
        let mut plot = match kind {
            FigureKind::Score => conditions::score(&layout),
            FigureKind::Failures => failures::plot(&self.study.failures(query)?)?,
            FigureKind::Time => conditions::time(&layout),
            FigureKind::Tokens => conditions::tokens(&layout),
            FigureKind::Cost => conditions::cost(&layout),
            FigureKind::ScoreCost => conditions::score_against_cost(&layout),
            FigureKind::Spread => repeats::spread(&layout),
            FigureKind::PassAtK => repeats::pass_at_k(&layout)?,
            FigureKind::Growth | FigureKind::History => self.growth(kind, &selection.experiment, &trials)?,
        };
        plot.figure.notes.extend(selection.experiment.losses(&trials));
        plot.figure.notes.extend(layout.subject.as_ref().map(|subject| format!("The group is {subject}.")));
        if trials.iter().any(|trial| trial.is_demo) {
            plot.figure.notes.push(fathom_study::demo::NOTE.into());
        } else if trials
            .iter()
            .any(|trial| selection.experiment.settings_of(trial).get(settings::SCRIPTED).is_some())
        {
            plot.figure.notes.push("It includes runs whose replies came from a script, not a model.".into());
        }
        Ok((plot, if shows_scores { layout.scoring_notes() } else { Vec::new() }))
    }
}

/// Conditions as groups along the axis, and as series by their labels.
struct Layout<'a> {
    selection: &'a Selection,
    experiment: &'a Experiment,
    trials: &'a Trials<'a>,
    groups: Vec<Vec<String>>,
    series: Vec<Series>,
    slots: Vec<Slot<'a>>,
    /// The model and the dataset, where the axis does not name them.
    subject: Option<String>,
    /// Its trials' scores are not the selection's.
    is_rescaled: bool,
}

struct Slot<'a> {
    condition: usize,
    group: usize,
    series: usize,
    trials: Vec<&'a Trial>,
}

impl<'a> Layout<'a> {
    fn of(selection: &'a Selection, trials: &'a Trials<'a>) -> Self {
        /// Where `key` first came in the list, which gains `item` if that is now.
        fn place<K: Ord, T>(list: &mut Vec<T>, places: &mut BTreeMap<K, usize>, key: K, item: T) -> usize {
            *places.entry(key).or_insert_with(|| {
                list.push(item);
                list.len() - 1
            })
        }
        let (experiment, mut groups, mut series) = (&*selection.experiment, Vec::new(), Vec::new());
        let (mut group_places, mut series_places) = (BTreeMap::new(), BTreeMap::new());
        let slots = experiment.by_condition(trials).into_iter().map(|(at, trials)| {
            let condition = &experiment.conditions[at];
            let (names, colour) = (experiment.groups[condition.group].names(), condition.colour);
            let own = Series { name: condition.label.clone(), colour };
            Slot {
                condition: at,
                group: place(&mut groups, &mut group_places, names.clone(), names),
                series: place(&mut series, &mut series_places, (&condition.label, colour), own),
                trials,
            }
        });
        Self {
            selection,
            experiment,
            trials,
            slots: slots.collect(),
            groups,
            series,
            subject: None,
            is_rescaled: false,
        }
    }

    /// One group of many conditions is easier to read with each name beside its bar than from a legend.
    fn naming_each_bar(mut self) -> Self {
        if self.groups.len() == 1 && self.slots.len() > MOST_IN_A_LEGEND {
            self.subject = Some(self.groups[0].join(" · ")).filter(|subject| !subject.is_empty());
            self.groups =
                self.series.iter_mut().map(|series| vec![std::mem::take(&mut series.name)]).collect();
            self.slots.iter_mut().for_each(|slot| slot.group = slot.series);
        }
        self
    }

    fn query(&self, slot: &Slot) -> String {
        self.experiment.query_for(&[slot.condition])
    }

    fn scoring_notes(&self) -> Vec<String> {
        self.experiment.scoring_notes(self.trials)
    }

    /// Each row begins with its condition's names and settings.
    fn table<'s>(&self, columns: &[&str], rows: impl Iterator<Item = (&'s Slot<'s>, Vec<Value>)>) -> Table {
        let keys: Vec<_> =
            self.experiment.keys.iter().filter(|key| key.is_used).map(|key| &*key.name).collect();
        let row = |(slot, values): (&Slot, Vec<Value>)| {
            let condition = &self.experiment.conditions[slot.condition];
            let names = [Some(&*condition.id), Some(&condition.label)].into_iter();
            names.chain(keys.iter().map(|key| condition.value(key))).map(Value::from).chain(values).collect()
        };
        let columns = [&["condition", "label"], &keys[..], columns].concat();
        Table { columns: columns.into_iter().map(Into::into).collect(), rows: rows.map(row).collect() }
    }
}

impl Slot<'_> {
    fn own_scored(&self) -> Value {
        (self.trials.iter().filter(|trial| trial.is_own_score()).count() as u32).into()
    }
}

fn axis(title: &str, unit: Unit) -> Axis {
    Axis { title: title.into(), unit }
}

fn range(interval: Option<Interval>) -> Option<Range> {
    interval.map(|interval| (interval.low, interval.high))
}

fn bounds(interval: Option<Interval>) -> [Value; 2] {
    [interval.map(|it| it.low).into(), interval.map(|it| it.high).into()]
}
