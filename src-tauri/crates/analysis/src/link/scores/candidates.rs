//! The rows that a log's id, question or file name points at.

use std::collections::HashMap;

use fathom_trace::JoinBasis;

use super::{Answers, ID_IN_PATH, JoinStrengths, NAMED, ResultsTable, SAME_ID, SAME_QUESTION};
use crate::link::are_neighbours;
use crate::link::batch::{Batch, Brief, differ};
use crate::link::condition::ModelFit;
use crate::link::nearness::components;

/// A name or id that fits more rows than this points at none of them.
const MAX_RIVALS: usize = 64;

impl ResultsTable {
    pub(super) fn by_id(&self, logs: &Batch, fits: &[Vec<Option<ModelFit>>]) -> JoinStrengths {
        let mut evidence = JoinStrengths::new();
        let mut agreed: HashMap<&str, bool> = HashMap::new();
        for (position, log) in logs.briefs.iter().enumerate() {
            let stated = log.sample.iter().map(|id| (&**id, (JoinBasis::SampleId, SAME_ID)));
            let in_path = log.path_samples.iter().map(|id| (id.as_str(), (JoinBasis::Path, ID_IN_PATH)));
            for (id, found) in stated.chain(in_path) {
                let rows =
                    self.by_sample.get(id).into_iter().flatten().map(|row| (*row, &self.rows.briefs[*row]));
                let fitting = |row: &Brief| {
                    fits[log.condition][row.condition].is_some() && !differ(&row.repeat, &log.repeat)
                };
                let rows: Vec<_> = rows.filter(|(_, row)| fitting(row)).take(MAX_RIVALS + 1).collect();
                for (row_position, row) in rows.iter().filter(|_| rows.len() <= MAX_RIVALS) {
                    evidence.entry((*row_position, position)).or_insert(found);
                    let answers = self.compare(row, log);
                    if matches!(answers, Answers::Agree | Answers::Differ) {
                        *agreed.entry(id).or_default() |= answers == Answers::Agree;
                    }
                }
            }
        }
        // Another run of the same samples agrees wherever both were right. Many differing answers give it away.
        let differing = agreed.values().filter(|agreed| !**agreed).count();
        if differing >= 3 && differing * 4 > agreed.len() {
            evidence.retain(|(row, log), _| {
                self.compare(&self.rows.briefs[*row], &logs.briefs[*log]) == Answers::Differ
            });
        }
        evidence
    }

    /// A question that several samples share names none of them.
    pub(super) fn by_question(&self, logs: &Batch, fits: &[Vec<Option<ModelFit>>]) -> JoinStrengths {
        let mut evidence = JoinStrengths::new();
        for (position, log) in logs.briefs.iter().enumerate() {
            let rows = log.question.and_then(|question| self.by_question.get(&question));
            let Some(rows) = rows.filter(|rows| rows.len() <= MAX_RIVALS) else { continue };
            let sample = |row: &usize| &self.rows.briefs[*row].sample;
            let is_one_sample = rows.len() == 1
                || rows.iter().all(|row| sample(row).is_some() && sample(row) == sample(&rows[0]));
            let fitting = rows.iter().filter(|row| {
                is_one_sample && fits[log.condition][self.rows.briefs[**row].condition].is_some()
            });
            evidence.extend(fitting.map(|row| ((*row, position), (JoinBasis::Text, SAME_QUESTION))));
        }
        evidence
    }

    /// A folder's one result, beside its one log.
    pub(super) fn by_folder(&self, logs: &Batch) -> JoinStrengths {
        let folder = |batch: &'_ Batch| {
            Some(
                tail(&batch.files.first().filter(|_| batch.briefs.len() == 1)?.path, usize::MAX)
                    .split_once('/')?
                    .1
                    .to_owned(),
            )
        };
        let is_one_run = folder(&self.rows).is_some() && folder(&self.rows) == folder(logs);
        JoinStrengths::from_iter(is_one_run.then_some(((0, 0), (JoinBasis::Path, ID_IN_PATH))))
    }

    pub(super) fn by_name(&self, logs: &Batch, fits: &[Vec<Option<ModelFit>>]) -> JoinStrengths {
        let mut evidence = JoinStrengths::new();
        for (position, log) in logs.briefs.iter().enumerate() {
            let is_beside = || are_neighbours(&self.rows.files[0].path, &logs.files[log.file].path);
            for row in log
                .run_id
                .and_then(|id| self.by_run_id.get(&id))
                .into_iter()
                .flatten()
                .filter(|_| is_beside())
            {
                evidence.insert((*row, position), (JoinBasis::FileName, NAMED));
            }
        }
        // A row may name the folder that holds its log alone.
        let files = logs.briefs.iter().map(|log| logs.files[log.file].path.as_str()).enumerate();
        let folder = files
            .clone()
            .filter(|_| logs.briefs.len() == 1)
            .filter_map(|(at, path)| Some((at, path.rsplit_once(['/', '\\'])?.0)));
        for (position, path) in files.chain(folder).filter(|_| !self.by_log_name.is_empty()) {
            let log = &logs.briefs[position];
            let in_place = self.by_log_folder_and_name.get(&tail(path, 2));
            // A log that was moved is known by its name alone, if that name stands for one file.
            let name_of = |row: &usize| &self.rows.briefs[*row].log_name;
            let is_one_file = |rows: &&Vec<usize>| rows.iter().all(|row| name_of(row) == name_of(&rows[0]));
            let rows = in_place.or_else(|| self.by_log_name.get(&tail(path, 1)).filter(is_one_file));
            for row in rows.filter(|rows| rows.len() <= MAX_RIVALS).into_iter().flatten() {
                let name = name_of(row).as_deref().unwrap_or_default();
                let shared =
                    (1..=components(name).count().min(16)).take_while(|n| tail(name, *n) == tail(path, *n));
                if in_place.is_some() || fits[log.condition][self.rows.briefs[*row].condition].is_some() {
                    evidence.insert((*row, position), (JoinBasis::FileName, NAMED * shared.count() as i64));
                }
            }
        }
        evidence
    }
}

/// A path's last parts, without the extensions that a log may gain or lose.
pub(super) fn tail(path: &str, parts: usize) -> String {
    let path = [".gz", ".jsonl", ".json"].iter().fold(path, |path, ending| path.trim_end_matches(ending));
    components(path).rev().take(parts).collect::<Vec<_>>().join("/")
}
