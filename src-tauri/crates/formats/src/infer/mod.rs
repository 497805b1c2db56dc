//! Works out a mapping from a bounded sample of the files of one shape: by structure and values, and by the words
//! in names. It only proposes; `mapped` applies.

mod amounts;
mod answers;
mod content;
mod draft;
mod parents;
mod places;
mod preview;
mod sample;
mod score;
mod settings;
mod step_fields;
mod steps;
mod table;
mod task;

use fathom_trace::{Content, Key, Mapping, Paths, Reading, Role};

use crate::item::Item;
use crate::leaves::{self, ABOVE, FILE, FOLDER, Leaf, is_spelled_alike};
use crate::mapped::grouped::Groups;
use crate::row::Row;
use crate::table::known;
use crate::words;
use draft::Draft;
pub use preview::{FieldPreview, fields, run_places};
pub use sample::Sample;
use steps::StepRoles;
use table::{Column, Table};

/// What one file looks like, by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    /// The same for files whose runs stand in the same place, with the same names for what matters.
    pub key: Key,
    /// The names of its first run. A mapping is remembered under them.
    pub columns: String,
    /// The known names alone make runs or samples of it.
    pub is_known: bool,
    pub content: Content,
}

/// A reading of the records at one place, with what it takes to weigh it against another.
struct Proposal {
    reading: Reading,
    table: Table,
}

impl Shape {
    pub fn of(sample: &Sample) -> Self {
        let Proposal { reading: Reading { mapping, content, .. }, table } =
            best(std::slice::from_ref(sample), &Mapping::default());
        let matters = |column: &&Column| {
            let fits =
                [task::id_by_name, answers::answer_by_name, answers::expected_by_name, score::score_by_name];
            let name = &column.name;
            name.depth == 0
                && !name.is_numbered
                && (name.whole == "answer" || fits.iter().any(|fit| fit(name) >= Some(50)))
        };
        let mut names: Vec<_> = table.own().filter(matters).map(|column| column.path.as_str()).collect();
        if mapping.records_are_steps() {
            names = mapping
                .paths(Role::StepKind)
                .iter()
                .chain(mapping.paths(Role::GroupBy))
                .map(String::as_str)
                .collect();
        } else if names.is_empty() {
            names = table
                .own()
                .filter(|column| column.name.depth == 0)
                .map(|column| column.path.as_str())
                .collect();
        }
        names.sort_unstable();
        let arms = mapping.arms.iter().flatten();
        let place =
            mapping.run_paths().iter().chain(arms).chain(mapping.paths(Role::Steps)).map(String::as_str);
        let first = sample.objects().next().map(|object| Row::of_object(&object)).unwrap_or_default();
        Self {
            key: Key::of(&Vec::from_iter(place.chain([""]).chain(names))),
            is_known: table.is_known_result || known::is_sample(&first),
            columns: if table.signature.is_empty() { first.signature() } else { table.signature },
            content,
        }
    }
}

/// Completes `given`, the user's word, for the files that `samples` are of.
pub fn infer(samples: &[Sample], given: &Mapping) -> Reading {
    best(samples, given).reading
}

/// The fields that `given` names and the files lack.
pub fn missing_fields(samples: &[Sample], given: &Mapping) -> Vec<String> {
    let table = best(samples, given).table;
    let respelled = respelled(given, &table);
    respelled.columns().filter(|path| table.get(path).is_none()).map(Into::into).collect()
}

fn best(samples: &[Sample], given: &Mapping) -> Proposal {
    let at = |place: &Mapping| {
        let given = Mapping { runs: place.runs.clone(), ..given.clone() };
        propose(Table::at(samples, &given), given)
    };
    let root = Mapping { runs: Some(Paths::default()), ..Mapping::default() };
    let mut best = at(if given.runs.is_some() { given } else { &root });
    if best.reading.mapping.run_paths().is_empty()
        && let Some(of_steps) = of_steps(samples, given, &best)
    {
        return of_steps;
    }
    let mut places = if given.runs.is_some() { Vec::new() } else { places::places(samples) };
    // Keys that are data differ from file to file, and one file alone shows them as such.
    if given.runs.is_none() && samples.len() > 1 {
        let own: Vec<_> =
            places::places(&samples[..1]).into_iter().filter(|place| !places.contains(place)).collect();
        places.extend(own);
    }
    for place in places.iter().skip(1) {
        if best.holds_as_steps(place)
            || (given.columns().next().is_none() && best.holds_as_detail(place, samples.len()))
        {
            continue;
        }
        let other = at(place);
        if other.beats(&best, given) {
            best = other;
        }
    }
    let arms = Some(places::arms(&best.table)).filter(|arms| !arms.is_empty() && given.arms.is_none());
    if arms.is_some() && !given.has(Role::Answer) && !given.has(Role::Score) && !best.table.is_known_result {
        let given = Mapping { runs: best.reading.mapping.runs.clone(), arms, ..given.clone() };
        let wide = propose(Table::at(samples, &given), given);
        if wide.reading.content.has_runs() {
            return wide;
        }
    }
    best
}

/// The reading in which the files' own records are steps, if they are.
fn of_steps(samples: &[Sample], given: &Mapping, as_runs: &Proposal) -> Option<Proposal> {
    if !given.records_are_steps()
        && (given.decides(Role::Steps) || given.has(Role::Answer) || given.has(Role::Score))
    {
        return None;
    }
    let records = Table::of_steps(samples.iter().flat_map(Sample::objects));
    let roles = StepRoles::of_records(&records);
    let is_likely = |roles: &StepRoles| {
        let is_counted = [Role::StepNumber, Role::StepKind].iter().any(|role| roles.roles.contains_key(role));
        let is_a_stream = records.len() > samples.len() && !as_runs.reading.mapping.has(Role::Steps);
        // Rows with a known answer and score are runs, whatever else they hold.
        (is_a_stream || (is_counted && (records.len() > samples.len() || !roles.lie_in_lists(&records))))
            && (!as_runs.table.is_known_result || roles.worth >= 4)
    };
    let roles = roles.filter(is_likely).or_else(|| given.records_are_steps().then(StepRoles::default))?;
    let mut mapping = Mapping { runs: Some(Paths::default()), ..given.clone() };
    mapping.set(Role::Steps, Paths::one(Mapping::RECORDS));
    roles.complete(&mut mapping);
    let mut table = Table::of_files(samples);
    for (file, sample) in samples.iter().enumerate() {
        let mut groups = Groups::default();
        sample.objects().for_each(|object| groups.push(&mapping, &Item::of(object)));
        let [folder, stem] = crate::names::folder_and_stem(&sample.path);
        let of_path = [Leaf::of_text(FILE, stem), Leaf::of_text(FOLDER, folder)];
        let runs = groups.all.iter().filter(|group| group.has_step());
        // The last step's score is the run's. Its tokens and its time are not.
        let is_a_total = |(leaf, varies): &(&Leaf, bool)| {
            !varies
                || !(mapping.has(Role::StepKind)
                    || words::any_among(&words::words(&leaf.name), words::AMOUNT))
        };
        runs.for_each(|group| {
            table.push(
                file,
                group.candidates(&mapping).filter(is_a_total).map(|(leaf, _)| leaf).chain(&of_path),
            )
        });
    }
    // The kind of an event is no object that holds its fields.
    for column in table.columns.iter_mut().filter(|_| mapping.has(Role::StepKind)) {
        column.name = words::Name::of(column.path.split_once('.').map_or(&column.path, |(_, name)| name));
    }
    (table.len() > 0).then(|| propose(table, mapping))
}

/// With each name as the files spell it.
fn respelled(given: &Mapping, table: &Table) -> Mapping {
    let spell = |path: &mut String| {
        let is_meant = |column: &&Column| is_spelled_alike(&column.path, path);
        let found = table
            .columns
            .iter()
            .filter(is_meant)
            .min_by_key(|column| column.name.is_above != path.starts_with(ABOVE));
        if let Some(column) = found.filter(|_| table.get(path).is_none() && path != Mapping::RECORDS) {
            path.clone_from(&column.path);
        }
    };
    let mut mapping = given.clone();
    let roles = mapping
        .roles
        .iter_mut()
        .filter(|(role, _)| !role.is_of_a_step())
        .filter_map(|(_, paths)| paths.as_mut());
    roles
        .chain(mapping.settings.values_mut())
        .flat_map(|paths| &mut paths.0)
        .chain(&mut mapping.condition)
        .for_each(spell);
    mapping
}

fn propose(table: Table, given: Mapping) -> Proposal {
    let mut draft = Draft { mapping: respelled(&given, &table), table: &table, doubts: Vec::new() };
    if table.len() == 0 {
        return Proposal { reading: Reading { mapping: draft.mapping, ..Reading::default() }, table };
    }
    // A mapping that names one of the answers by method means the other too.
    if let Some(Some(answers)) = draft.mapping.roles.get_mut(&Role::Answer) {
        let is_by_method =
            |column: &&Column| column.name.place_among(crate::table::columns::ANSWER_BY_METHOD).is_some();
        let by_method: Vec<_> = table.own().filter(is_by_method).map(|column| column.path.clone()).collect();
        if answers.0.len() == 1 && by_method.contains(&answers.0[0]) {
            answers.0.extend(by_method.into_iter().filter(|path| *path != given.paths(Role::Answer)[0]));
        }
    }
    let has_keys = table.get(leaves::KEY).is_some();
    let is_shared = (table.is_listed && !given.run_paths().is_empty()) || has_keys;
    if !given.records_are_steps() {
        draft.find_steps();
    }
    let is_nested = draft.mapping.has(Role::Parent);
    draft.find_dataset();
    draft.find_question();
    if !is_nested {
        draft.find_id();
    }
    draft.find_error(is_shared);
    draft.find_score(is_shared);
    draft.find_answers(is_shared);
    draft.find_unnamed_score();
    let has_outcome =
        [Role::Answer, Role::Score, Role::Steps].into_iter().any(|role| draft.mapping.has(role));
    let content = if has_outcome || draft.is_a_lone_failure() || !draft.doubts.is_empty() {
        draft.find_task_and_context();
        draft.find_links();
        draft.find_amounts(is_shared);
        draft.find_known_settings();
        if !is_nested {
            draft.find_unnamed_id();
            draft.find_own_settings();
        }
        draft.content_of_runs(&given)
    } else {
        draft.find_texts_of_samples();
        draft.find_task_and_context();
        draft.content_without_runs()
    };
    let Draft { mut mapping, mut doubts, .. } = draft;
    mapping.roles.retain(|role, paths| {
        given.decides(*role) || paths.as_ref().is_some_and(|paths| !paths.0.is_empty())
    });
    doubts.retain(|_| content.has_runs());
    Proposal { reading: Reading { mapping, content, doubts }, table }
}

impl Proposal {
    /// Whether `place` lies within what this reads as steps or nested runs.
    fn holds_as_steps(&self, place: &Mapping) -> bool {
        let mapping = &self.reading.mapping;
        let lists = [Role::Steps, Role::Children].map(|role| mapping.paths(role)).concat();
        self.path_to(place).is_some_and(|below| lists.iter().any(|list| leaves::is_within(below, list)))
    }

    /// The way from this one's runs down to those of `place`, if they lie within them.
    fn path_to<'p>(&self, place: &'p Mapping) -> Option<&'p str> {
        let other = place.run_paths().first()?;
        match self.reading.mapping.run_paths().first() {
            None => Some(other),
            Some(own) => other.strip_prefix(own.as_str())?.strip_prefix('.'),
        }
    }

    /// Within runs that have answers of their own, only something with steps could make better ones.
    fn holds_as_detail(&self, place: &Mapping, files: usize) -> bool {
        let is_plain =
            |column: &Column| column.is_plain() && !column.path.contains('.') && !column.name.is_above;
        let is_answered = self.reading.content.has_runs() && self.column(Role::Answer).is_some_and(is_plain);
        let Some(below) = self.path_to(place).filter(|_| is_answered && self.table.file_count() == files)
        else {
            return false;
        };
        let Some(parent) = self.table.get(below) else { return false };
        let is_a_list = |column: &Column| column.is_mostly(&[table::Kind::Records]);
        parent.is_mostly(&[table::Kind::Object])
            && !self.table.own().any(|column| is_a_list(column) && leaves::is_within(&column.path, below))
    }

    /// How much it finds in the records themselves.
    fn worth(&self) -> i32 {
        let roles = [
            (Role::Steps, 4),
            (Role::Score, 3),
            (Role::Answer, 3),
            (Role::Expected, 1),
            (Role::Id, 1),
            (Role::Question, 1),
        ];
        let found =
            roles.into_iter().filter(|(role, _)| self.column(*role).is_some_and(|it| !it.name.is_above));
        found.map(|(_, worth)| worth).sum()
    }

    fn column(&self, role: Role) -> Option<&Column> {
        self.table.get(self.reading.mapping.paths(role).first()?)
    }

    fn rank(&self) -> u8 {
        match self.reading.content {
            Content::Logs | Content::Chats | Content::Results => 4,
            Content::Dataset => 3,
            Content::Unclear => 2,
            Content::Totals => 1,
            Content::Other => 0,
        }
    }

    /// `other` is no deeper than this one.
    fn beats(&self, other: &Self, given: &Mapping) -> bool {
        let lacking =
            |it: &Self| it.reading.mapping.columns().filter(|path| it.table.get(path).is_none()).count();
        if given.columns().next().is_some() && lacking(self) != lacking(other) {
            return lacking(self) < lacking(other);
        }
        if self.rank() == 4
            && other.rank() == 4
            && self.table.file_count() != other.table.file_count()
            && self.worth() >= other.worth()
        {
            return self.table.file_count() > other.table.file_count();
        }
        if self.rank() != other.rank() || self.rank() < 4 {
            return (self.rank(), self.table.len() > 1 && other.table.has_one_row_a_file())
                > (other.rank(), false);
        }
        let Some(below) = other.path_to(&self.reading.mapping) else {
            return (self.worth(), self.table.len()) > (other.worth(), other.table.len());
        };
        let (mapping, first) = (&self.reading.mapping, below.split('.').next().unwrap_or_default());
        let paths = mapping.run_paths();
        // What the outer record has outside this place: with any of it, the inner records are only its details.
        let is_outside = |column: &&Column| {
            let is_inside = |path: &String| {
                path.split('.').any(|part| part != "*" && column.path.split('.').next() == Some(part))
            };
            let is_keyed = first == "*" && column.path.contains('.');
            !(is_keyed || column.name.is_numbered || column.name.is_above || paths.iter().any(is_inside))
        };
        let [answer, score, steps] = [Role::Answer, Role::Score, Role::Steps]
            .map(|role| other.column(role).filter(is_outside).is_some());
        let has_own = |role| self.column(role).is_some_and(|it| !it.name.is_above);
        let is_many = self.table.len() > other.table.len();
        let is_keyed = self.table.get(leaves::KEY).is_some();
        match () {
            _ if mapping.has(Role::Children) || mapping.has(Role::Parent) => !steps,
            _ if !(is_many || is_keyed || self.table.is_listed) => false,
            _ if !(answer || score || steps) => true,
            // A file's header may state a mean under the name of the rows' score.
            _ => {
                other.table.has_one_row_a_file()
                    && !answer
                    && !steps
                    && is_many
                    && (has_own(Role::Score) || has_own(Role::Steps) || has_own(Role::Expected))
                    && self.worth() > other.worth()
            }
        }
    }
}
