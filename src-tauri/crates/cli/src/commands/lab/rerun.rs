//! `fathom rerun`

use fathom_api::engine::Strategy;
use fathom_api::trace::{Ending, RunSummary};
use fathom_api::{Changes, ModelChoice, RerunRequest, SweepPlan, SweepSource};

use super::live::LiveLine;
use super::preview::{self, advised};
use super::{changes, sweep};
use crate::arguments::Rerun;
use crate::commands::{Shell, runs};
use crate::terminal::Tone;
use crate::{Failure, Host, Result};

pub fn run(shell: &Shell, arguments: &Rerun, host: &Host) -> Result {
    let (lab, terminal, request) = (&arguments.lab, shell.terminal, request(arguments)?);
    let totals = &lab.totals;
    // Only a sweep can hold several runs to a total.
    if lab.control
        || totals.total_dollars.is_some()
        || totals.total_tokens.is_some()
        || totals.parallel.is_some()
    {
        let from = arguments.run.clone().map_or(SweepSource::NewQuestion, |run| SweepSource::Run { run });
        let (depths, strategies) = (Vec::from_iter(arguments.depth), Vec::from_iter(arguments.strategy));
        return sweep::start(shell, lab, SweepPlan { depths, strategies, ..sweep::plan(from, lab)? }, host);
    }
    let likely =
        shell.lab.preview_rerun(&request, lab.repeat).map_err(|error| Failure::Failed(advised(error)))?;
    if lab.dry_run {
        return preview::print(shell, &likely);
    }
    if !lab.demo {
        preview::sentences(&likely).iter().for_each(|line| terminal.note(line));
    }
    let (line, cancel) = (LiveLine::new(terminal), (host.catch_interrupt)());
    let (mut made, mut failure) = (Vec::new(), None);
    for number in 1..=lab.repeat {
        line.begin(if lab.repeat > 1 { format!("Run {number} of {}: ", lab.repeat) } else { String::new() });
        match shell.lab.rerun(request.clone(), host.sandbox, &|event| line.show(event), &cancel) {
            Ok(run) => {
                failure = why_it_failed(shell, &run).or(failure);
                made.push(run);
            }
            Err(error) => {
                failure = Some(advised(error));
                break;
            }
        }
        if cancel.is_cancelled() {
            failure = Some("The re-run was cancelled. The steps so far are kept.".to_owned());
            break;
        }
    }
    terminal.progress("");
    print(shell, &made)?;
    failure.map_or(Ok(()), |message| Err(Failure::Failed(message)))
}

fn request(Rerun { run, strategy, depth, lab }: &Rerun) -> Result<RerunRequest> {
    let misuse = match (strategy, depth) {
        (Some(Strategy::Plain), Some(1..)) => {
            Some("--strategy plain is one call, so its --depth can only be 0.")
        }
        (Some(Strategy::Rlm), Some(0)) => Some("--strategy rlm needs a --depth of 1 or more."),
        (None | Some(Strategy::Rlm | Strategy::Plain), _) | (_, None) => None,
        _ => Some("Only --strategy rlm has a --depth."),
    };
    if let Some(message) = misuse {
        return Err(Failure::Usage(message.to_owned()));
    }
    Ok(RerunRequest {
        run: run.clone().unwrap_or_default(),
        demo: lab.demo,
        model: ModelChoice {
            address: lab.at.address(),
            model: lab.model.clone().unwrap_or_default(),
            api_key: None,
        },
        depth: *depth,
        max_steps: lab.max_steps,
        context_file: lab.context.clone(),
        changes: Changes { strategy: *strategy, ..changes::of(lab)? },
    })
}

fn why_it_failed(shell: &Shell, run: &RunSummary) -> Option<String> {
    let loaded = (run.ending == Ending::Error).then(|| shell.study.load(&run.id).ok())?;
    let detail = loaded.and_then(|loaded| loaded.run.ending_detail.clone());
    Some(format!("Run {} stopped: {}", run.id, detail.as_deref().unwrap_or("no reason was logged")))
}

/// Runs that were stored are printed even if the command then fails.
fn print(shell: &Shell, made: &[RunSummary]) -> Result {
    let Some(first) = made.first() else { return Ok(()) };
    if shell.json {
        return Ok(shell.terminal.json(&made)?);
    }
    runs::list(shell.terminal, made)?;
    if let Some(parent) = &first.parent {
        let advice = format!("\nCompare it with the original: fathom diff {parent} {}", first.id);
        shell.terminal.styled(&[(Tone::Faint, &advice)])?;
    }
    Ok(())
}
