//! `fathom repeats`

use fathom_api::ConditionRepeats;
use fathom_api::analysis::stats::Share;
use fathom_api::analysis::words::{percent, points};
use fathom_api::trace::text::counted;

use super::Shell;
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, totals};

pub(super) fn run(shell: &Shell, query: &str, threshold: f64) -> Result {
    let conditions = shell.study.repeats(query, threshold)?;
    if shell.json {
        return Ok(shell.terminal.json(&conditions)?);
    }
    if conditions.is_empty() {
        return shell.nothing_found("No condition has two scored runs of one sample.");
    }
    for ConditionRepeats { condition, repeats, lost, notes, .. } in conditions {
        let size = [(repeats.runs, "run"), (repeats.samples, "sample")]
            .map(|(count, noun)| counted(count as usize, noun));
        shell.terminal.styled(&[
            (Tone::Strong, &condition.title),
            (Tone::Faint, &format!("  {}", size.join(" of "))),
        ])?;
        let share = |share: Share| format!("{} ({} of {})", percent(share.rate), share.count, share.of);
        let interval = repeats
            .score
            .interval
            .map(|it| format!(" (95% interval {} to {})", points(it.low), points(it.high)));
        let shown = repeats.by_k.iter().filter(|at| at.k <= 5 || at.k % 10 == 0);
        let facts = [
            ("Mean score".into(), Some(percent(repeats.score.mean) + &interval.unwrap_or_default())),
            ("Runs lost".into(), totals::lost(lost)),
            ("SD between repeats".into(), repeats.within_sd.map(|sd| format!("{} points", points(sd)))),
            ("A repeat flips".into(), repeats.flip_rate.map(percent)),
            (format!("Runs scoring up to {threshold}"), repeats.failure.map(share)),
            ("Majority vote".into(), repeats.majority_score.map(percent)),
            ("Answers agree".into(), repeats.agreement.map(percent)),
            ("Agree on a wrong one".into(), repeats.wrong_agreement.map(share)),
        ];
        let by_k = shown.map(|at| {
            (
                format!("pass@{0}, best of {0}", at.k),
                Some(format!("{}, {}", percent(at.pass), percent(at.best))),
            )
        });
        let rows = facts
            .into_iter()
            .chain(by_k)
            .filter_map(|(name, value)| Some([Cell::new(Tone::Faint, name), value?.into()]));
        table::grid(shell.terminal, [26, 50], &rows.collect::<Vec<_>>())?;
        notes.iter().try_for_each(|note| shell.terminal.styled(&[(Tone::Faint, note)]))?;
        shell.terminal.line("")?;
    }
    Ok(())
}
