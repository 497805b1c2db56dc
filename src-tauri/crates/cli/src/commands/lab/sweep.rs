//! `fathom sweep`

use fathom_api::analysis::words::grouped;
use fathom_api::engine::Strategy;
use fathom_api::trace::text::{counted, dollars};
use fathom_api::{Sweep, SweepEvent, SweepPlan, SweepSource, SweepTotals};
use serde_json::json;

use super::live::LiveLine;
use super::rerun::advised;
use super::{changes, preview};
use crate::arguments::{self, SweepStart};
use crate::commands::Shell;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::{Failure, Host, Result, totals};

pub fn run(shell: &Shell, action: &arguments::Sweep, host: &Host) -> Result {
    match action {
        arguments::Sweep::Start(start) => begin(shell, start, host),
        arguments::Sweep::List => list(shell),
        arguments::Sweep::Resume { number, total_dollars, total_tokens } => {
            work(shell, *number, SweepTotals { dollars: *total_dollars, tokens: *total_tokens }, host)
        }
        arguments::Sweep::Remove { number } => {
            shell.lab.remove_sweep(*number)?;
            shell.tell(&json!({"removed": number}), &format!("Removed sweep {number}. Its runs stay."))
        }
    }
}

fn begin(shell: &Shell, start: &SweepStart, host: &Host) -> Result {
    let lab = &start.lab;
    let plan = SweepPlan {
        from: match start.run.clone() {
            Some(run) => SweepSource::Run { run },
            None if start.query.is_empty() => SweepSource::NewQuestion,
            None => SweepSource::Query { query: start.query.join(" ") },
        },
        demo: lab.demo,
        address: lab.at.address(),
        model: lab.model.clone().unwrap_or_default(),
        depths: start.depths.clone(),
        strategies: if start.all_strategies { Strategy::ALL.to_vec() } else { start.strategies.clone() },
        repeats: lab.repeat,
        max_steps: lab.max_steps,
        context_file: lab.context.clone(),
        changes: changes::of(lab)?,
        total_dollars: start.total_dollars.unwrap_or(SweepPlan::USUAL_TOTAL_DOLLARS),
        total_dollars_are_given: start.total_dollars.is_some(),
        total_tokens: start.total_tokens,
    };
    let likely = shell.lab.preview_sweep(&plan).map_err(|error| Failure::Failed(advised(error)))?;
    if lab.dry_run {
        return preview::print(shell, &likely);
    }
    preview::sentences(&likely)
        .iter()
        .chain(&preview::warnings(&likely))
        .for_each(|line| shell.terminal.note(line));
    work(shell, shell.lab.create_sweep(plan)?.number, SweepTotals::default(), host)
}

fn work(shell: &Shell, number: u32, totals: SweepTotals, host: &Host) -> Result {
    let line = LiveLine::new(shell.terminal);
    let show = |event: SweepEvent| match event {
        SweepEvent::Progress { sweep, next } => {
            line.begin(format!("Run {} of {} ({next}): ", sweep.total - sweep.waiting + 1, sweep.total));
        }
        SweepEvent::Run { event } => line.show(*event),
    };
    let sweep = shell.lab.run_sweep(number, None, totals, host.sandbox, &show, &(host.catch_interrupt)());
    shell.terminal.progress("");
    let sweep = sweep?;
    let sentence = format!(
        "Sweep {number} has made {} of {}. {}See them with: fathom conditions {}",
        sweep.done,
        counted(sweep.total as usize, "run"),
        sweep.losses.as_ref().map_or(String::new(), |losses| format!("{losses} ")),
        sweep.query
    );
    shell.tell(&sweep, &sentence)?;
    let again = format!("Go on with: fathom sweep resume {number} [--total-dollars N] [--total-tokens N]");
    sweep
        .paused_because
        .map_or(Ok(()), |reason| Err(Failure::Failed(format!("The sweep has paused. {reason} {again}"))))
}

fn list(shell: &Shell) -> Result {
    let sweeps = shell.lab.sweeps()?;
    if shell.json || sweeps.is_empty() {
        return shell.tell(&sweeps, "The study has no sweeps. Start one with: fathom sweep start");
    }
    let row = |sweep: &Sweep| -> [Cell; 8] {
        let state = match (sweep.running, sweep.waiting, &sweep.paused_because) {
            (true, ..) => "Running".to_owned(),
            (_, 0, _) => "Finished".to_owned(),
            (.., Some(reason)) => format!("Paused. {reason}"),
            (.., None) => "Interrupted".to_owned(),
        };
        [
            sweep.number.to_string().into(),
            if sweep.plan.demo { "demo".to_owned() } else { sweep.plan.model.clone() }.into(),
            format!("{} of {}", sweep.done, sweep.total).into(),
            totals::lost(sweep.lost).into(),
            sweep.dollars.map(|spent| format!("about {}", dollars(spent))).into(),
            grouped(sweep.tokens as usize).into(),
            sweep.query.clone().into(),
            state.into(),
        ]
    };
    let columns = [
        Number("Sweep"),
        Name("Model"),
        Number("Runs"),
        Name("Lost"),
        Number("Spent"),
        Number("Tokens"),
        Name("Query"),
        Text("State"),
    ];
    Ok(table::list(shell.terminal, columns, &["Tokens"], &Vec::from_iter(sweeps.iter().map(row)))?)
}
