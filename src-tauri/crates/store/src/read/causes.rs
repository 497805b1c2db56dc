//! Each wrong run's likeliest cause. It is chosen when it is read, as labels and the codebook change without a rebuild.

use std::sync::Arc;

use fathom_trace::{CauseBasis, Remark, StepPath};
use rustc_hash::FxHashMap;

use crate::query::{FLAGS, LABELS, MARKS};
use crate::{Reader, Result, RunSet, db};

const IS_SYMPTOM: &str = "code.current IN (SELECT current FROM symptom JOIN code USING (name))";

/// A code that a run is labelled or flagged with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunCode {
    /// By its current name.
    pub code: String,
    pub basis: CauseBasis,
    pub source: CodeSource,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CodeSource {
    /// By its id.
    Label(String),
    /// By its `place`.
    Flag(i64),
}

/// Each of a run's codes once, without the retired ones and rejected flags.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RunCodes {
    /// Only a wrong run has one.
    pub cause: Option<RunCode>,
    pub others: Vec<RunCode>,
}

/// Those of the whole study.
pub struct Causes {
    pub scored: RunSet,
    pub wrong: RunSet,
    codes: FxHashMap<i64, RunCodes>,
}

impl Causes {
    pub fn cause_of(&self, run: i64) -> Option<&RunCode> {
        self.codes.get(&run)?.cause.as_ref()
    }

    pub fn other_codes_of(&self, run: i64) -> &[RunCode] {
        self.codes.get(&run).map_or(&[], |codes| &codes.others)
    }
}

struct Candidate {
    run: i64,
    code: RunCode,
    is_symptom: bool,
    /// A built-in detector's, which orders its flags in place of their steps.
    rank: Option<u32>,
    step: Option<StepPath>,
}

impl Reader {
    pub fn causes(&self) -> Result<Arc<Causes>> {
        self.memory.causes.get_or_make((self.runs_version()?, self.edits_version()?), || {
            let (scored, wrong) = (*self.outcomes()?).clone();
            let codes = self.codes_of(None, |run| wrong.contains(run))?;
            Ok(Causes { scored, wrong, codes })
        })
    }

    fn outcomes(&self) -> Result<Arc<(RunSet, RunSet)>> {
        self.memory.outcomes.get_or_make(self.runs_version()?, || {
            let (mut scored, mut wrong) = (RunSet::default(), RunSet::default());
            db::rows(&self.db, "SELECT number, score < 1 FROM run WHERE score IS NOT NULL", [], |row| {
                scored.insert(row.get(0)?);
                if row.get(1)? {
                    wrong.insert(row.get(0)?);
                }
                Ok(())
            })?;
            Ok((scored, wrong))
        })
    }

    /// The run must be a wrong one.
    pub fn cause_of(&self, run: i64) -> Result<Option<RunCode>> {
        Ok(self.codes_of(Some(run), |_| true)?.remove(&run).and_then(|codes| codes.cause))
    }

    /// Of one run, or of all.
    fn codes_of(&self, run: Option<i64>, is_wrong: impl Fn(i64) -> bool) -> Result<FxHashMap<i64, RunCodes>> {
        let (mut candidates, remarks) = (self.candidates(run)?, self.remarks(run)?);
        candidates.sort_by_key(|it| it.run);
        let of_run = |candidates: &mut [Candidate]| {
            let run = candidates[0].run;
            (run, choose(candidates, remarks.get(&run).map_or(&[], Vec::as_slice), is_wrong(run)))
        };
        Ok(candidates.chunk_by_mut(|a, b| a.run == b.run).map(of_run).collect())
    }

    /// Labels, oldest first, and then flags.
    fn candidates(&self, run: Option<i64>) -> Result<Vec<Candidate>> {
        let sql = format!(
            "SELECT member.run, code.current, {IS_SYMPTOM}, step, label.id, label.origin = 'field' FROM {LABELS}
            JOIN code ON code.name = label.code JOIN code AS standing ON standing.name = code.current
            WHERE {} AND NOT standing.retired ORDER BY label.rowid",
            scope("member.run", run)
        );
        let step = |text: Option<String>| text.and_then(|text| text.parse().ok());
        let mut candidates = db::rows(&self.db, &sql, [run], |row| {
            let (run, code, is_symptom, at, id, is_from_field) = row.try_into()?;
            let basis = if is_from_field { CauseBasis::Field } else { CauseBasis::Label };
            let code = RunCode { code, basis, source: CodeSource::Label(id) };
            Ok(Candidate { run, code, is_symptom, rank: None, step: step(at) })
        })?;
        let sql = format!(
            "SELECT run, code.current, {IS_SYMPTOM}, step, place, rank, judge IS NOT NULL, saved IS NOT NULL
            FROM {FLAGS} WHERE {}",
            scope("run", run)
        );
        candidates.extend(db::rows(&self.db, &sql, [run], |row| {
            let (run, code, is_symptom, at, place, rank, is_judged, is_saved) = row.try_into()?;
            let (basis, is_symptom) = match (is_judged, is_saved) {
                (true, _) => (CauseBasis::Judge, is_symptom),
                (_, true) => (CauseBasis::Query, is_symptom),
                _ => (CauseBasis::Rule, Option::<u32>::is_none(&rank)),
            };
            let code = RunCode { code, basis, source: CodeSource::Flag(place) };
            Ok(Candidate { run, code, is_symptom, rank, step: step(at) })
        })?);
        Ok(candidates)
    }

    /// The marks that bear on a cause, with their codes by the current name.
    fn remarks(&self, run: Option<i64>) -> Result<FxHashMap<i64, Vec<Remark>>> {
        let sql = format!(
            "SELECT member.run, remark, code.current FROM {MARKS} LEFT JOIN code ON code.name = mark.code
            WHERE {} AND kind IN ('flag_rejected', 'absent', 'ruling', 'decisive_step')",
            scope("member.run", run)
        );
        let mut remarks: FxHashMap<i64, Vec<Remark>> = FxHashMap::default();
        db::rows(&self.db, &sql, [run], |row| {
            let mut remark: Remark = serde_json::from_str(db::text(row, 1)?)?;
            if let (Some(code), Some(current)) = (remark.code_mut(), row.get(2)?) {
                *code = current;
            }
            remarks.entry(row.get(0)?).or_default().push(remark);
            Ok(())
        })?;
        Ok(remarks)
    }
}

/// Two statements, so that each gets the plan that suits it. Both take the run as their parameter.
fn scope(column: &str, run: Option<i64>) -> String {
    if run.is_some() { format!("{column} = ?1") } else { "?1 IS NULL".into() }
}

/// People's labels come first, then a field's, the rules' flags, the judges' and the saved queries'. Within each, one at
/// the decisive step comes first, then a cause before a symptom, then the earliest. A symptom is a run's cause only as
/// a label.
fn choose(candidates: &mut [Candidate], remarks: &[Remark], is_wrong: bool) -> RunCodes {
    let is_decisive = |step: &StepPath| {
        remarks.iter().any(|remark| {
            matches!(remark, Remark::DecisiveStep { step: decisive, .. } if step.numbers().starts_with(decisive.numbers()))
        })
    };
    let is_label = |it: &Candidate| matches!(it.code.source, CodeSource::Label(_));
    let is_rejected = |it: &Candidate| {
        let rejects = |remark: &Remark| matches!(remark, Remark::FlagRejected { code } | Remark::Absent { code, .. } if *code == it.code.code);
        !is_label(it) && remarks.iter().any(rejects)
    };
    let may_be_cause = |it: &Candidate| {
        let rules_out = |remark: &Remark| matches!(remark, Remark::Ruling { code, applies: false } if *code == it.code.code);
        is_wrong && (is_label(it) || !it.is_symptom) && !remarks.iter().any(rules_out)
    };
    candidates.sort_by_cached_key(|it| {
        let is_elsewhere = !it.step.as_ref().is_some_and(is_decisive);
        (
            !may_be_cause(it),
            it.code.basis,
            is_elsewhere,
            it.is_symptom,
            it.rank,
            it.step.is_none(),
            it.step.clone(),
        )
    });
    let mut codes = RunCodes::default();
    for candidate in candidates.iter().filter(|it| !is_rejected(it)) {
        if codes.cause.is_none() && may_be_cause(candidate) {
            codes.cause = Some(candidate.code.clone());
        } else if codes.cause.iter().chain(&codes.others).all(|it| it.code != candidate.code.code) {
            codes.others.push(candidate.code.clone());
        }
    }
    codes
}
