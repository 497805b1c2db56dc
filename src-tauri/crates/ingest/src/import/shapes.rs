//! Files in no known format: which are of one shape, and the mapping that each shape is read by.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, BufRead};
use std::path::Path;

use fathom_formats::{Error as Refusal, Format, Sample, Shape};
use fathom_store::{SourceFile, Sources, Writer};
use fathom_study::Result;
use fathom_trace::{Key, MappedTable, Mapping, Reading};

use super::changes::Changes;
use super::progress::Progress;
use crate::ImportPhase;
use crate::demo::recognise as demo;

/// How much of a shape is looked at to work out its mapping.
const MOST_FILES: usize = 48;
const MOST_BYTES: u64 = 64 << 20;
/// Before the folder of a mapping file that does not say which files it is for.
pub const UNDER: &str = "under ";

pub enum Recognised {
    Known(Format),
    Other(Box<Sample>, Shape),
}

/// `open` gives the file's text, as often as it is needed.
pub fn recognise<R: BufRead>(
    path: &str,
    open: impl Fn() -> io::Result<R>,
) -> std::result::Result<Recognised, Refusal> {
    match fathom_formats::recognise(open()?) {
        Err(Refusal::Unrecognised(_)) => {
            let sample = Sample::of(path, open()?)?;
            let mut shape = Shape::of(&sample);
            // A file that breaks off is still read, as far as it goes.
            if demo::is_table(open()?).unwrap_or(false) {
                shape.key = demo::table_shape();
            }
            Ok(Recognised::Other(Box::new(sample), shape))
        }
        known => known.map(Recognised::Known),
    }
}

/// A file of some shape, as far as choosing its mapping needs.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub path: &'a str,
    pub columns: &'a str,
    pub source: i64,
    pub bytes: u64,
}

/// The same files whatever the order of import: one with each set of columns, then namesakes from each folder.
pub fn sample<R: BufRead>(members: &[Member], text: impl Fn(i64) -> R) -> Vec<Sample> {
    let mut ordered = members.to_vec();
    ordered.sort_by_cached_key(|it| {
        (Key::of(&[it.path.rsplit(['/', '\\']).next().unwrap_or_default()]), it.path, -it.source)
    });
    ordered.dedup_by_key(|it| it.path);
    let (mut seen, mut bytes) = (BTreeSet::new(), 0);
    let (first, rest): (Vec<Member>, Vec<Member>) =
        ordered.into_iter().partition(|it| seen.insert(it.columns));
    let chosen = first.into_iter().chain(rest).take(MOST_FILES).enumerate().take_while(|(at, it)| {
        bytes += it.bytes;
        *at < 2 || bytes <= MOST_BYTES
    });
    let mut chosen: Vec<_> = chosen.map(|(_, member)| member).collect();
    chosen.sort_by_key(|member| member.path);
    chosen.iter().filter_map(|member| Sample::of(member.path, text(member.source)).ok()).collect()
}

/// The one of the user's mappings, latest first, that is for these files: one that was made for their columns, or lay
/// in a folder above them, or names two or more fields of a table whose names are not known.
pub fn users_mapping<'t>(
    tables: &'t [MappedTable],
    columns: &[&str],
    samples: &[Sample],
) -> Option<&'t MappedTable> {
    let fits = |table: &MappedTable| fathom_formats::missing_fields(samples, &table.mapping).is_empty();
    let is_above = |table: &&MappedTable| {
        let folder = table.columns.strip_prefix(UNDER);
        folder.is_some_and(|folder| samples.iter().any(|it| Path::new(&it.path).starts_with(folder)))
            && fits(table)
    };
    let is_named = |table: &&MappedTable| {
        let is_general = !table.columns.starts_with(UNDER) && table.mapping.columns().count() >= 2;
        is_general && fits(table) && samples.first().is_some_and(|sample| !Shape::of(sample).is_known)
    };
    let made_for = tables.iter().find(|table| columns.contains(&table.columns.as_str()));
    made_for.or_else(|| tables.iter().find(is_above)).or_else(|| tables.iter().find(is_named))
}

pub fn reading_of(tables: &[MappedTable], columns: &[&str], samples: &[Sample]) -> Reading {
    let given = users_mapping(tables, columns, samples).map(|table| &table.mapping);
    fathom_formats::infer(samples, given.unwrap_or(&Mapping::default()))
}

/// Its shape's key and its own columns; None for a known format.
pub type FileShape = Option<(Key, String)>;
/// By source file.
pub type Shapes = HashMap<i64, FileShape>;

/// Works out again the mapping of each shape that has gained or lost a file, or of all if the user's have changed.
/// Files whose mapping changes are added to `changes`.
pub fn renew(
    changes: &mut Changes,
    shapes: &mut Shapes,
    tables: &[MappedTable],
    (sources, writer): (&Sources, &Writer),
    progress: &Progress,
) -> Result<()> {
    for source_file in changes
        .unread
        .iter()
        .filter(|source_file| !shapes.contains_key(&source_file.number))
        .collect::<Vec<_>>()
    {
        progress.report(ImportPhase::Reading, Some(&source_file.path), 0, 0)?;
        let shape = match recognise(&source_file.path, || Ok(sources.text(source_file.source))) {
            Ok(Recognised::Other(_, shape)) => Some((shape.key, shape.columns)),
            Err(Refusal::Io(error)) => return Err(error.into()),
            _ => None,
        };
        shapes.insert(source_file.number, shape);
    }
    let is_all = writer.replace_mappings(tables)? != tables;
    let lost = changes.stale.iter().filter_map(|file| Some(file.shape.as_ref()?.0));
    let gained =
        changes.unread.iter().filter_map(|source_file| Some(shapes[&source_file.number].as_ref()?.0));
    let touched: BTreeSet<_> = lost.chain(gained).collect();
    let kept = changes.current.iter().map(|(file, source_file)| (source_file, &file.shape));
    let all =
        kept.chain(changes.unread.iter().map(|source_file| (source_file, &shapes[&source_file.number])));
    let mut members: BTreeMap<Key, Vec<Member>> = touched.iter().map(|key| (*key, Vec::new())).collect();
    for (SourceFile { path, source, bytes, .. }, shape) in all {
        if let Some((key, columns)) = shape.as_ref().filter(|(key, _)| is_all || touched.contains(key)) {
            members.entry(*key).or_default().push(Member { path, columns, source: *source, bytes: *bytes });
        }
    }
    let mut remapped = BTreeSet::new();
    for (key, members) in members {
        progress.report(ImportPhase::Reading, members.first().map(|it| it.path), 0, 0)?;
        let columns: Vec<_> = members.iter().map(|member| member.columns).collect();
        let samples = sample(&members, |source| sources.text(source));
        let reading = (!members.is_empty()).then(|| reading_of(tables, &columns, &samples));
        let before = writer.replace_reading(key, reading.as_ref())?;
        let applied = |reading: Option<Reading>| reading.map(|it| (it.mapping, it.content));
        if applied(before) != applied(reading) {
            remapped.insert(key);
        }
    }
    shapes.extend(
        changes.read_again(|file| file.shape.as_ref().is_some_and(|(key, _)| remapped.contains(key))),
    );
    Ok(())
}
