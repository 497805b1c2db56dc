//! Runs that are spread over several files, which are joined into one source.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek};
use std::path::{Component, Path, PathBuf};

use fathom_formats::limits::MAX_VALUE_BYTES;
use fathom_formats::{
    ATIF, AtifLinks, CLAUDE_CODE, Format, Joiner, RLMFLOW, atif_links, is_harbor_trial, open_text, recognise,
};
use walkdir::WalkDir;

use super::sessions::Sessions;

const MANIFEST: &str = "graph.json";
/// What a workspace holds of each agent, and is not a copy of something else in it.
const AGENT_FILES: [(&str, &str); 3] =
    [("session", "agent.json"), ("session", "session.jsonl"), ("context", "context.txt")];

/// Later versions keep an agent's folder inside its parent's, all under this one.
const AGENT_TREE: &str = "agents";
const TRIAL_RESULTS: [&str; 2] = ["result.json", "results.json"];

/// The name that a file goes by in the joined text, and where it is.
pub type Companion = (String, PathBuf);

#[derive(Default)]
pub struct Companions {
    is_manifest: HashMap<PathBuf, bool>,
    /// For each folder that was searched, its trajectories and their session ids.
    sessions: HashMap<PathBuf, Vec<(PathBuf, String)>>,
    claude_code: Sessions,
}

impl Companions {
    /// The file that leads the run that `file` is a part of.
    pub fn manifest_over(&mut self, file: &Path) -> Option<PathBuf> {
        if let Some(session) = self.claude_code.over(file) {
            return Some(session);
        }
        let trajectory = file.with_file_name("agent").join("trajectory.json");
        if TRIAL_RESULTS.iter().any(|name| file.ends_with(name)) && links(&trajectory).is_some() {
            return (trial_of(&trajectory)? == file).then_some(trajectory);
        }
        let is_for_agents = |folder: &&Path| folder.ends_with("session") || folder.ends_with("context");
        let flat = file.ancestors().nth(2).filter(is_for_agents);
        let trees = file.ancestors().skip(2).filter(|folder| folder.ends_with(AGENT_TREE));
        let summary = Some(file).filter(|file| file.ends_with("latest.json"));
        let mut manifests =
            flat.into_iter().chain(trees).chain(summary).map(|it| it.with_file_name(MANIFEST));
        let is_manifest = |path: &PathBuf| {
            path.is_file()
                && File::open(path)
                    .and_then(open_text)
                    .is_ok_and(|text| recognise(text).ok() == Some(RLMFLOW))
        };
        manifests.find(|manifest| *self.is_manifest.entry(manifest.clone()).or_insert_with_key(is_manifest))
    }

    /// The other files of the run that `file` leads.
    pub fn of(&mut self, file: &Path, format: Format) -> Vec<Companion> {
        let folder = file.parent().unwrap_or(file);
        match format {
            RLMFLOW if file.ends_with(MANIFEST) => workspace(folder),
            CLAUDE_CODE => self.claude_code.sub_agents(file),
            ATIF => {
                let trial = trial_of(file).map(|path| ("the trial’s result".into(), path));
                self.trajectories(file, folder).into_iter().chain(trial).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A path in a log is followed only downwards, and only to another trajectory.
    fn trajectories(&mut self, file: &Path, folder: &Path) -> Vec<Companion> {
        let (mut found, mut seen) = (Vec::new(), HashSet::from([file.to_owned()]));
        let mut wanted = links(file).map(|links| links.wanted).unwrap_or_default();
        wanted.reverse();
        while let Some((path, session)) = wanted.pop() {
            let is_below = |path: &&str| {
                Path::new(path).components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
            };
            let by_path =
                path.as_deref().filter(is_below).map(|path| folder.join(path)).filter(|path| path.is_file());
            let Some(other) = by_path.or_else(|| self.only_one_of(session.as_deref()?, folder)) else {
                continue;
            };
            if let Some(links) = seen.insert(other.clone()).then(|| links(&other)).flatten() {
                wanted.extend(links.wanted.into_iter().rev());
                found.push((path.or(session).unwrap_or_default(), other));
            }
        }
        found
    }

    /// Renamed files can still be told by their session, unless several share it.
    fn only_one_of(&mut self, session: &str, folder: &Path) -> Option<PathBuf> {
        let known = self.sessions.entry(folder.to_owned()).or_insert_with(|| {
            let files =
                listed(folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == "json"));
            files.filter_map(|path| Some((path.clone(), links(&path)?.session?))).collect()
        });
        let mut fitting = known.iter().filter(|(_, other)| other == session);
        fitting.next().filter(|_| fitting.next().is_none()).map(|(path, _)| path.clone())
    }
}

pub fn listed(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Harbor keeps a trial's result beside the folder of its agent.
fn trial_of(trajectory: &Path) -> Option<PathBuf> {
    let agent = trajectory.parent().filter(|_| trajectory.ends_with("agent/trajectory.json"))?;
    let mut results = TRIAL_RESULTS.iter().map(|name| agent.with_file_name(name));
    results.find(|path| text_of(path).is_some_and(|text| is_harbor_trial(&text)))
}

fn links(path: &Path) -> Option<AtifLinks> {
    atif_links(&text_of(path)?)
}

fn text_of(path: &Path) -> Option<String> {
    let mut text = Vec::new();
    let file = File::open(Some(path).filter(|path| path.is_file())?);
    file.and_then(open_text).and_then(|file| file.take(MAX_VALUE_BYTES).read_to_end(&mut text)).ok()?;
    Some(String::from_utf8_lossy(&text).into_owned())
}

fn workspace(folder: &Path) -> Vec<Companion> {
    let agents = listed(&folder.join("session"));
    let agents = agents.iter().filter_map(|path| path.file_name()?.to_str());
    let names = agents.flat_map(|agent| AGENT_FILES.map(|(kind, file)| format!("{kind}/{agent}/{file}")));
    let tree = WalkDir::new(folder.join(AGENT_TREE)).sort_by_file_name().into_iter().flatten();
    let in_tree = tree
        .filter(|entry| entry.file_name() == "agent.json" || entry.file_name() == "session.jsonl")
        .filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_str()?.to_owned()));
    names
        .chain(in_tree)
        .map(|name| (folder.join(&name), name))
        .filter(|(path, _)| path.is_file())
        .map(|(path, name)| (name, path))
        .collect()
}

/// The joined text. A companion that cannot be read is handed to `left_out`.
pub fn join(
    file: &Path,
    format: Option<Format>,
    companions: &[Companion],
    mut left_out: impl FnMut(&Path, io::Error),
) -> io::Result<File> {
    let (out, first) = (BufWriter::new(tempfile::tempfile()?), File::open(file)?);
    let mut joiner =
        if format == Some(CLAUDE_CODE) { Joiner::of_lines(out, first) } else { Joiner::new(out, first) }?;
    for (name, path) in companions {
        if let Err(error) = File::open(path).and_then(|companion| joiner.add(name, companion)) {
            left_out(path, error);
        }
    }
    rewound(joiner)
}

pub fn rewound(joiner: Joiner<BufWriter<File>>) -> io::Result<File> {
    let mut file = joiner.finish().into_inner()?;
    file.rewind()?;
    Ok(file)
}
