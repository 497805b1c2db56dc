//! `fathom label counts` and `fathom label agreement`

use fathom_api::analysis::coding::{Accuracy, CodeAgreement, CodeCount};
use fathom_api::analysis::stats::Share;
use fathom_api::analysis::words::{listed, some_of, whole_percent};
use fathom_api::trace::text::counted;
use fathom_api::{DetectorResult, Dispute, JudgeResult, LabelResults};

use super::Shell;
use crate::Result;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;

const MOST_PAIRS: usize = 10;
pub(super) const AFTER_SUGGESTION: &str = "Suggested first";

pub(super) fn share(share: Option<Share>) -> Cell {
    let percent = |share: f64| (share * 100.0).round();
    let text = |it: Share| {
        format!(
            "{}/{} {} ({}–{})",
            it.count,
            it.of,
            whole_percent(it.rate),
            percent(it.interval.low),
            percent(it.interval.high)
        )
    };
    share.map(text).into()
}

/// How many of a judge's agreements with the reviews it may have caused itself.
pub(super) fn after_suggestion(count: u32, accuracy: &Accuracy) -> Cell {
    (count > 0).then(|| format!("{count} of {}", accuracy.true_positives)).into()
}

pub(super) fn run(shell: &Shell, query: &str, author: Option<&str>) -> Result {
    let results = shell.study.label_results(query, author)?;
    if shell.json {
        return Ok(shell.terminal.json(&results)?);
    }
    if results.runs == 0 {
        return shell.nothing_found("No run matches.");
    }
    table::list(
        shell.terminal,
        [Name("Code"), Text("Condition"), Number("Runs"), Number("Share"), Number("Flagged")],
        &[],
        &codes(&results),
    )?;
    shell.terminal.line("")?;
    for it in results.together.iter().take(MOST_PAIRS) {
        let runs = counted(it.both as usize, "run");
        shell
            .terminal
            .line(&format!("{} with {}: {runs}, where chance would give {:.1}", it.a, it.b, it.by_chance))?;
    }
    let measured =
        results.detectors.iter().filter(|it| it.accuracy.precision.or(it.accuracy.recall).is_some());
    let row = |it: &DetectorResult| {
        [it.detector.clone().into(), share(it.accuracy.precision), share(it.accuracy.recall)]
    };
    table::list(
        shell.terminal,
        [Name("Detector"), Number("Precision"), Number("Recall")],
        &[],
        &Vec::from_iter(measured.map(row)),
    )?;
    judges(shell, &results.judges)?;
    recheck(shell, &results)?;
    Ok(results.notes.iter().try_for_each(|note| shell.terminal.styled(&[(Tone::Faint, note)]))?)
}

/// The runs with the code. With no review for it, none is not zero.
fn known(count: &CodeCount) -> Cell {
    (count.runs > 0 || count.labelled.is_some()).then_some(count.runs).into()
}

fn recheck(shell: &Shell, results: &LabelResults) -> Result {
    if results.recheck == 0 {
        return Ok(());
    }
    let mut codes = Vec::from_iter(results.codes.iter().filter(|it| it.recheck > 0));
    codes.sort_by_key(|it| it.total.runs == 0);
    let codes = Vec::from_iter(codes.iter().map(|it| format!("{} ({})", it.code.name, it.recheck)));
    let (runs, codes) = (counted(results.recheck as usize, "run"), some_of(&codes, 6));
    shell
        .terminal
        .line(&format!("To look at again, for codes that came after their review: {runs}, for {codes}."))?;
    Ok(shell
        .terminal
        .line("List them with: fathom runs recheck:any. Then: fathom label mark RUN --reviewed")?)
}

fn judges(shell: &Shell, judges: &[JudgeResult]) -> Result {
    if judges.is_empty() {
        return Ok(());
    }
    let row = |it: &JudgeResult| {
        [
            it.model.clone().into(),
            Cell::new(Tone::Accent, &it.code),
            Some(it.runs).into(),
            share(it.accuracy.precision),
            share(it.accuracy.recall),
            after_suggestion(it.after_suggestion, &it.accuracy),
        ]
    };
    let columns = [
        Name("Judge"),
        Name("Code"),
        Number("Reviewed"),
        Number("Precision"),
        Number("Recall"),
        Number(AFTER_SUGGESTION),
    ];
    shell.terminal.line("")?;
    table::list(shell.terminal, columns, &[], &Vec::from_iter(judges.iter().map(row)))?;
    if judges.iter().any(|it| it.after_suggestion > 0) {
        let note =
            format!("{AFTER_SUGGESTION}: labels given only after the judge suggested them. They flatter it.");
        shell.terminal.styled(&[(Tone::Faint, &note)])?;
    }
    Ok(())
}

fn codes(results: &LabelResults) -> Vec<[Cell; 5]> {
    let mut rows = Vec::new();
    for it in &results.codes {
        let is_used = it.total.runs > 0;
        if is_used || it.total.flagged > 0 {
            let name = Cell::new(Tone::Accent, it.code.name.clone());
            rows.push([
                name,
                Some("all").into(),
                known(&it.total),
                share(it.total.labelled),
                Some(it.total.flagged).into(),
            ]);
        }
        let columns =
            results.conditions.iter().zip(&it.by_condition).filter(|_| results.conditions.len() > 1);
        for (column, count) in
            columns.filter(|(_, count)| is_used && (count.labelled.is_some() || count.runs > 0))
        {
            rows.push([
                String::new().into(),
                column.condition.title.clone().into(),
                known(count),
                share(count.labelled),
                Some(count.flagged).into(),
            ]);
        }
    }
    rows
}

pub(super) fn agreement(shell: &Shell, query: &str, authors: &[String]) -> Result {
    let agreement = shell.study.agreement(query, authors)?;
    if shell.json {
        return Ok(shell.terminal.json(&agreement)?);
    }
    if agreement.shared_runs == 0 {
        return shell.nothing_found(
            "No run was reviewed by two authors. Merge a colleague's with: fathom label import FILE",
        );
    }
    let shared = counted(agreement.shared_runs as usize, "run");
    shell.terminal.line(&format!("{}: {shared} in common.\n", listed(&agreement.authors, " and ")))?;
    let figure = |value: Option<f64>| value.map_or("undefined".into(), |value| format!("{value:.2}"));
    let row = |it: &CodeAgreement| -> [Cell; 6] {
        let kappas = it.pairs.iter().map(|pair| match it.pairs.len() {
            1 => figure(pair.kappa),
            _ => format!("{}–{} {}", pair.a, pair.b, figure(pair.kappa)),
        });
        let [runs, applied, differ] = [it.runs, it.applied, it.disagreements].map(|count| Some(count).into());
        [
            Cell::new(Tone::Accent, it.code.clone()),
            runs,
            applied,
            differ,
            figure(it.alpha).into(),
            Vec::from_iter(kappas).join(", ").into(),
        ]
    };
    let columns =
        [Name("Code"), Number("Runs"), Number("Applied"), Number("Differ"), Number("Alpha"), Name("Kappa")];
    table::list(
        shell.terminal,
        columns,
        &[],
        &Vec::from_iter(agreement.codes.iter().filter(|it| it.applied > 0).map(row)),
    )?;
    let dispute = |it: &Dispute| -> [Cell; 5] {
        let ruling = it.ruling.map(|applies| if applies { "applies" } else { "absent" });
        [
            it.run.id.clone().into(),
            it.code.clone().into(),
            it.applied_by.join(", ").into(),
            it.withheld_by.join(", ").into(),
            ruling.into(),
        ]
    };
    shell.terminal.line("")?;
    let columns = [Name("Run"), Name("Code"), Text("Applied by"), Text("Not by"), Name("Ruling")];
    table::list(shell.terminal, columns, &[], &Vec::from_iter(agreement.disagreements.iter().map(dispute)))?;
    let hint = format!(
        "{} to settle, with: fathom label mark RUN --applies CODE (or --absent)",
        agreement.unsettled
    );
    Ok(shell.terminal.styled(&[(Tone::Faint, &hint)])?)
}
