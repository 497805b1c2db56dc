//! One run, and the others of its sample.

use std::sync::LazyLock;

use fathom_trace::{
    Ending, Entry, Ledger, Links, Loss, PairBasis, RunSummary, ScoreBasis, Settings, TokenBasis,
};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::trials::read_ledger;
use crate::{Reader, Result, db, entries};

/// How much of the question, answer and expected answer a summary holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Texts {
    Clipped,
    Whole,
}

/// What is kept of a run beyond its summary.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub settings: Settings,
    pub links: Links,
    pub ending_detail: Option<String>,
    pub parsed_answer: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredRun {
    pub summary: RunSummary,
    pub details: Details,
    /// The lead, its twins and rows, then the dataset's sample.
    pub entries: Vec<Entry>,
}

impl Reader {
    /// The run that bears or once bore `id`; failing that, up to two whose ids begin so.
    pub fn runs_named(&self, id: &str) -> Result<Vec<i64>> {
        let sql = "SELECT DISTINCT run FROM name JOIN member USING (entry) WHERE id BETWEEN ? AND ? LIMIT 2";
        db::column(&self.db, sql, [id, &format!("{id}g")])
    }

    pub fn run(&self, number: i64) -> Result<StoredRun> {
        let run = self.unjudged_run(number)?;
        Ok(StoredRun { summary: self.with_judgements(number, run.summary)?, ..run })
    }

    /// Without its labels, flags, cause and fields.
    pub fn unjudged_run(&self, number: i64) -> Result<StoredRun> {
        let sql = "SELECT details, own_settings FROM run_row JOIN setup ON setup.number = setup WHERE run_row.number = ?";
        let read = |row: &Row| {
            let details: Option<Details> = db::unpack_or_null(row, 0)?;
            Ok(Details { settings: db::unpack(row, 1)?, ..details.unwrap_or_default() })
        };
        let details = db::rows(&self.db, sql, [number], read)?.pop().unwrap_or_default();
        let mut numbers = db::column(&self.db, "SELECT entry FROM member WHERE run = ?", [number])?;
        numbers.extend(details.links.sample.map(|(entry, _)| entry));
        let mut entries = entries::numbered(&self.db, &numbers)?;
        entries.sort_by_key(|entry| (entry.number != number, entry.kind, entry.path.clone()));
        Ok(StoredRun { summary: self.unjudged_summary(number)?, details, entries })
    }

    pub fn summary(&self, number: i64, texts: Texts) -> Result<RunSummary> {
        let summary = self.with_judgements(number, self.unjudged_summary(number)?)?;
        Ok(if texts == Texts::Clipped { summary.clipped() } else { summary })
    }

    fn with_judgements(&self, number: i64, summary: RunSummary) -> Result<RunSummary> {
        let (labels, flags) = (self.label_codes(number)?, self.flag_codes(number)?);
        let may_have_cause = summary.is_wrong() && !(labels.is_empty() && flags.is_empty());
        let cause = if may_have_cause { self.cause_of(number)? } else { None };
        let (cause, cause_basis) = cause.map(|it| (it.code, it.basis)).unzip();
        Ok(RunSummary { labels, flags, cause, cause_basis, fields: self.fields_of(number)?, ..summary })
    }

    fn unjudged_summary(&self, number: i64) -> Result<RunSummary> {
        static SQL: LazyLock<String> = LazyLock::new(|| {
            format!(
                "SELECT {} FROM (SELECT run.*, path, root_share, seen_share,
                    (SELECT text FROM text WHERE key = question) AS question_text,
                    (SELECT text FROM text WHERE key = expected) AS expected_text,
                    (SELECT id FROM run AS later WHERE later.number = run.replaced_by) AS later_id
                FROM run CROSS JOIN file ON file.number = file LEFT JOIN detected ON detected.run = run.number
                WHERE run.number = ?)",
                SUMMARY_COLUMNS.join(", ")
            )
        });
        Ok(self.db.prepare_cached(&SQL)?.query_row([number], read_summary)?)
    }

    /// An id that names one of `entries` itself, whichever run it is later part of.
    pub fn name_of(&self, entries: &[i64]) -> Result<Option<String>> {
        let entries = db::list(entries.iter().copied());
        db::value(&self.db, "SELECT min(id) FROM name WHERE entry IN rarray(?)", (entries,))
    }

    /// Its tokens, and the day that it began.
    pub fn ledger(&self, number: i64) -> Result<(Ledger, Option<String>)> {
        let sql = "SELECT input_tokens, output_tokens, ledger, day FROM run_row WHERE number = ?";
        let read = |row: &Row| Ok((read_ledger(row, 0)?.whole().into_owned(), row.get(3)?));
        let found = db::rows(&self.db, sql, [number], read)?;
        Ok(found.into_iter().next().unwrap_or_default())
    }

    /// Its question, answer and expected answer, if it has the first two.
    pub fn exchange(&self, number: i64) -> Result<Option<(String, String, Option<String>)>> {
        let sql = "SELECT asked.text, answer, (SELECT text FROM text WHERE key = expected)
            FROM run JOIN text AS asked ON asked.key = question WHERE number = ? AND answer IS NOT NULL";
        Ok(db::rows(&self.db, sql, [number], |row| Ok(row.try_into()?))?.pop())
    }

    pub fn partner(&self, number: i64) -> Result<Option<i64>> {
        db::value(&self.db, "SELECT partner FROM run WHERE number = ?", [number])
    }

    /// Other runs of its sample: the same model's first, then by depth.
    pub fn siblings(&self, number: i64, limit: u32) -> Result<Vec<i64>> {
        let sql = "SELECT b.number FROM run AS a CROSS JOIN sample ON key = a.sample_key
                CROSS JOIN run AS b ON b.sample_serial = serial
            WHERE a.number = ?1 AND b.number != ?1 AND NOT b.is_replaced
            ORDER BY b.parent IS NULL AND b.model IS NOT a.model, b.parent IS NOT NULL, b.model, b.depth, b.id LIMIT ?2";
        db::column(&self.db, sql, (number, limit))
    }

    /// Another run of its sample that knows the context, if all that do agree on it.
    pub fn sibling_with_context(&self, number: i64) -> Result<Option<i64>> {
        let sql = "SELECT b.number, min(b.id) FROM run AS a CROSS JOIN sample ON key = a.sample_key
                CROSS JOIN run AS b ON b.sample_serial = serial
            WHERE a.number = ? AND b.context IS NOT NULL AND b.parent IS NULL AND NOT b.is_replaced
            GROUP BY b.context LIMIT 2";
        let found: Vec<i64> = db::column(&self.db, sql, [number])?;
        Ok(found.first().copied().filter(|_| found.len() == 1))
    }

    /// None if the two are not known to be of one sample.
    pub fn pair_basis(&self, a: i64, b: i64) -> Result<Option<PairBasis>> {
        let sql = "SELECT a.sure_key = b.sure_key FROM run AS a JOIN run AS b USING (sample_key)
            WHERE a.number = ? AND b.number = ?";
        Ok(db::column(&self.db, sql, [a, b])?.pop().map(basis))
    }
}

pub(super) fn basis(is_confirmed: bool) -> PairBasis {
    if is_confirmed { PairBasis::Confirmed } else { PairBasis::Probable }
}

#[rustfmt::skip]
const SUMMARY_COLUMNS: &[&str] = &[
    "input_tokens", "output_tokens", "score", "score_basis", "id", "path", "position", "dataset", "sample",
    "experiment", "model", "method", "depth", "max_steps", "deepest_level", "nested_run_count", "step_count",
    "sub_call_count", "question_text", "answer", "expected_text", "own_score", "scorer", "ending", "seconds",
    "tokens_are_partial", "tokens_omit_root", "sample_key", "is_confirmed", "parent", "scripted",
    "is_corrected", "score_field", "logged_score", "is_replaced", "later_id", "is_demo", "lost",
    "root_share", "seen_share",
];

fn read_summary(row: &Row) -> rusqlite::Result<RunSummary> {
    // Asking SQLite for each name would take longer than the query.
    let at = |name| SUMMARY_COLUMNS.iter().position(|column| *column == name).unwrap_or(usize::MAX);
    let tokens =
        |column| Ok::<_, rusqlite::Error>(row.get::<_, Option<i64>>(at(column))?.map(|count| count as u64));
    let (input_tokens, output_tokens) = (tokens("input_tokens")?, tokens("output_tokens")?);
    let score: Option<f64> = row.get(at("score"))?;
    Ok(RunSummary {
        id: row.get(at("id"))?,
        source: row.get(at("path"))?,
        position: row.get(at("position"))?,
        dataset: row.get(at("dataset"))?,
        sample: row.get(at("sample"))?,
        experiment: row.get(at("experiment"))?,
        model: row.get(at("model"))?,
        method: row.get(at("method"))?,
        depth: row.get(at("depth"))?,
        max_steps: row.get(at("max_steps"))?,
        deepest_level: row.get(at("deepest_level"))?,
        nested_run_count: row.get(at("nested_run_count"))?,
        step_count: row.get(at("step_count"))?,
        sub_call_count: row.get(at("sub_call_count"))?,
        root_share: row.get(at("root_share"))?,
        seen_share: row.get(at("seen_share"))?,
        question: row.get(at("question_text"))?,
        answer: row.get(at("answer"))?,
        expected: row.get(at("expected_text"))?,
        score,
        score_basis: score.and(ScoreBasis::from_name(&row.get::<_, String>(at("score_basis"))?)),
        score_field: row.get(at("score_field"))?,
        logged_score: row.get(at("logged_score"))?,
        own_score: row.get(at("own_score"))?,
        scorer: row.get(at("scorer"))?,
        ending: Ending::from_name(&row.get::<_, String>(at("ending"))?).unwrap_or_default(),
        lost: row.get::<_, Option<String>>(at("lost"))?.as_deref().and_then(Loss::from_name),
        seconds: row.get(at("seconds"))?,
        input_tokens,
        output_tokens,
        token_basis: match (input_tokens.or(output_tokens), row.get(at("tokens_are_partial"))?) {
            (None, _) => TokenBasis::Unknown,
            (_, true) => TokenBasis::Partial,
            (_, false) => TokenBasis::Measured,
        },
        tokens_omit_root: row.get(at("tokens_omit_root"))?,
        flags: Vec::new(),
        labels: Vec::new(),
        cause: None,
        cause_basis: None,
        sample_key: row.get(at("sample_key"))?,
        pairing: row.get::<_, Option<bool>>(at("is_confirmed"))?.map(basis),
        parent: row.get(at("parent"))?,
        scripted: row.get(at("scripted"))?,
        is_demo: row.get(at("is_demo"))?,
        corrected: row.get(at("is_corrected"))?,
        replaced: row.get(at("is_replaced"))?,
        replaced_by: row.get(at("later_id"))?,
        fields: Default::default(),
    })
}
