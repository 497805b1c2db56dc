//! `fathom scores`

use fathom_api::analysis::words::percent;
use fathom_api::trace::text::counted;
use fathom_api::{DatasetScores, Disagreement, ScorerResult};

use super::Shell;
use crate::arguments::Scores;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, describe};

pub(super) fn run(shell: &Shell, arguments: &Scores) -> Result {
    let datasets = shell.study.scores(&arguments.query.text(), &arguments.with)?;
    if shell.json {
        return Ok(shell.terminal.json(&datasets)?);
    }
    if datasets.is_empty() {
        return shell.nothing_found("No matching run has both an answer and an expected answer.");
    }
    datasets.iter().try_for_each(|dataset| print(shell, dataset))
}

fn print(shell: &Shell, it: &DatasetScores) -> Result {
    let logged =
        it.logged_mean.map(|mean| format!("{} logged scores, with a mean of {}", it.logged, percent(mean)));
    let size = format!(
        "  {} · {}",
        counted(it.runs as usize, "run"),
        logged.as_deref().unwrap_or("no logged score")
    );
    shell
        .terminal
        .styled(&[(Tone::Strong, it.dataset.as_deref().unwrap_or("No dataset")), (Tone::Faint, &size)])?;
    let scorer = |scorer: &ScorerResult| -> [Cell; 4] {
        [
            scorer.name.clone().into(),
            percent(scorer.mean).into(),
            (it.logged > 0).then(|| format!("{} of {}", scorer.agreeing, it.logged)).into(),
            (scorer.in_use > 0).then(|| counted(scorer.in_use as usize, "run")).into(),
        ]
    };
    let columns = [Name("Scorer"), Number("Mean"), Number("As logged"), Name("In use for")];
    table::list(shell.terminal, columns, &[], &Vec::from_iter(it.scorers.iter().map(scorer)))?;
    let hints = [
        (it.unsure > 0).then(|| format!("Fathom cannot be sure of {}, and gives no score there unless you choose a scorer.", counted(it.unsure as usize, "answer"))),
        it.in_figures.then(|| "Fathom’s scores count in place of the logged ones.".to_owned()),
        (!it.in_figures && it.disagreement_count > 0).then(|| "To count a scorer in place of the logged scores: fathom correct scorer NAME --dataset DATASET --in-figures".to_owned()),
    ];
    hints.iter().flatten().try_for_each(|hint| shell.terminal.styled(&[(Tone::Faint, hint)]))?;
    if it.disagreement_count > 0 {
        shell
            .terminal
            .line(&format!("\nThey disagree on {}:", counted(it.disagreement_count as usize, "run")))?;
    }
    let row = |Disagreement { run, scores, .. }: &Disagreement| -> [Cell; 5] {
        let shown = it.scorers.iter().zip(scores).filter(|(scorer, _)| scorer.is_shown);
        let shown: Vec<_> = shown.map(|(scorer, score)| format!("{} {score:.2}", scorer.name)).collect();
        let logged = run.logged_score.map(|score| format!("{score:.2}"));
        [
            run.id.clone().into(),
            logged.into(),
            shown.join(", ").into(),
            describe::expected(run).into(),
            run.answer.as_ref().into(),
        ]
    };
    let columns = [Name("Run"), Number("Logged"), Name("Scorers"), Text("Expected"), Text("Answer")];
    table::list(shell.terminal, columns, &[], &Vec::from_iter(it.disagreements.iter().map(row)))?;
    Ok(shell.terminal.line("")?)
}
