//! Finds results tables that are copies of each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fathom_analysis::link::{Grading, Outline, are_neighbours, copy_claims};
use fathom_store::File;
use fathom_study::Result;
use fathom_trace::EntryKind;

use super::link::Linker;

/// How many of its first rows show what a table is.
const OUTLINED_ROWS: usize = 16;
/// A value that more tables than this share, such as the first sample's right answer, is no sign of a copy.
const MOST_NAMESAKES: usize = 64;

fn holds_one_run(file: &File) -> bool {
    file.entries.clone().count() == 1
}

/// Files of one shape and one run each make one table for each folder.
fn as_tables<'f>(files: &[&'f File]) -> Vec<Vec<&'f File>> {
    let mut tables: BTreeMap<_, Vec<&File>> = BTreeMap::new();
    for (at, file) in files.iter().copied().enumerate() {
        let shape = file.shape.as_ref().map(|(key, _)| key);
        let place = (Path::new(&file.path).parent(), shape, (!holds_one_run(file)).then_some(at));
        tables.entry(place).or_default().push(file);
    }
    tables.into_values().collect()
}

impl Linker<'_> {
    pub(super) fn claim_copies(&mut self, files: &[File], has_lost_a_table: bool) -> Result<()> {
        let tables: Vec<_> = files.iter().filter(|file| file.kind == Some(EntryKind::Row)).collect();
        if !has_lost_a_table && !tables.iter().any(|table| self.is_new(table)) {
            return Ok(());
        }
        let outline =
            |table: &&File| self.writer.entries(&Vec::from_iter(table.entries.clone().take(OUTLINED_ROWS)));
        let outlines =
            tables.iter().map(|table| Ok(Outline::of(&outline(table)?))).collect::<Result<Vec<_>>>()?;
        let (mut by_mark, mut by_folder): (BTreeMap<_, BTreeSet<_>>, BTreeMap<_, BTreeSet<_>>) =
            Default::default();
        for (at, outline) in outlines.iter().enumerate() {
            outline.marks.iter().for_each(|mark| by_mark.entry(mark).or_default().extend([at]));
            by_folder.entry(Path::new(&tables[at].path).parent()).or_default().insert(at);
        }
        let pairs_among = |group: &BTreeSet<usize>| {
            let few = group.iter().filter(|_| group.len() <= MOST_NAMESAKES);
            Vec::from_iter(few.flat_map(|a| group.range(..a).map(|b| (*a, *b))))
        };
        let shape = |at: usize| tables[at].shape.as_ref().map(|(key, _)| key);
        let in_other_forms = by_folder.values().flat_map(pairs_among).filter(|(a, b)| shape(*a) != shape(*b));
        let mut pairs: BTreeSet<_> = by_mark.values().flat_map(pairs_among).chain(in_other_forms).collect();
        pairs.retain(|(a, b)| {
            (self.is_new(tables[*a]) || self.is_new(tables[*b])) && tables[*a].path != tables[*b].path
        });
        let pairs = Vec::from_iter(pairs);
        for of_one in pairs.chunk_by(|a, b| a.0 == b.0) {
            let own = self.batch(&[tables[of_one[0].0]])?;
            for (_, other) in of_one {
                self.add(&copy_claims(&own, &self.batch(&[tables[*other]])?))?;
            }
        }
        let having = |kind: (bool, bool)| {
            let fitting =
                tables.iter().zip(&outlines).filter(|(_, it)| (it.has_answers, it.has_scores) == kind);
            Vec::from_iter(fitting.map(|(table, _)| *table))
        };
        self.claim_listings(&tables)?;
        self.claim_gradings(&having((false, true)), &as_tables(&having((true, false))))
    }

    /// A table may list the runs that a folder beside it holds one to a file.
    fn claim_listings(&mut self, files: &[&File]) -> Result<()> {
        let (folders, tables): (Vec<_>, Vec<_>) = as_tables(files).into_iter().partition(|it| it.len() > 1);
        for folder in folders {
            let is_near = |table: &&Vec<&File>| {
                !holds_one_run(table[0])
                    && (tables.len() <= MOST_NAMESAKES || are_neighbours(&table[0].path, &folder[0].path))
            };
            let is_new = folder.iter().any(|file| self.is_new(file));
            let near: Vec<_> =
                tables.iter().filter(is_near).filter(|it| is_new || self.is_new(it[0])).collect();
            if (1..=MOST_NAMESAKES).contains(&near.len()) {
                let own = self.batch(&folder)?;
                for table in near {
                    self.add(&copy_claims(&own, &self.batch(table)?))?;
                }
            }
        }
        Ok(())
    }

    /// Any new or lost table may change which fits best, so these claims are all made afresh.
    fn claim_gradings(&mut self, scores: &[&File], answers: &[Vec<&File>]) -> Result<()> {
        let mut gradings = Vec::new();
        for table in scores {
            let near: Vec<_> =
                answers.iter().filter(|other| are_neighbours(&table.path, &other[0].path)).collect();
            if near.is_empty() {
                continue;
            }
            let is_of_answers =
                |entry: i64| near.iter().copied().flatten().any(|other| other.entries.contains(&entry));
            for claim in self.writer.take_claims(table)? {
                let is_grading = claim.basis == fathom_trace::JoinBasis::SampleId;
                match is_grading && (is_of_answers(claim.subject) || is_of_answers(claim.target)) {
                    true => self.withdrawn.extend([claim]),
                    false => self.writer.add_claim(&claim)?,
                }
            }
            let own = self.batch(&[table])?;
            for other in near.iter().filter(|_| near.len() <= MOST_NAMESAKES) {
                gradings.extend(Grading::of(&own, &self.batch(other)?));
            }
        }
        self.add(&Grading::settle(gradings))?;
        self.drop_lapsed_claims();
        Ok(())
    }
}
