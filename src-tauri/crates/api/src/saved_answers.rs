//! Keeps the first screen's answers on disk, as working them out again takes a pass over every run.
//!
//! Each is filed under the versions of all that it was made from, so none is ever out of date. A failure here only
//! means that the answer is worked out.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use crate::{Command, Json, Result, Session, Topic};

const FOLDER: &str = "derived/answers";
/// Each with the topics that some of its requests read besides those of its row.
const SAVED: [(&str, &[Topic]); 6] = [
    ("overview", &[]),
    ("cells", &[]),
    ("findings", &[]),
    ("failures", &[]),
    ("habits", &[]),
    ("figure", &[Topic::Labels, Topic::Codebook]),
];

/// Where an answer is kept, and what its first line must say.
#[derive(PartialEq)]
struct Place {
    /// It is named for the version of the runs.
    folder: PathBuf,
    name: String,
    versions: String,
    is_writable: bool,
}

/// The saved answer, or else that of `work`.
pub(crate) fn saved_or(
    session: &Session,
    command: &Command,
    request: &[u8],
    work: impl FnOnce() -> Result<Json>,
) -> Result<Json> {
    let locate = || Place::of(session, command, request);
    let Some(place) = locate() else { return work() };
    if let Some(answer) = place.read() {
        return Ok(answer);
    }
    let answer = work()?;
    if place.is_writable && locate().is_some_and(|now| now == place) {
        let _ = place.write(&answer);
    }
    Ok(answer)
}

impl Place {
    fn of(session: &Session, command: &Command, request: &[u8]) -> Option<Self> {
        let (_, more) = SAVED.iter().find(|(name, _)| *name == command.name)?;
        let request: Value = serde_json::from_slice(request).ok().filter(is_of_all_runs)?;
        let open = session.current();
        let study = &open.app().ok()?.study;
        let (runs, mut tables) =
            study.store().read(|reader| Ok((reader.runs_version()?, reader.edit_table_versions()?))).ok()?;
        let is_read = |topic: &Topic| command.reads.contains(topic) || more.contains(topic);
        tables.retain(|(table, _)| Topic::of(table).iter().any(is_read));
        // Another build may word or work out an answer differently.
        let program = env::current_exe().and_then(fs::metadata).ok()?;
        Some(Self {
            folder: study.folder().join(FOLDER).join(hash(&runs)),
            name: hash(&format!("{} {request}", command.name)),
            versions: hash(&format!("{tables:?} {} {:?}", program.len(), program.modified().ok()?)),
            is_writable: !study.store().is_read_only(),
        })
    }

    fn read(&self) -> Option<Json> {
        let text = fs::read_to_string(self.folder.join(&self.name)).ok()?;
        Json::parse(text.strip_prefix(&self.versions)?.trim_start()).ok()
    }

    /// Also deletes the answers about earlier runs.
    fn write(&self, answer: &Json) -> io::Result<()> {
        let all = self.folder.parent().ok_or(io::ErrorKind::NotFound)?;
        // Not `create_dir_all`: the study may have been moved or deleted meanwhile.
        let _ = (fs::create_dir(all), fs::create_dir(&self.folder));
        for earlier in fs::read_dir(all)?.flatten().filter(|it| it.path() != self.folder) {
            let _ = fs::remove_dir_all(earlier.path());
        }
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(format!("{}\n{}", self.versions, String::from(answer.clone())).as_bytes())?;
        Ok(draft.persist(self.folder.join(&self.name)).map(drop)?)
    }
}

/// A query can make an answer depend on any topic.
fn is_of_all_runs(request: &Value) -> bool {
    let arguments = request.get("request").unwrap_or(request);
    ["query", "highlight"].iter().all(|name| arguments[name].as_str().is_none_or(str::is_empty))
}

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}
