//! Claude Code keeps each sub-agent's transcript in a file of its own: under `SESSION/subagents`, or in earlier
//! versions beside `SESSION.jsonl`.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use fathom_formats::limits::MAX_VALUE_BYTES;
use fathom_formats::{CLAUDE_CODE, open_text, recognise};
use fathom_study::FileAccess;
use serde_json::Value;
use walkdir::WalkDir;

use super::companions::{Companion, listed};

const FOLDER: &str = "subagents";

#[derive(Default)]
pub struct Sessions {
    /// For each sub-agent's file that was looked at, its session's.
    over: HashMap<PathBuf, Option<PathBuf>>,
    /// For each folder that was searched, the sub-agents' files directly in it.
    beside: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Sessions {
    /// The transcript of the session whose sub-agent wrote `file`.
    pub fn over(&mut self, files: &FileAccess, file: &Path) -> Option<PathBuf> {
        is_of_an_agent(file)
            .then(|| self.over.entry(file.to_owned()).or_insert_with(|| session_of(files, file)).clone())?
    }

    pub fn sub_agents(&mut self, files: &FileAccess, session: &Path) -> Vec<Companion> {
        let folder = session.parent().unwrap_or(session);
        let agents = || listed(folder).into_iter().filter(|path| is_of_an_agent(path)).collect();
        let beside = self.beside.entry(folder.to_owned()).or_insert_with(agents).clone();
        let below = WalkDir::new(session.with_extension("").join(FOLDER)).sort_by_file_name();
        let found = below.into_iter().flatten().map(|entry| entry.into_path()).chain(beside);
        let own = found.filter(|file| self.over(files, file).as_deref() == Some(session));
        own.filter_map(|file| Some((file.strip_prefix(folder).ok()?.to_str()?.to_owned(), file))).collect()
    }
}

fn is_of_an_agent(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("agent-") && name.ends_with(".jsonl")
}

fn session_of(files: &FileAccess, file: &Path) -> Option<PathBuf> {
    let open = |path: &Path| open_text(files.open(Some(path).filter(|path| path.is_file())?).ok()?).ok();
    let mut first_line = String::new();
    open(file)?.take(MAX_VALUE_BYTES).read_line(&mut first_line).ok()?;
    let id = serde_json::from_str::<Value>(&first_line).ok()?.get("sessionId")?.as_str()?.to_owned();
    let session = match file.ancestors().find(|folder| folder.ends_with(FOLDER)) {
        Some(folder) => folder.parent()?.with_extension("jsonl"),
        // A name in a log never leads out of its folder.
        None if id.chars().all(|it| it.is_ascii_alphanumeric() || it == '-') => {
            file.with_file_name(id + ".jsonl")
        }
        None => return None,
    };
    (!is_of_an_agent(&session) && recognise(open(&session)?).ok() == Some(CLAUDE_CODE)).then_some(session)
}
