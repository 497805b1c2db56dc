//! Counts of codes, the detectors' accuracy, and agreement among authors.

use std::collections::{BTreeSet, HashSet};

use fathom_analysis::coding::{self, CodeCount, Coded, JudgeMeasure, Opinion};
use fathom_store::Texts;
use fathom_trace::Trial;
use fathom_trace::text::{counted, one_line};

use super::recheck::is_due;
use super::{Counting, authors};
use crate::experiment::{query_for_runs, within};
use crate::{
    Agreement, CodeResult, DetectorResult, Dispute, Error, JudgeResult, LabelResults, QueueOrder, Result,
    ReviewedCondition, Study,
};

const MOST_DISPUTES: usize = 500;

impl Study {
    /// One author's, or with None everyone's together. Re-runs count only where the query matches nothing else.
    pub fn label_results(&self, query: &str, author: Option<&str>) -> Result<LabelResults> {
        let (counting, saved, user) =
            (self.counting(query, author)?, self.saved_queries()?, self.author(None)?);
        let Counting { selection, coding, .. } = &counting;
        let (experiment, trials, rates) = (&selection.experiment, counting.trials(), counting.rates());
        let runs = coding.of(&trials);
        let has_dropped_reruns = trials.len() < selection.trials().len();
        let scope = if has_dropped_reruns { within(query, "-is:rerun") } else { query.into() };
        let columns = experiment.by_condition(&trials).into_iter().map(|(at, trials)| {
            (at, coding.of(&trials), trials, within(query, &experiment.query_for(&[at])))
        });
        let columns: Vec<_> = columns.collect();
        let conditions = columns.iter().map(|(at, runs, _, query)| ReviewedCondition {
            condition: experiment.conditions[*at].clone(),
            group: experiment.groups[experiment.conditions[*at].group].title(),
            query: query.clone(),
            runs: runs.len() as u32,
            reviewed: counting.reviewed(runs),
            sampled: counting.sampled(runs),
        });
        let codes = || coding.codes.standing().map(|it| &it.code).zip(&rates);
        let in_use = || codes().filter(|(code, _)| !code.retired).map(|(_, rate)| rate.code);
        let results = codes().map(|(code, rate)| {
            let by_condition = Vec::from_iter(columns.iter().map(|(_, runs, ..)| rate.count(runs)));
            CodeResult {
                code: code.clone(),
                total: CodeCount::total(by_condition.iter().copied()),
                by_condition,
                is_partial: rate.is_partial,
                recheck: runs.iter().filter(|run| !code.retired && is_due(run, rate.code, &user)).count()
                    as u32,
                query: labelled_query(&scope, &trials, &runs, rate.code, author),
                queries: columns
                    .iter()
                    .map(|(_, runs, trials, scope)| labelled_query(scope, trials, runs, rate.code, author))
                    .collect(),
            }
        });
        let detectors = in_use().flat_map(|code| {
            let runs = &runs;
            coding.codes.detectors(code, &saved).into_iter().map(move |detector| DetectorResult {
                accuracy: coding::accuracy(runs, &detector.name, code, author),
                detector: detector.name,
                code: code.into(),
                is_own: detector.is_own,
            })
        });
        let misscored = coding.misscored.iter().filter(|(_, by)| author.is_none_or(|author| author == by));
        let misscored: HashSet<_> = misscored.map(|(run, _)| *run).collect();
        let is_to_recheck =
            |run: &&&Coded| run.is_reviewed(None) && in_use().any(|code| is_due(run, code, &user));
        let mut results = LabelResults {
            query: scope.clone(),
            author: author.map(Into::into),
            authors: authors(&runs),
            runs: runs.len() as u32,
            reviewed: counting.reviewed(&runs),
            sampled: counting.sampled(&runs),
            sample: counting.sample.clone(),
            recheck: runs.iter().filter(is_to_recheck).count() as u32,
            misscored: trials.iter().filter(|trial| misscored.contains(&trial.number)).count() as u32,
            conditions: conditions.collect(),
            factors: counting.factors(),
            codes: results.filter(|it| !it.code.retired || it.total.runs > 0).collect(),
            together: coding::together(&runs, &rates),
            detectors: detectors.collect(),
            judges: judges(&runs, &coding.codes.names(), author),
            notes: vec![counting.basis()],
        };
        results.notes.extend(notes(&results, &runs).into_iter().chain(counting.caveats()));
        Ok(results)
    }

    /// Among the authors `named`, or all if there are none.
    pub fn agreement(&self, query: &str, named: &[String]) -> Result<Agreement> {
        let ([selection], coding) = (self.select([query])?, self.coding()?);
        let trials = selection.trials();
        let (runs, names) = (coding.of(&trials), coding.codes.names());
        let mut authors = authors(&runs);
        if let Some(stranger) = named.iter().find(|name| !authors.contains(name)) {
            return Err(Error::not_found(format!(
                "“{}” has reviewed none of these runs.",
                one_line(stranger, 80)
            )));
        }
        authors.retain(|author| named.is_empty() || named.contains(author));
        let shared = trials
            .iter()
            .zip(&runs)
            .filter(|(_, run)| authors.iter().filter(|it| run.was_looked_at(Some(it))).count() > 1);
        let (shared, mut disputes) = (Vec::from_iter(shared), Vec::new());
        for ((trial, run), code) in shared.iter().flat_map(|run| names.iter().map(move |code| (run, code))) {
            let sides = [true, false].map(|applies| {
                Vec::from_iter(
                    authors
                        .iter()
                        .filter(|it| run.reviewed_verdict(code, Some(it)) == Some(applies))
                        .cloned(),
                )
            });
            if sides.iter().all(|side| !side.is_empty()) {
                disputes.push((run.rulings.get(*code).copied(), trial.number, *code, sides));
            }
        }
        disputes.sort_by_key(|(ruling, ..)| ruling.is_some());
        let unsettled = disputes.iter().filter(|(ruling, ..)| ruling.is_none()).count() as u32;
        let disagreements = self.store.read(|reader| {
            let listed = disputes.into_iter().take(MOST_DISPUTES).map(
                |(ruling, run, code, [applied_by, withheld_by])| {
                    Ok(Dispute {
                        run: reader.summary(run, Texts::Clipped)?,
                        code: code.into(),
                        applied_by,
                        withheld_by,
                        ruling,
                    })
                },
            );
            listed.collect()
        })?;
        let codes = names
            .iter()
            .map(|code| coding::agreement(&runs, code, &authors))
            .filter(|it| it.runs > 0)
            .collect();
        Ok(Agreement { shared_runs: shared.len() as u32, authors, codes, unsettled, disagreements })
    }
}

fn judges(runs: &[&Coded], names: &[&str], author: Option<&str>) -> Vec<JudgeResult> {
    let opinions = || runs.iter().flat_map(|run| &run.opinions);
    let models = BTreeSet::from_iter(opinions().map(|((_, model), _)| model));
    let is_suggestion = |opinion: &Opinion| matches!(opinion, Opinion::Applies | Opinion::FlagAlone);
    let suggested = HashSet::<_>::from_iter(
        opinions().filter(|(_, it)| is_suggestion(it)).map(|((code, model), _)| (code.as_str(), model)),
    );
    let mut results = Vec::new();
    for (model, code) in models.into_iter().flat_map(|model| names.iter().map(move |code| (model, code))) {
        let JudgeMeasure { runs, accuracy, after_suggestion } =
            coding::judge_measure(runs, model, code, author);
        if accuracy.false_negatives > 0 || suggested.contains(&(*code, model)) {
            let (model, code) = (model.clone(), (*code).into());
            results.push(JudgeResult { model, code, runs, accuracy, after_suggestion });
        }
    }
    results
}

/// `label:` finds anyone's label and knows no rulings, so where the count differs from that, runs are named.
fn labelled_query(
    scope: &str,
    trials: &[&Trial],
    runs: &[&Coded],
    code: &str,
    author: Option<&str>,
) -> String {
    let (mut applying, mut left_out, mut all_have_label) = (Vec::new(), Vec::new(), true);
    for (trial, run) in trials.iter().zip(runs) {
        let has_label = run.readings.values().any(|reading| reading.codes.contains_key(code));
        if run.verdict(code, author) == Some(true) {
            applying.push(&trial.id);
            all_have_label &= has_label;
        } else if has_label {
            left_out.push(&trial.id);
        }
    }
    let labelled = within(scope, &format!("label:{}", code));
    match left_out.len() {
        0 if all_have_label => labelled,
        few if all_have_label && few <= applying.len() => format!("{labelled} -{}", query_for_runs(left_out)),
        _ => query_for_runs(applying),
    }
}

fn notes(results: &LabelResults, runs: &[&Coded]) -> Vec<String> {
    let author = results.author.as_deref();
    let flagged_share = |reviewed: bool| {
        let runs = runs.iter().filter(|run| run.is_reviewed(author) == reviewed);
        fathom_analysis::experiment::mean(runs.map(|run| f64::from(u8::from(!run.flags.is_empty()))))
    };
    let leans_to_flags =
        flagged_share(true).zip(flagged_share(false)).is_some_and(|(read, rest)| read > rest + 0.25);
    let has_sample = !results.sample.is_empty();
    let too_high =
        if has_sample { "the detectors' recall is" } else { "these shares and the detectors' recall are" };
    let has_more =
        results.codes.iter().any(|it| it.total.labelled.is_some_and(|share| share.count < it.total.runs));
    let picked = if has_sample {
        "Shares leave out hand-picked and suggested runs"
    } else {
        "Shares leave out runs that were not reviewed for the code"
    };
    let more = if has_more { "; those with a code are counted after a +" } else { "" };
    let is_stratified = results.sample.iter().any(|it| it.plan.order == QueueOrder::Stratified);
    let notes = [
        (has_more || results.sampled < results.reviewed).then(|| format!("{picked}{more}.")),
        (is_stratified && results.conditions.iter().any(|it| it.runs != results.conditions[0].runs))
            .then(|| "The share of all runs gives small conditions as much weight as large ones.".into()),
        leans_to_flags.then(|| {
            format!(
                "The reviewed runs are flagged far more often than the rest, so {too_high} probably too high."
            )
        }),
        (author.is_none() && results.authors.len() > 1)
            .then(|| "A code counts if any author applied it, unless a ruling says otherwise.".into()),
        (results.misscored > 0).then(|| {
            format!("The score was marked as wrong in {}.", counted(results.misscored as usize, "run"))
        }),
    ];
    notes.into_iter().flatten().collect()
}
