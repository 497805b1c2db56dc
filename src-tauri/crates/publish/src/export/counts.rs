//! The counts of the chosen codes by the chosen factors, as one table.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::Write;

use fathom_analysis::coding::{CodeCount, Coded, Rate};
use fathom_analysis::experiment::Condition;
use fathom_analysis::stats::Share;
use fathom_analysis::words::{grouped, listed, lowered, whole_percent};
use fathom_report::CrossTable;
use fathom_study::review::{Counting, Part, Split};
use fathom_study::{Error, Result};
use fathom_trace::text::counted;
use serde_json::json;

use super::rows::{Rows, fields};
use crate::{ExportRequest, Publisher, TableChoice};

const FIGURES: &str = "runs count share_count share_of share low high is_partial";

pub(super) struct Counts<'a> {
    pub counting: &'a Counting,
    pub codes: Vec<Rate<'a>>,
    runs: Vec<&'a Coded>,
    all: Column,
    /// By id. Every other figure is a sum of these.
    conditions: HashMap<&'a str, Column>,
    split: Split<'a>,
}

/// The figures of some runs.
struct Column {
    runs: usize,
    sampled: u32,
    /// One for each code.
    counts: Vec<CodeCount>,
}

impl Column {
    fn total(parts: &[&Self], codes: usize) -> Self {
        Self {
            runs: parts.iter().map(|it| it.runs).sum(),
            sampled: parts.iter().map(|it| it.sampled).sum(),
            counts: (0..codes).map(|at| CodeCount::total(parts.iter().map(|it| it.counts[at]))).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    /// `3/20, 15% (5–36)`
    Intervals,
    /// `3/20 (15%)`
    Shares,
    /// `3`, where that is out of all the runs reviewed.
    Counts,
}

impl<'a> Counts<'a> {
    pub fn of(counting: &'a Counting, choice: &TableChoice) -> Result<Self> {
        let (rates, book, by_condition) = (counting.rates(), &counting.coding.codes, counting.by_condition());
        let mut conditions = HashMap::<_, _>::from_iter(by_condition.parts.iter().map(|part| {
            let counts = rates.iter().map(|rate| rate.count(&part.runs)).collect();
            let condition: &'a Condition = part.conditions[0];
            (
                condition.id.as_str(),
                Column { runs: part.runs.len(), sampled: counting.sampled(&part.runs), counts },
            )
        }));
        let mut all = Column::total(&Vec::from_iter(conditions.values()), rates.len());
        let mut chosen: Vec<usize> = Vec::new();
        for typed in &choice.codes {
            let name = &book.0[book.find(typed)?].current;
            let at = rates.iter().position(|it| it.code == name).filter(|at| !chosen.contains(at));
            chosen.extend(at);
        }
        if choice.codes.is_empty() {
            chosen.extend((0..rates.len()).filter(|at| all.counts[*at].runs > 0));
            chosen.sort_by_key(|at| {
                Reverse((all.counts[*at].labelled.map(|it| it.count), all.counts[*at].runs))
            });
        }
        for column in conditions.values_mut().chain([&mut all]) {
            column.counts = chosen.iter().map(|at| column.counts[*at]).collect();
        }
        let split = choice.by.as_ref().map_or(Ok(by_condition), |by| counting.by_factors(by))?;
        let codes = chosen.iter().map(|at| rates[*at]).collect();
        Ok(Self { counting, codes, runs: counting.runs(), all, conditions, split })
    }

    pub fn summary(&self) -> String {
        let reviewed = self.counting.reviewed(&self.runs) as usize;
        match reviewed {
            0 => format!("the counts of {}", counted(self.codes.len(), "code")),
            _ => format!("the counts of {}", counted(reviewed, "reviewed run")),
        }
    }

    pub fn for_screen(&self) -> CrossTable {
        self.table(&self.split, &self.columns(&self.split), Detail::Intervals)
    }

    /// It fits a page. Unless the user chose the factors, the last ones are pooled until it does, and that is said.
    pub fn for_print(&self, choice: &TableChoice) -> Result<(CrossTable, Option<String>)> {
        let fitting = |split: &Split| {
            let parts = self.columns(split);
            [Detail::Shares, Detail::Counts]
                .into_iter()
                .map(|it| self.table(split, &parts, it))
                .find(CrossTable::fits)
        };
        if let Some(table) = fitting(&self.split) {
            return Ok((table, None));
        }
        if choice.by.as_ref().is_some_and(|by| !by.is_empty()) {
            return Err(Error::bad_input(
                "This table would not fit a page. Choose fewer codes or factors, or export it as CSV.",
            ));
        }
        let names = Vec::from_iter(self.counting.factors().into_iter().map(|it| it.name));
        for kept in (1..=names.len()).rev() {
            if let Some(table) = fitting(&self.counting.by_factors(&names[..kept])?) {
                return Ok((
                    table,
                    Some(format!(", by {} alone so that they fit a page", listed(&names[..kept], " and "))),
                ));
            }
        }
        let pooled = (self.split.parts.len() > 1).then(|| ", pooled so that they fit a page".into());
        Ok((self.table(&self.counting.by_factors(&[])?, &[], Detail::Shares), pooled))
    }

    fn is_known(&self, runs: &[&Coded]) -> bool {
        let has_verdict = |run: &&Coded| {
            self.codes.iter().any(|it| run.verdict(it.code, self.counting.author.as_deref()).is_some())
        };
        self.counting.reviewed(runs) > 0 || runs.iter().any(has_verdict)
    }

    fn column(&self, part: &Part) -> Column {
        let conditions = Vec::from_iter(part.conditions.iter().map(|it| &self.conditions[it.id.as_str()]));
        Column::total(&conditions, self.codes.len())
    }

    /// The parts of which anything is known, each with its headings.
    fn columns(&self, split: &Split) -> Vec<(Vec<String>, Column)> {
        let or_dash = |value: &Option<String>| value.clone().unwrap_or("–".into());
        let parts = split.parts.iter().filter(|it| !split.factors.is_empty() && self.is_known(&it.runs));
        parts.map(|it| (it.values.iter().map(or_dash).collect(), self.column(it))).collect()
    }

    fn table(&self, split: &Split, parts: &[(Vec<String>, Column)], detail: Detail) -> CrossTable {
        let mut columns = Vec::from_iter(parts.iter().map(|(values, column)| (values.clone(), column)));
        let (shown, is_split) = (columns.len(), !columns.is_empty());
        let mut levels = Vec::from_iter(split.factors.iter().filter(|_| is_split).map(|it| it.title.clone()));
        levels.resize(levels.len().max(1), String::new());
        let total = |name: &str| [vec![String::new(); levels.len() - 1], vec![name.into()]].concat();
        if split.parts.len() != 1 || !is_split {
            columns.push((total("All"), &self.all));
        }
        let is_reviewed = self.all.sampled > 0;
        let sizes = columns.iter().map(|(_, it)| match is_reviewed {
            true if detail == Detail::Counts => grouped(it.sampled as usize),
            true => format!("{} of {}", grouped(it.sampled as usize), grouped(it.runs)),
            false => grouped(it.runs),
        });
        let first = match (is_reviewed, self.counting.sample.is_empty()) {
            (false, _) => "Runs",
            (true, true) => "Runs reviewed",
            (true, false) => "Runs sampled",
        };
        let (mut rows, mut cells, mut shares) =
            (vec![first.to_owned()], vec![Vec::from_iter(sizes)], Vec::new());
        let mut marks = String::new();
        for (at, rate) in self.codes.iter().enumerate() {
            let all = self.all.counts[at].labelled;
            let mark = match all {
                None => "‡",
                Some(share) if rate.is_partial || share.of < self.all.sampled => "†",
                Some(_) => "",
            };
            marks += mark;
            rows.push(self.counting.coding.codes.described(rate.code).0 + mark);
            let row = columns.iter().map(|(_, it)| cell(it.counts[at], all.is_some(), it.sampled, detail));
            cells.push(row.collect());
            shares.push(all);
        }
        let mut columns = Vec::from_iter(columns.into_iter().map(|(values, _)| values));
        let mut add_total = |name: &str, text: fn(Share) -> String| {
            columns.push(total(name));
            let texts =
                [String::new()].into_iter().chain(shares.iter().map(|it| it.map_or("–".into(), text)));
            cells.iter_mut().zip(texts).for_each(|(row, text)| row.push(text));
        };
        match detail {
            _ if shares.iter().all(Option::is_none) => {}
            Detail::Intervals => {}
            Detail::Shares => add_total("95% CI", |share| format!("{}%", interval(share))),
            Detail::Counts => {
                add_total("Share", |share| whole_percent(share.rate));
                add_total("95% CI", interval);
            }
        }
        let has_cell = |mark: &str| cells[1..].iter().flatten().any(|it| it.contains(mark));
        let by = Vec::from_iter(levels.iter().map(|it| lowered(it)));
        let subject = self.counting.subject();
        let sentences = [
            Some(if is_split { format!("Runs{subject} with each code, by {}.", listed(&by, " and ")) } else { format!("Runs{subject} with each code.") }),
            Some(self.counting.basis()),
            has_cell("+").then(|| "After a + are further runs with the code, which were picked or suggested and are in no share.".into()),
            marks.contains('†').then(|| "†Some runs were reviewed without this code, and are not in its shares.".into()),
            (is_reviewed && marks.contains('‡')).then(|| "‡A count of the runs known to have it, with no share.".into()),
            (is_split && shown < split.parts.len()).then(|| "Conditions with no review or label are in “All” alone.".into()),
            self.counting.trials().iter().any(|it| it.is_demo).then(|| fathom_study::demo::NOTE.into()),
        ];
        if !is_reviewed {
            rows.iter_mut().for_each(|name| *name = name.trim_end_matches('‡').into());
        }
        CrossTable {
            caption: Vec::from_iter(sentences.into_iter().flatten()).join(" "),
            row_title: "Code".into(),
            rows,
            levels,
            totals: columns.len() - shown,
            columns,
            cells,
            may_use_letters: detail == Detail::Counts,
        }
    }
}

fn interval(share: Share) -> String {
    format!("{:.0}–{:.0}", share.interval.low * 100.0, share.interval.high * 100.0)
}

/// `has_shares` is true of its code, and `reviewed` counts its column's runs.
fn cell(count: CodeCount, has_shares: bool, reviewed: u32, detail: Detail) -> String {
    let Some(share) = count.labelled else {
        return match count.runs {
            0 => "–".into(),
            runs if has_shares => format!("+{runs}"),
            runs => runs.to_string(),
        };
    };
    let (fraction, rate) = (format!("{}/{}", share.count, share.of), whole_percent(share.rate));
    let text = match detail {
        Detail::Intervals => format!("{fraction}, {rate} ({})", interval(share)),
        Detail::Shares => format!("{fraction} ({rate})"),
        Detail::Counts if share.of == reviewed => share.count.to_string(),
        Detail::Counts => fraction,
    };
    if count.runs > share.count { format!("{text} +{}", count.runs - share.count) } else { text }
}

impl Publisher {
    /// A row for each code in each part that has a verdict, and one for all its runs.
    pub(super) fn write_counts(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let counting = self.study.counting(&request.query, request.author.as_deref())?;
        let (counts, redactor) = (Counts::of(&counting, &request.table)?, self.redactor_of_names(&counting)?);
        let own = ["code", "title", "scope", "condition"];
        let factors = Vec::from_iter(counts.split.factors.iter().map(|it| {
            let is_taken = own.into_iter().chain(FIGURES.split(' ')).any(|name| name == it.name);
            if is_taken { format!("{}_name", it.name) } else { it.name.clone() }
        }));
        let columns = own.into_iter().chain(factors.iter().map(String::as_str)).chain(FIGURES.split(' '));
        let mut rows = Rows::with_columns(request.format, columns.collect(), out)?;
        let parts = counts.split.parts.iter().filter(|it| !factors.is_empty() && counts.is_known(&it.runs));
        let parts = Vec::from_iter([None].into_iter().chain(parts.map(Some)));
        for (rate, part) in counts.codes.iter().flat_map(|rate| parts.iter().map(move |part| (rate, *part))) {
            let runs = part.map_or(&counts.runs, |it| &it.runs);
            let CodeCount { runs: count, labelled: share, .. } = rate.count(runs);
            let condition = part
                .filter(|it| it.conditions.len() == 1)
                .map(|it| redactor.blank_excerpt(&it.conditions[0].id));
            let values = factors.iter().enumerate().map(|(at, name)| {
                (
                    name.clone(),
                    json!(part.and_then(|it| Some(redactor.blank_excerpt(it.values[at].as_ref()?)))),
                )
            });
            let figures = json!({
                "code": rate.code, "title": counting.coding.codes.described(rate.code).0,
                "scope": if part.is_some() { "part" } else { "all" }, "condition": condition, "runs": runs.len(),
                "count": count, "share_count": share.map(|it| it.count), "share_of": share.map(|it| it.of),
                "share": share.map(|it| it.rate), "low": share.map(|it| it.interval.low),
                "high": share.map(|it| it.interval.high), "is_partial": rate.is_partial,
            });
            rows.write(&fields([figures, values.collect()]))?;
        }
        rows.finish().map(|()| counts.summary())
    }
}
