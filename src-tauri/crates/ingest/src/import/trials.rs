//! The folder of a Harbor trial, which is one run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use fathom_formats::harbor_steps;
use fathom_study::FileAccess;
use walkdir::WalkDir;

use super::companions::{Companion, format_of, listed, text_of};

const RESULTS: [&str; 2] = ["result.json", "results.json"];
/// What Harbor itself writes beside the result.
const OWN_FILES: [&str; 5] = ["config.json", "lock.json", "trial.log", "exception.txt", "verifier"];
const AGENT: &str = "agent";
const STEPS: &str = "steps";
/// How far into an agent's folder its log is looked for.
const LOG_DEPTH: usize = 2;

#[derive(Clone)]
pub struct Trial {
    pub result: PathBuf,
    /// One for each step that has one, in order.
    pub logs: Vec<Companion>,
}

impl Trial {
    /// The file under whose path it is imported.
    pub fn lead(&self) -> &Path {
        self.logs.first().map_or(&self.result, |(_, log)| log)
    }
}

/// By the folders that were searched.
#[derive(Default)]
pub struct Trials(HashMap<PathBuf, Option<Trial>>);

impl Trials {
    /// The trial that `file` is a part of. The files of an agent whose log was not found stand for themselves.
    pub fn over(&mut self, files: &FileAccess, file: &Path) -> Option<Trial> {
        file.ancestors().skip(1).find_map(|folder| {
            let mut parts = file.strip_prefix(folder).ok()?.iter().filter_map(|part| part.to_str());
            let first = parts.next()?;
            let kind = if first == STEPS { parts.nth(1)? } else { first };
            if kind != AGENT && !OWN_FILES.contains(&kind) && !RESULTS.contains(&kind) {
                return None;
            }
            let trial = self.0.entry(folder.to_owned()).or_insert_with(|| find(files, folder)).as_ref()?;
            let is_part = match kind {
                AGENT => !trial.logs.is_empty(),
                _ => trial.result == file || !RESULTS.contains(&kind),
            };
            is_part.then(|| trial.clone())
        })
    }
}

fn find(files: &FileAccess, folder: &Path) -> Option<Trial> {
    let mut results = RESULTS.iter().map(|name| folder.join(name));
    let (order, result) = results.find_map(|path| {
        let text = text_of(files, &path).filter(|text| text.contains("\"trial_name\""))?;
        Some((harbor_steps(&text)?, path))
    })?;
    let mut steps = listed(&folder.join(STEPS));
    steps.sort_by_key(|step| order.iter().position(|name| step.ends_with(name)).unwrap_or(order.len()));
    let agents = [folder.to_owned()].into_iter().chain(steps).map(|parent| parent.join(AGENT));
    let named = |log: PathBuf| {
        let parts: Option<Vec<_>> = log.strip_prefix(folder).ok()?.iter().map(|part| part.to_str()).collect();
        Some((parts?.join("/"), log))
    };
    Some(Trial { result, logs: agents.filter_map(|agent| log_in(files, &agent)).filter_map(named).collect() })
}

/// Its `trajectory.json`, or else its only file in a known format.
fn log_in(files: &FileAccess, agent: &Path) -> Option<PathBuf> {
    let standard = agent.join("trajectory.json");
    if format_of(files, &standard).is_some() {
        return Some(standard);
    }
    let found = WalkDir::new(agent).max_depth(LOG_DEPTH).into_iter().flatten().map(|entry| entry.into_path());
    let is_json = |path: &PathBuf| path.extension().is_some_and(|it| it == "json" || it == "jsonl");
    let mut known = found.filter(is_json).filter(|path| format_of(files, path).is_some());
    known.next().filter(|_| known.next().is_none())
}
