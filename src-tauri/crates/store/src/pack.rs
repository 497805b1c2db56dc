//! A study's two databases, copied for someone else and taken in again.

use std::path::Path;
use std::{fs, io};

use rusqlite::Connection;

use crate::files::{EDITS, Files, LAST_SAVED, RUNS, SOURCES};
use crate::safety::backups;
use crate::safety::tally::Tally;
use crate::sources::{RecentFrames, delete_unseen};
use crate::{Database, Error, FORMAT_VERSION, Reader, Result, Store, db};

/// Everything else is derived from these.
pub const PACKED_FILES: [&str; 2] = [SOURCES, EDITS];

/// What only the study above the store can tell of what it shows.
#[derive(Debug, Default, serde::Serialize)]
pub struct Shown {
    /// The ids of the labels and notes whose quotes are found in a run.
    pub quotes: Vec<String>,
    /// The ids of the replaced texts that are listed.
    pub replaced_texts: Vec<String>,
    /// The columns of the mappings that some source is read by.
    pub mappings: Vec<String>,
}

/// What the study still has, and a pack of it lacks because it quotes a source that is gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LeftOut {
    pub quotes: usize,
    pub stories: usize,
}

/// How far the edits and the sources had come when a pack was made.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Edition {
    edits: Tally,
    sources: Tally,
}

/// `temp.shown` lists what is kept, by kind.
const NOT_SHOWN: &str = "
    DELETE FROM watched;
    DELETE FROM preference WHERE name = 'author';
    DELETE FROM codebook_undo;
    DELETE FROM correction WHERE removed;
    DELETE FROM story WHERE removed;
    -- Of a removed label, a colleague needs to learn only that it is gone.
    UPDATE label SET (note, field, quote, before, after, occurrence) = (NULL, NULL, NULL, NULL, NULL, NULL)
        WHERE removed;
    UPDATE note SET text = '', anchor = NULL WHERE removed;
    -- A model's words may repeat those of the run, or of the notes, that it was shown.
    DELETE FROM note WHERE is_by_model AND ('runs', run) NOT IN shown;
    DELETE FROM note_group WHERE EXISTS (SELECT 1 FROM json_each(notes) WHERE value NOT IN
        (SELECT id FROM note WHERE NOT removed UNION SELECT id FROM label WHERE NOT removed));
    UPDATE code SET definition = '' WHERE current != name;
    DELETE FROM mark WHERE kind = 'evidence' AND (removed OR ('runs', run) NOT IN shown);
    DELETE FROM verdict WHERE ('runs', run) NOT IN shown;
    DELETE FROM judge_flag WHERE ('runs', run) NOT IN shown;
    DELETE FROM replaced_text WHERE ('replaced_texts', id) NOT IN shown;
    DELETE FROM mapping WHERE ('mappings', columns) NOT IN shown;
    DELETE FROM pinned_id WHERE ('paths', path) NOT IN shown;
    -- The rtrim gives the file's folder.
    DELETE FROM mapping_file WHERE NOT EXISTS (SELECT 1 FROM shown WHERE kind = 'paths'
        AND instr(value, rtrim(path, replace(replace(path, '/', ''), char(92), ''))) = 1);";

const QUOTES_NOT_SHOWN: [&str; 2] = [
    "UPDATE label SET (field, quote, before, after, occurrence) = (NULL, NULL, NULL, NULL, NULL)
    WHERE quote NOT NULL AND ('quotes', id) NOT IN shown",
    "UPDATE note SET anchor = NULL WHERE anchor NOT NULL AND ('quotes', id) NOT IN shown",
];

/// Any slide of a story may repeat words of its runs, so it goes whole.
const STORIES_NOT_SHOWN: &str = "DELETE FROM story WHERE EXISTS (SELECT 1 FROM json_tree(story.story) AS part
    WHERE part.fullkey LIKE '%.source.run' AND ('runs', part.atom) NOT IN shown)";

impl Reader {
    /// Every id of a run and every path, as JSON lists.
    fn runs_and_paths(&self) -> Result<[String; 2]> {
        if self.is_behind()? {
            return Err(
                io::Error::other("The study is being imported into. Pack it when that has ended.").into()
            );
        }
        let runs =
            db::value(&self.db, "SELECT json_group_array(id) FROM name JOIN member USING (entry)", [])?;
        Ok([runs, db::value(&self.db, "SELECT json_group_array(path) FROM file", [])?])
    }
}

impl Store {
    /// Copies what the study shows, and not a byte of the rest. Others may go on writing meanwhile.
    pub fn copy_for_packing(&self, folder: &Path, shown: &Shown) -> Result<(Edition, LeftOut)> {
        let copy = |name| -> Result<Connection> {
            db::copy(&self.files.connect(name)?, &folder.join(name))?;
            db::connect(&folder.join(name))
        };
        // Edits go last, so that none is older than the runs.
        let (sources, edits) = (copy(SOURCES)?, copy(EDITS)?);
        sources.execute_batch(
            "PRAGMA secure_delete = ON; BEGIN;
            DELETE FROM released;
            DELETE FROM to_import;
            UPDATE sighting SET stamp = NULL;",
        )?;
        let all = db::column(&sources, "SELECT number FROM source", [])?;
        let had_unseen = delete_unseen(&sources, &RecentFrames::default(), all)?;
        // A vacuum leaves no trace of a deleted row.
        sources.execute_batch(if had_unseen { "COMMIT; VACUUM" } else { "COMMIT" })?;
        edits.execute_batch("CREATE TEMP TABLE shown (kind TEXT, value TEXT, PRIMARY KEY (kind, value))")?;
        let sql = "INSERT OR IGNORE INTO shown SELECT list.key, item.value
            FROM json_each(json_set(?, '$.runs', json(?), '$.paths', json(?))) AS list, json_each(list.value) AS item";
        let [runs, paths] = self.read(Reader::runs_and_paths)?;
        db::run(&edits, sql, [serde_json::to_string(shown)?, runs, paths])?;
        edits.execute_batch(NOT_SHOWN)?;
        let quotes = QUOTES_NOT_SHOWN.iter().map(|sql| db::run(&edits, sql, [])).sum::<Result<_>>()?;
        let stories = db::run(&edits, STORIES_NOT_SHOWN, [])?;
        edits.execute_batch("VACUUM")?;
        let edition = Edition {
            edits: Tally::of(&edits, Database::Edits)?,
            sources: Tally::of(&sources, Database::Sources)?,
        };
        Ok((edition, LeftOut { quotes, stories }))
    }

    /// Whether the study has grown out of `earlier`, with no loss in between.
    pub fn follows(&self, earlier: &Edition) -> Result<bool> {
        Ok(earlier.edits.is_in_history(&self.files.connect(EDITS)?)?
            && earlier.sources.is_in_history(&self.files.connect(SOURCES)?)?)
    }

    /// Whether `folder` has a study, be it an empty one or one that has lost its databases.
    pub fn exists(folder: &Path) -> bool {
        [SOURCES, EDITS, LAST_SAVED, RUNS].iter().any(|name| folder.join(name).exists())
            || Files::at(folder).is_ok_and(|files| !backups::list(&files).is_empty())
    }

    /// Checks the files in `unpacked`, and moves them to `folder`.
    pub fn take_in(unpacked: &Path, folder: &Path) -> Result<()> {
        for name in PACKED_FILES {
            let db = db::connect(&unpacked.join(name))?;
            let (found, check) = (db::version(&db)?, db::value::<String>(&db, "PRAGMA quick_check", [])?);
            if found > FORMAT_VERSION {
                return Err(Error::NewerFormat { found, known: FORMAT_VERSION });
            }
            if found < 1 || check != "ok" {
                return Err(io::Error::other(format!("its {name} is damaged")).into());
            }
            db.pragma_update(None, "journal_mode", "wal")?;
        }
        Ok(PACKED_FILES.iter().try_for_each(|name| fs::rename(unpacked.join(name), folder.join(name)))?)
    }
}
