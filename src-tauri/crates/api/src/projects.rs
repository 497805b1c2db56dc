//! Guesses whether files that are about to be imported belong to another project than the study's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::{App, Result};

/// A folder that holds one of these is the top of a project.
const PROJECT_MARKERS: [&str; 2] = [".git", "pyproject.toml"];
/// Folders that are named for what they hold, and so are part of the project above them.
const PARTS: [&str; 10] =
    ["log", "result", "data", "dataset", "output", "run", "trace", "eval", "experiment", "out"];

/// A name for a new study, if none of `paths` seems to belong with the user's own sources in this one.
pub(crate) fn unrelated(app: &App, paths: &[PathBuf]) -> Result<Option<String>> {
    let files = app.study.store().read(|reader| reader.files())?;
    let own = files.iter().filter(|file| !file.is_demo).filter_map(|file| Path::new(&file.path).parent());
    let folders = BTreeSet::from_iter(own.filter(|folder| !folder.ends_with("reruns")));
    let places = Places::of_user();
    let mut names = Vec::new();
    for path in paths.iter().filter_map(|path| path.canonicalize().ok()) {
        let dropped = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        // A loose file, as in Downloads, may belong to any project.
        if places.is_general(dropped) || folders.iter().any(|folder| places.are_related(dropped, folder)) {
            return Ok(None);
        }
        let name = places.project_of(dropped).unwrap_or(places.above_parts(dropped)).file_name();
        names.extend(name.map(|name| name.to_string_lossy().into_owned()));
    }
    Ok(names.into_iter().next().filter(|_| !folders.is_empty()))
}

/// The folders that hold things of all kinds.
struct Places(Vec<PathBuf>);

impl Places {
    fn of_user() -> Self {
        let known = [dirs::home_dir(), dirs::desktop_dir(), dirs::document_dir(), dirs::download_dir()];
        let known = known.into_iter().flatten().chain([std::env::temp_dir()]);
        Self(known.filter_map(|folder| folder.canonicalize().ok()).collect())
    }

    fn is_general(&self, folder: &Path) -> bool {
        self.0.iter().any(|place| place.starts_with(folder))
    }

    fn project_of<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        let mut above = folder.ancestors().take_while(|it| !self.is_general(it));
        above.find(|it| PROJECT_MARKERS.iter().any(|marker| it.join(marker).exists()))
    }

    /// `maze` for `maze/results/logs`.
    fn above_parts<'a>(&self, folder: &'a Path) -> &'a Path {
        let is_part = |folder: &Path| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            PARTS.contains(&name.trim_end_matches('s'))
        };
        let mut above = folder.ancestors().take_while(|it| !self.is_general(it));
        above.find(|it| !is_part(it)).unwrap_or(folder)
    }

    /// Outside any project, folders belong together if they lie side by side or one's surroundings hold the other.
    fn are_related(&self, dropped: &Path, source: &Path) -> bool {
        let holds = |outer: &Path, inner: &Path| !self.is_general(outer) && inner.starts_with(outer);
        match (self.project_of(dropped), self.project_of(source)) {
            _ if source.starts_with(dropped) => true,
            (None, None) => {
                holds(self.above_parts(dropped), source)
                    || holds(self.above_parts(source), dropped)
                    || source.parent().is_some_and(|parent| holds(parent, dropped))
            }
            (of_dropped, of_source) => of_dropped == of_source,
        }
    }
}
