//! Showing how a file is read, and changing that.

use std::io::{self, BufRead};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use fathom_formats::{Record, Sample, Sink};
use fathom_study::{Error, Result};
use fathom_trace::text::one_line;
use fathom_trace::{Cancel, Content, MappedTable, Mapping, Paths, Reading, Role, settings};

use super::as_imported;
use crate::import::{Member, Recognised, recognise, sample, users_mapping};
use crate::{
    ColumnPreview, FieldUse, FileState, ImportProgress, ImportReport, Ingest, MappingChange, RowPreview,
    RunPlace, TablePreview,
};

const SHOWN_ROWS: usize = 5;
const SHOWN_STEPS: usize = 12;
const SHOWN_PROBLEMS: usize = 3;
const NO_RUNS: &str = "No record reads as a run. Choose an answer, a score or steps; or, for a dataset, a question and \
    an expected answer.";

const LEFT_OUT: &str = "These files are left out, and count for nothing.";
/// With none of these, a record is neither a run nor a sample.
const MAKE_RECORDS: [Role; 7] =
    [Role::Answer, Role::Score, Role::Steps, Role::Error, Role::Question, Role::Context, Role::Expected];

type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn BufRead + 'a>>;

/// A file, with the others of its shape in the study.
struct Subject {
    path: String,
    columns: String,
    samples: Vec<Sample>,
    /// The file's own sample, if those leave it out.
    unsampled: Option<Sample>,
    remembered: Option<MappedTable>,
}

impl Subject {
    fn given(&self) -> Mapping {
        self.remembered.as_ref().map(|table| table.mapping.clone()).unwrap_or_default()
    }

    fn reading(&self, given: &Mapping) -> Result<Reading> {
        if given.score_out_of.is_some_and(|best| best <= 0.0) {
            return Err(Error::bad_input("A score must be out of a number above 0."));
        }
        if let Some(missing) = fathom_formats::missing_fields(&self.samples, given).first() {
            let own = Mapping { runs: given.runs.clone(), ..Mapping::default() };
            let names =
                fathom_formats::fields(&self.samples, &own).into_iter().filter(|field| !field.is_of_a_step);
            let names = one_line(&Vec::from_iter(names.map(|field| field.path)).join(", "), 400);
            let missing = one_line(missing, 80);
            return Err(Error::bad_input(format!(
                "{} has no column “{missing}”. It has: {names}.",
                self.path
            )));
        }
        Ok(fathom_formats::infer(&self.samples, given))
    }
}

impl Ingest {
    /// A file's fields, and the first runs that `asked` or else its present mapping makes of them.
    pub fn preview_table(&self, path: &Path, asked: Option<Mapping>) -> Result<TablePreview> {
        let mut subject = self.subject(path)?;
        let given = asked.unwrap_or_else(|| subject.given());
        let (reading, refusal) = match subject.reading(&given) {
            Ok(reading) => (reading, None),
            Err(error) => (fathom_formats::infer(&subject.samples, &Mapping::default()), Some(error.message)),
        };
        let mut first = FirstRuns::default();
        if refusal.is_none() {
            // It is stopped on purpose.
            self.with_text(path, |open| {
                Ok(fathom_formats::read_mapped(open()?, &subject.path, &reading, &mut first).ok())
            })?;
        }
        let mapping = reading.mapping;
        let column = |field: fathom_formats::FieldPreview| ColumnPreview {
            used_as: use_of(&mapping, &field.path, field.is_of_a_step),
            name: field.path,
            is_of_a_step: field.is_of_a_step,
            values: field.values,
        };
        let places = places(&subject.samples, &mapping);
        // The example values are to be those of the runs beside them.
        subject.samples.extend(subject.unsampled);
        subject.samples.sort_by_key(|sample| sample.path != subject.path);
        Ok(TablePreview {
            columns: fathom_formats::fields(&subject.samples, &mapping).into_iter().map(column).collect(),
            places,
            is_remembered: subject.remembered.is_some(),
            is_dataset: reading.content == Content::Dataset,
            refusal: refusal.or_else(|| {
                first.rows.is_empty().then(|| if leaves_out(&mapping) { LEFT_OUT } else { NO_RUNS }.into())
            }),
            score_out_of: mapping.score_out_of,
            rows: first.rows,
            problems: first.problems,
            mapping,
        })
    }

    /// What a source is read by, unless it is in a known format.
    pub fn mapping_of(&self, path: &Path) -> Result<Option<Mapping>> {
        let name = as_imported(path)?;
        Ok(self.study.store().read(|reader| {
            let shape = reader.latest_file(&name.to_string_lossy())?.and_then(|file| file.shape);
            Ok(shape.map(|(key, _)| reader.reading(key)).transpose()?.flatten().map(|it| it.mapping))
        })?)
    }

    /// Remembers the mapping for every file of this one's shape, and reads those in the study again.
    pub fn set_mapping(&self, path: &Path, mapping: Mapping) -> Result<()> {
        self.remember(&self.subject(path)?, mapping, true)?;
        self.apply_edits()
    }

    /// Changes one thing in how the files of this one's shape are read. It may take several to make runs of them.
    pub fn change_mapping(&self, path: &Path, change: MappingChange) -> Result<()> {
        let subject = self.subject(path)?;
        let mut given = Some(subject.given()).filter(|given| !leaves_out(given)).unwrap_or_default();
        let present = fathom_formats::infer(&subject.samples, &given).mapping;
        let at = |runs: Option<Paths>, arms| Mapping { runs, arms, ..Mapping::default() };
        // A field is named from where the runs are now, so they must stay there.
        (given.runs, given.arms) = (present.runs.clone(), present.arms.clone());
        if present.records_are_steps() {
            given.set(Role::Steps, Paths::one(Mapping::RECORDS));
        }
        match change {
            MappingChange::Runs { runs } => given = at(Some(Paths(runs)), None),
            MappingChange::NoArms => given = at(present.runs, Some(Vec::new())),
            MappingChange::Records { are_steps } => {
                given = at(Some(Paths::default()), None);
                given.set(
                    Role::Steps,
                    if are_steps { Paths::one(Mapping::RECORDS) } else { Paths::default() },
                );
            }
            MappingChange::NoRuns => {
                given = at(present.runs, Some(Vec::new()));
                MAKE_RECORDS.into_iter().for_each(|role| given.set(role, Paths::default()));
            }
            MappingChange::ScoreOutOf { field, best } => {
                field.into_iter().for_each(|field| given.set(Role::Score, Paths::one(field)));
                given.score_out_of = best;
            }
            MappingChange::NoField { role } => given.set(role, Paths::default()),
            MappingChange::Field { field, used_as } => give(&mut given, &present, &field, used_as),
        }
        self.remember(&subject, given, false)?;
        self.apply_edits()
    }

    /// Files that only this mapping could read stay in the study, with no runs.
    pub fn forget_mapping(&self, path: &Path) -> Result<()> {
        let table = self.subject(path)?.remembered;
        let table = table
            .ok_or_else(|| Error::not_found(format!("No mapping of yours applies to {}.", path.display())))?;
        self.study.store().edits()?.remove_mapping(&table)?;
        self.apply_edits()
    }

    /// An import in which each of `mappings` is given to the files that have the fields that it names.
    pub fn import_mapped(
        &self,
        paths: &[PathBuf],
        mappings: &[Mapping],
        progress: &dyn Fn(ImportProgress),
        cancel: &Cancel,
    ) -> Result<ImportReport> {
        let (runs_before, first) = (self.study.status()?.runs, self.import(paths, progress, cancel)?);
        if first.cancelled {
            return Ok(first);
        }
        let mut tried = Vec::new();
        for kind in first.kinds.iter().filter(|kind| kind.is_mapped || kind.state == FileState::Other) {
            // Skipped files are listed together whatever their shape.
            for path in kind.paths.iter().take(if kind.format.is_some() { 1 } else { usize::MAX }) {
                let subject = match self.subject(Path::new(path)) {
                    Ok(subject) => subject,
                    // Code, a picture or a note.
                    Err(_) if !kind.is_mapped => continue,
                    Err(error) => {
                        tried.push(Err(error));
                        continue;
                    }
                };
                tried.extend(
                    mappings.iter().rev().map(|mapping| self.remember(&subject, mapping.clone(), true)),
                );
            }
        }
        if !tried.iter().any(Result::is_ok) {
            let why = tried
                .into_iter()
                .find_map(Result::err)
                .map_or("None of the files needs one.".into(), |it| it.message);
            return Err(Error::bad_input(format!("The mapping was not used. {why}")));
        }
        let report = self.import(paths, progress, cancel)?;
        Ok(ImportReport { runs_added: self.study.status()?.runs.saturating_sub(runs_before), ..report })
    }

    fn remember(&self, subject: &Subject, mapping: Mapping, must_read: bool) -> Result<()> {
        if !subject.reading(&mapping)?.content.is_read() && must_read {
            return Err(Error::bad_input(NO_RUNS));
        }
        Ok(self
            .study
            .store()
            .edits()?
            .set_mapping(&MappedTable { columns: subject.columns.clone(), mapping })?)
    }

    fn subject(&self, path: &Path) -> Result<Subject> {
        let name = as_imported(path)?.to_string_lossy().into_owned();
        let refused = |why: String| Error::bad_input(format!("{} cannot be mapped: {why}.", path.display()));
        let (own, shape) = match self.with_text(path, |open| Ok(recognise(&name, open)))? {
            Ok(Recognised::Other(sample, shape)) => (sample, shape),
            Ok(Recognised::Known(format)) => {
                return Err(refused(format!("it is read as “{}”, which needs no mapping", format.0)));
            }
            Err(why) => return Err(refused(why.to_string())),
        };
        Ok(self.study.store().read(|reader| {
            let files = reader.files_of_shape(shape.key)?;
            let members = files.iter().filter_map(|(file, bytes)| {
                Some(Member {
                    path: &file.path,
                    columns: &file.shape.as_ref()?.1,
                    source: file.source,
                    bytes: *bytes,
                })
            });
            let members: Vec<_> = members.collect();
            let mut samples = sample(&members, |source| reader.text_of_source(source));
            let mut unsampled = Some(*own).filter(|_| samples.iter().all(|sample| sample.path != name));
            if members.iter().all(|member| member.path != name) {
                samples.splice(0..0, unsampled.take());
            }
            let columns =
                Vec::from_iter(members.iter().map(|member| member.columns).chain([shape.columns.as_str()]));
            let remembered = users_mapping(&reader.mappings()?, &columns, &samples).cloned();
            let is_its_own = |table: &&MappedTable| columns.contains(&table.columns.as_str());
            let columns =
                remembered.as_ref().filter(is_its_own).map_or(&shape.columns, |table| &table.columns).clone();
            Ok(Subject { path: name, columns, samples, unsampled, remembered })
        })?)
    }

    /// The file on disk, or else the study's copy.
    fn with_text<T>(&self, path: &Path, read: impl FnOnce(Open) -> Result<T>) -> Result<T> {
        let files = self.study.files();
        if files.may_read(path) && path.is_file() {
            return read(&|| Ok(Box::new(fathom_formats::open_text(files.open(path)?)?)));
        }
        let name = as_imported(path)?;
        self.study.store().read(|reader| {
            Ok(match reader.latest_file(&name.to_string_lossy())? {
                Some(file) => read(&|| Ok(Box::new(reader.text_of_source(file.source)))),
                None => files
                    .check_read(path)
                    .and(Err(Error::not_found(format!("There is no file at {}.", path.display())))),
            })
        })?
    }
}

/// It says that the files hold neither runs nor samples.
pub(crate) fn leaves_out(mapping: &Mapping) -> bool {
    MAKE_RECORDS.into_iter().all(|role| mapping.decides(role) && !mapping.has(role))
}

fn places(samples: &[Sample], mapping: &Mapping) -> Vec<RunPlace> {
    let (present, arms) = (mapping.run_paths().to_vec(), mapping.arms.clone().unwrap_or_default());
    let (are_steps, is_left_out) = (mapping.records_are_steps(), leaves_out(mapping));
    let place = |title: &str, is_chosen, change| RunPlace { title: title.into(), is_chosen, change };
    let mut all = vec![Vec::new()];
    for runs in fathom_formats::run_places(samples).into_iter().map(|(runs, _)| runs).chain([present.clone()])
    {
        all.extend(Some(runs).filter(|runs| !all.contains(runs)));
    }
    let mut places = Vec::new();
    for runs in all {
        let title = if runs.is_empty() {
            "Each record of a file".into()
        } else {
            format!("Each item of {}", runs.join(", "))
        };
        let is_present = runs == present && !is_left_out;
        if is_present && are_steps {
            places.push(place(&title, false, MappingChange::Records { are_steps: false }));
        } else if is_present && !arms.is_empty() {
            places.push(place(&title, false, MappingChange::NoArms));
            places.push(place(
                &format!("Each arm in a row: {}", arms.join(", ")),
                true,
                MappingChange::Runs { runs },
            ));
        } else {
            places.push(place(&title, is_present, MappingChange::Runs { runs }));
        }
    }
    places.push(place(
        "Several records, which are its steps",
        are_steps,
        MappingChange::Records { are_steps: true },
    ));
    places.push(place("Nothing here: leave these files out", is_left_out, MappingChange::NoRuns));
    places
}

fn use_of(mapping: &Mapping, field: &str, is_of_a_step: bool) -> FieldUse {
    let role = mapping.assigned().find(|(role, path)| {
        *path == field && (role.is_of_a_step() == is_of_a_step || *role == Role::GroupBy)
    });
    let setting = mapping.settings.iter().find(|(_, paths)| paths.0.iter().any(|path| path == field));
    match (role, setting.filter(|_| !is_of_a_step)) {
        (Some((role, _)), _) if role != Role::GroupBy || setting.is_none() => FieldUse::Role { role },
        (_, Some((name, _))) => FieldUse::Setting { name: name.clone() },
        _ if mapping.condition.iter().any(|path| path == field) => {
            FieldUse::Setting { name: settings::CONDITION.into() }
        }
        _ => FieldUse::Kept,
    }
}

/// Has `given` say that `field` is used so, and no longer as it is at `present`.
fn give(given: &mut Mapping, present: &Mapping, field: &str, used_as: FieldUse) {
    let without = |paths: &[String]| Paths(paths.iter().filter(|path| *path != field).cloned().collect());
    let is_for_steps = match &used_as {
        FieldUse::Role { role } => Some(role.is_of_a_step()),
        FieldUse::Setting { .. } => Some(false),
        FieldUse::Kept => None,
    };
    for (role, _) in present
        .assigned()
        .filter(|(role, path)| *path == field && is_for_steps.is_none_or(|it| it == role.is_of_a_step()))
    {
        // A role that loses its field to another may find a new one.
        match used_as {
            FieldUse::Kept => given.set(role, without(present.paths(role))),
            _ => drop(given.roles.remove(&role)),
        }
    }
    for (name, paths) in present.settings.iter().filter(|(_, paths)| paths.0.iter().any(|path| path == field))
    {
        given.settings.insert(name.clone(), without(&paths.0));
    }
    given.condition.retain(|path| path != field);
    match used_as {
        FieldUse::Role { role } => {
            given.score_out_of = given.score_out_of.filter(|_| role != Role::Score);
            given.set(role, Paths::one(field));
        }
        FieldUse::Setting { name } if name == settings::CONDITION => given.condition.push(field.into()),
        FieldUse::Setting { name } => drop(given.settings.insert(name, Paths::one(field))),
        FieldUse::Kept => {}
    }
}

#[derive(Default)]
struct FirstRuns {
    rows: Vec<RowPreview>,
    problems: Vec<String>,
}

impl Sink for FirstRuns {
    fn record(&mut self, Record { run, .. }: Record) -> ControlFlow<()> {
        let short = |text: Option<&str>| text.map(|text| one_line(text, 120));
        let named = [settings::MODEL, settings::METHOD, settings::ARM, settings::CONDITION]
            .map(|name| run.settings.value(name));
        let condition = named.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let steps = fathom_analysis::outline::outline(&run).into_iter().filter(|line| line.level == 0);
        self.rows.push(RowPreview {
            id: short(run.sample.id.as_deref()),
            question: short(run.sample.question.as_deref()),
            answer: short(run.answer.as_deref()),
            expected: short(run.sample.expected.as_ref().map(|expected| expected.text.as_str())),
            score: run.score,
            condition: Some(condition).filter(|condition| !condition.is_empty()),
            step_count: run.logged_steps().count() as u32,
            steps: steps.take(SHOWN_STEPS).map(|line| line.action.caption.to_string()).collect(),
        });
        if self.rows.len() < SHOWN_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn problem(&mut self, line: u64, message: String) {
        if self.problems.len() < SHOWN_PROBLEMS {
            self.problems.push(format!("Line {line}: {message}"));
        }
    }
}
