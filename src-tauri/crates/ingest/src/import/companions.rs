//! Runs that are spread over several files, which are joined into one source.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek};
use std::path::{Component, Path, PathBuf};

use fathom_formats::limits::MAX_VALUE_BYTES;
use fathom_formats::{
    ATIF, AtifLinks, CLAUDE_CODE, Format, Joiner, RLMFLOW, VERIFIERS, atif_links, open_text, recognise,
    verifiers_heading,
};
use fathom_study::FileAccess;
use walkdir::WalkDir;

use super::sessions::Sessions;
use super::trials::Trials;

const MANIFEST: &str = "graph.json";
/// What a workspace holds of each agent, and is not a copy of something else in it.
const AGENT_FILES: [(&str, &str); 3] =
    [("session", "agent.json"), ("session", "session.jsonl"), ("context", "context.txt")];

/// Later versions keep an agent's folder inside its parent's, all under this one.
const AGENT_TREE: &str = "agents";
/// Each results file of verifiers, and the file beside it that holds its settings.
const VERIFIERS_FILES: [(&str, &str); 2] =
    [("results.jsonl", "metadata.json"), ("traces.jsonl", "configs/resolved/eval.json")];
/// A trajectory names its format this early.
const PEEK_BYTES: u64 = 1 << 16;

/// The name that a file goes by in the joined text, and where it is.
pub type Companion = (String, PathBuf);

#[derive(Default)]
pub struct Companions {
    files: FileAccess,
    is_manifest: HashMap<PathBuf, bool>,
    /// For each folder that was searched, its trajectories and their session ids.
    sessions: HashMap<PathBuf, Vec<(PathBuf, String)>>,
    claude_code: Sessions,
    /// For each folder that was searched, the files that its trajectories refer to, each with the one that leads it.
    leaders: HashMap<PathBuf, HashMap<PathBuf, PathBuf>>,
    trials: Trials,
}

/// The files that are read as one text.
pub enum Parts {
    /// The first names the format.
    Files(PathBuf, Vec<Companion>),
    /// A heading for a file of JSON Lines.
    Headed(String),
    /// The files that follow one of JSON Lines.
    AfterLines(Vec<Companion>),
}

impl Companions {
    /// A file that `files` does not allow is taken not to be there.
    pub fn among(files: FileAccess) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn files(&self) -> &FileAccess {
        &self.files
    }

    /// The file that leads the run that `file` is a part of.
    pub fn manifest_over(&mut self, file: &Path) -> Option<PathBuf> {
        if let Some(session) = self.claude_code.over(&self.files, file) {
            return Some(session);
        }
        if let Some(trial) = self.trials.over(&self.files, file) {
            return Some(trial.lead().to_owned());
        }
        results_described_by(&self.files, file).or_else(|| self.workspace_over(file))
    }

    /// The trajectory that has `file` as a sub-agent's or as a sequel.
    pub fn leader_of(&mut self, file: &Path) -> Option<PathBuf> {
        let mut folders =
            file.ancestors().skip(1).take(if may_be_a_trajectory(&self.files, file) { 2 } else { 0 });
        folders.find_map(|folder| {
            if !self.leaders.contains_key(folder) {
                let leaders = self.leaders_in(folder);
                self.leaders.insert(folder.to_owned(), leaders);
            }
            self.leaders[folder].get(file).cloned()
        })
    }

    fn leaders_in(&mut self, folder: &Path) -> HashMap<PathBuf, PathBuf> {
        let mut led = Vec::new();
        let mut files = listed(folder);
        files.retain(|file| may_be_a_trajectory(&self.files, file));
        for file in files {
            led.extend(self.trajectories(&file).into_iter().map(|(_, part)| (part, file.clone())));
        }
        let parts: HashSet<_> = led.iter().map(|(part, _)| part.clone()).collect();
        led.into_iter().filter(|(_, leader)| !parts.contains(leader)).collect()
    }

    fn workspace_over(&mut self, file: &Path) -> Option<PathBuf> {
        let is_for_agents = |folder: &&Path| folder.ends_with("session") || folder.ends_with("context");
        let flat = file.ancestors().nth(2).filter(is_for_agents);
        let trees = file.ancestors().skip(2).filter(|folder| folder.ends_with(AGENT_TREE));
        let summary = Some(file).filter(|file| file.ends_with("latest.json"));
        let mut manifests =
            flat.into_iter().chain(trees).chain(summary).map(|it| it.with_file_name(MANIFEST));
        let is_manifest = |path: &PathBuf| format_of(&self.files, path) == Some(RLMFLOW);
        manifests.find(|manifest| *self.is_manifest.entry(manifest.clone()).or_insert_with_key(is_manifest))
    }

    /// None if the run that `file` leads is all in it.
    pub fn of(&mut self, file: &Path, format: Format) -> Option<Parts> {
        if let Some(trial) = self.trials.over(&self.files, file) {
            let mut files = Vec::new();
            for (name, log) in trial.logs {
                let others = self.trajectories(&log);
                files.extend([(name, log)].into_iter().chain(others));
            }
            return Some(Parts::Files(trial.result, files));
        }
        let others = match format {
            RLMFLOW if file.ends_with(MANIFEST) => workspace(file.parent()?),
            ATIF => self.trajectories(file),
            VERIFIERS => return settings_of(&self.files, file).map(Parts::Headed),
            CLAUDE_CODE => {
                return Some(self.claude_code.sub_agents(&self.files, file))
                    .filter(|it| !it.is_empty())
                    .map(Parts::AfterLines);
            }
            _ => Vec::new(),
        };
        (!others.is_empty()).then(|| Parts::Files(file.to_owned(), others))
    }

    /// Whether other files can change what `file` says, while its own time and size stay the same.
    pub fn may_add_to(&mut self, file: &Path) -> bool {
        self.trials.over(&self.files, file).is_some() || settings_of(&self.files, file).is_some()
    }

    /// A path in a log is followed only downwards, and only to another trajectory.
    fn trajectories(&mut self, file: &Path) -> Vec<Companion> {
        let folder = file.parent().unwrap_or(file);
        let (mut found, mut seen) = (Vec::new(), HashSet::from([file.to_owned()]));
        let mut wanted = links(&self.files, file).map(|links| links.wanted).unwrap_or_default();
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
            if let Some(links) = seen.insert(other.clone()).then(|| links(&self.files, &other)).flatten() {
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
            files.filter_map(|path| Some((path.clone(), links(&self.files, &path)?.session?))).collect()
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

fn settings_of(files: &FileAccess, results: &Path) -> Option<String> {
    let (_, settings) = VERIFIERS_FILES.iter().find(|(name, _)| results.ends_with(name))?;
    verifiers_heading(&text_of(files, &results.parent()?.join(settings))?)
}

fn results_described_by(files: &FileAccess, file: &Path) -> Option<PathBuf> {
    let (name, settings) = VERIFIERS_FILES.iter().find(|(_, settings)| file.ends_with(settings))?;
    let results = file.ancestors().nth(Path::new(settings).components().count())?.join(name);
    (format_of(files, &results) == Some(VERIFIERS) && settings_of(files, &results).is_some())
        .then_some(results)
}

pub fn format_of(files: &FileAccess, path: &Path) -> Option<Format> {
    recognise(files.open(Some(path).filter(|path| path.is_file())?).and_then(open_text).ok()?).ok()
}

fn may_be_a_trajectory(files: &FileAccess, path: &Path) -> bool {
    let mut start = Vec::new();
    path.extension().is_some_and(|it| it == "json")
        && path.is_file()
        && files.open(path).and_then(|file| file.take(PEEK_BYTES).read_to_end(&mut start)).is_ok()
        && memchr::memmem::find(&start, b"\"ATIF").is_some()
}

fn links(files: &FileAccess, path: &Path) -> Option<AtifLinks> {
    atif_links(&text_of(files, path)?)
}

pub fn text_of(files: &FileAccess, path: &Path) -> Option<String> {
    let mut text = Vec::new();
    let file = files.open(Some(path).filter(|path| path.is_file())?);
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
    files: &FileAccess,
    file: &Path,
    parts: &Parts,
    mut left_out: impl FnMut(&Path, io::Error),
) -> io::Result<File> {
    let out = BufWriter::new(tempfile::tempfile()?);
    let (mut joiner, companions) = match parts {
        Parts::Files(first, companions) => (Joiner::new(out, files.open(first)?)?, companions),
        Parts::AfterLines(companions) => (Joiner::of_lines(out, files.open(file)?)?, companions),
        Parts::Headed(heading) => {
            let mut joiner = Joiner::new(out, heading.as_bytes())?;
            joiner.add_lines(&file.file_name().unwrap_or_default().to_string_lossy(), files.open(file)?)?;
            return rewound(joiner);
        }
    };
    for (name, path) in companions {
        if let Err(error) = files.open(path).and_then(|companion| joiner.add(name, companion)) {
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
