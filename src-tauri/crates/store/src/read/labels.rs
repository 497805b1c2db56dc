//! Labels and marks, by run and by query.

use fathom_trace::Mark;

use crate::edits::{read_label, read_mark};
use crate::query::{LABELS, MARKS};
use crate::{Query, Reader, Result, StoredLabel, db};

impl Reader {
    /// Oldest first.
    pub fn labels_of(&self, run: i64) -> Result<Vec<StoredLabel>> {
        let sql = format!("SELECT label.* FROM {LABELS} WHERE member.run = ? ORDER BY label.rowid");
        db::rows(&self.db, &sql, [run], read_label)
    }

    /// The codes of a run's labels, by their current names.
    pub(super) fn label_codes(&self, run: i64) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT current FROM {LABELS} JOIN code ON code.name = label.code WHERE member.run = ?
            GROUP BY current ORDER BY min(label.rowid)"
        );
        db::column(&self.db, &sql, [run])
    }

    /// Oldest first.
    pub fn marks_of(&self, run: i64) -> Result<Vec<Mark>> {
        db::rows(
            &self.db,
            &format!("SELECT mark.* FROM {MARKS} WHERE member.run = ? ORDER BY changed"),
            [run],
            read_mark,
        )
    }

    /// The marks of evidence on all runs of a run's sample, oldest first.
    pub fn evidence_marks(&self, run: i64) -> Result<Vec<Mark>> {
        let sql = "SELECT mark.* FROM run AS own CROSS JOIN sample ON sample.key = own.sample_key
            CROSS JOIN run_row AS other ON other.sample_serial = sample.serial
            CROSS JOIN member ON member.run = other.number CROSS JOIN name ON name.entry = member.entry
            CROSS JOIN mark ON mark.run = name.id
            WHERE own.number = ? AND kind = 'evidence' AND NOT removed ORDER BY changed";
        db::rows(&self.db, sql, [run], read_mark)
    }

    /// Every label and mark that stands on a run of the study, oldest first, with the run's number.
    pub fn judgements(&self) -> Result<Judgements> {
        let labels = format!("SELECT label.*, member.run AS number FROM {LABELS} ORDER BY label.rowid");
        let marks = format!("SELECT mark.*, member.run AS number FROM {MARKS} ORDER BY changed");
        Ok(Judgements {
            labels: db::rows(&self.db, &labels, [], |row| Ok((row.get("number")?, read_label(row)?)))?,
            marks: db::rows(&self.db, &marks, [], |row| Ok((row.get("number")?, read_mark(row)?)))?,
        })
    }

    /// The former names of codes under which labels were given.
    pub fn labelled_former_names(&self) -> Result<Vec<String>> {
        let sql = "SELECT name FROM code WHERE current != name AND name IN (SELECT code FROM label WHERE NOT removed)";
        db::column(&self.db, sql, [])
    }

    /// For each label that was made of a model's note: its run's number, its code, its author and that model.
    pub fn labels_of_model_notes(&self) -> Result<Vec<(i64, String, String, String)>> {
        let sql = format!(
            "SELECT member.run, label.code, label.author, note.author FROM {LABELS}
            JOIN note ON note.id = label.from_note WHERE note.is_by_model"
        );
        db::rows(&self.db, &sql, [], |row| Ok(row.try_into()?))
    }

    /// The names under which models have judged runs or written notes.
    pub fn model_authors(&self) -> Result<Vec<String>> {
        db::column(
            &self.db,
            "SELECT model FROM judge_flag UNION SELECT author FROM note WHERE is_by_model",
            [],
        )
    }

    /// The run that bears or once bore `id`.
    pub fn labelled_run(&self, id: &str) -> Result<Option<LabelledRun>> {
        let sql = "SELECT run.number, run.id, step_count FROM name JOIN member USING (entry)
            JOIN run ON run.number = member.run WHERE name.id = ? LIMIT 1";
        let found = db::rows(&self.db, sql, [id], |row| {
            let (number, id, step_count) = row.try_into()?;
            Ok(LabelledRun { number, id, step_count })
        });
        Ok(found?.pop())
    }

    /// Every id of the run that `id` names; none if there is no such run.
    pub fn aliases(&self, id: &str) -> Result<Vec<String>> {
        let sql =
            "SELECT other.id FROM name JOIN member AS own USING (entry) JOIN member ON member.run = own.run
            JOIN name AS other ON other.entry = member.entry WHERE name.id = ? ORDER BY 1";
        db::column(&self.db, sql, [id])
    }

    /// The labels of matching runs, oldest first. An empty query also gives those whose run is gone.
    pub fn labels(&self, query: &Query) -> Result<Vec<StoredLabel>> {
        if query.is_empty() {
            return db::rows(
                &self.db,
                "SELECT * FROM label WHERE NOT removed ORDER BY rowid",
                [],
                read_label,
            );
        }
        let sql = format!("SELECT label.* FROM {LABELS} WHERE among(?, member.run) ORDER BY label.rowid");
        db::rows(&self.db, &sql, [self.select(query)?.runs.as_bytes()], read_label)
    }
}

/// What a list of labels needs of a run, which takes no parsing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LabelledRun {
    pub number: i64,
    /// Its present one.
    pub id: String,
    pub step_count: u32,
}

pub struct Judgements {
    pub labels: Vec<(i64, StoredLabel)>,
    pub marks: Vec<(i64, Mark)>,
}
