//! `fathom sweep` and `fathom bisect`

use fathom_api::analysis::words::grouped;
use fathom_api::engine::Strategy;
use fathom_api::trace::text::dollars;
use fathom_api::{Design, Sweep, SweepEvent, SweepPlan, SweepSource, SweepTotals};
use serde_json::json;

use super::live::LiveLine;
use super::preview::{self, advised};
use super::{changes, results};
use crate::arguments::{self, Bisect, Lab, SweepStart};
use crate::commands::Shell;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::{Failure, Host, Result, totals};

pub fn run(shell: &Shell, action: &arguments::Sweep, host: &Host) -> Result {
    match action {
        arguments::Sweep::Start(start) => begin(shell, start, host),
        arguments::Sweep::List => list(shell),
        arguments::Sweep::Resume { number, total_dollars, total_tokens, more_forks } => {
            let totals =
                SweepTotals { dollars: *total_dollars, tokens: *total_tokens, more_forks: *more_forks };
            report(shell, &work(shell, *number, totals, host)?)
        }
        arguments::Sweep::Remove { number } => {
            shell.lab.remove_sweep(*number)?;
            shell.tell(&json!({"removed": number}), &format!("Removed sweep {number}. Its runs stay."))
        }
    }
}

fn begin(shell: &Shell, given: &SweepStart, host: &Host) -> Result {
    let from = match given.run.clone() {
        Some(run) => SweepSource::Run { run },
        None if given.query.is_empty() => SweepSource::NewQuestion,
        None => SweepSource::Query { query: given.query.join(" ") },
    };
    let strategies = if given.all_strategies { Strategy::ALL.to_vec() } else { given.strategies.clone() };
    start(
        shell,
        &given.lab,
        SweepPlan { depths: given.depths.clone(), strategies, ..plan(from, &given.lab)? },
        host,
    )
}

/// `fathom bisect`
pub fn bisect(shell: &Shell, given: &Bisect, host: &Host) -> Result {
    if given.lab.control || given.lab.repeat > 1 {
        return Err(Failure::Usage("A bisection takes --forks, and no --repeat or --control.".to_owned()));
    }
    let plan = SweepPlan {
        design: Design::Bisection,
        repeats: given.forks,
        pins_step: given.pin,
        depths: Vec::from_iter(given.depth),
        ..plan(SweepSource::Run { run: given.run.clone() }, &given.lab)?
    };
    start(shell, &given.lab, plan, host)
}

pub fn plan(from: SweepSource, lab: &Lab) -> Result<SweepPlan> {
    Ok(SweepPlan {
        from,
        demo: lab.demo,
        address: lab.at.address(),
        model: lab.model.clone().unwrap_or_default(),
        depths: Vec::new(),
        strategies: Vec::new(),
        repeats: lab.repeat,
        design: if lab.control { Design::Controlled } else { Design::Repeats },
        pins_step: false,
        parallel: lab.totals.parallel,
        max_steps: lab.max_steps,
        context_file: lab.context.clone(),
        changes: changes::of(lab)?,
        total_dollars: lab.totals.total_dollars.unwrap_or(SweepPlan::USUAL_TOTAL_DOLLARS),
        total_dollars_are_given: lab.totals.total_dollars.is_some(),
        total_tokens: lab.totals.total_tokens,
    })
}

pub fn start(shell: &Shell, lab: &Lab, plan: SweepPlan, host: &Host) -> Result {
    let likely = shell.lab.preview_sweep(&plan).map_err(|error| Failure::Failed(advised(error)))?;
    if lab.dry_run {
        return preview::print(shell, &likely);
    }
    preview::sentences(&likely)
        .iter()
        .chain(&preview::warnings(&likely))
        .for_each(|line| shell.terminal.note(line));
    report(shell, &work(shell, shell.lab.create_sweep(plan)?.number, SweepTotals::default(), host)?)
}

fn work(shell: &Shell, number: u32, totals: SweepTotals, host: &Host) -> Result<Sweep> {
    let line = LiveLine::new(shell.terminal);
    let show = |event: SweepEvent| match event {
        SweepEvent::Progress { sweep, next } => {
            line.begin(format!("{} of {} done ({next}): ", sweep.total - sweep.waiting, sweep.total));
        }
        SweepEvent::Run { event } => line.show(*event),
    };
    let sweep = shell.lab.run_sweep(number, None, totals, host.sandbox, &show, &(host.catch_interrupt)());
    shell.terminal.progress("");
    Ok(sweep?)
}

/// A sweep that has paused is printed, and then fails.
fn report(shell: &Shell, sweep: &Sweep) -> Result {
    results::print(shell, sweep)?;
    let again =
        format!("Go on with: fathom sweep resume {} [--total-dollars N] [--total-tokens N]", sweep.number);
    let paused = |reason| Err(Failure::Failed(format!("The sweep has paused. {reason} {again}")));
    sweep.paused_because.as_ref().map_or(Ok(()), paused)
}

fn list(shell: &Shell) -> Result {
    let sweeps = shell.lab.sweeps()?;
    if shell.json || sweeps.is_empty() {
        return shell.tell(&sweeps, "The study has no sweeps. Start one with: fathom sweep start");
    }
    let row = |sweep: &Sweep| -> [Cell; 8] {
        let state = match (sweep.running, sweep.waiting, &sweep.paused_because) {
            (true, ..) => "Running".to_owned(),
            (_, 0, _) => {
                let sentences = sweep
                    .effects
                    .iter()
                    .map(|it| &it.sentence)
                    .chain(sweep.bisection.iter().map(|it| &it.sentence));
                sentences.fold("Finished".to_owned(), |state, sentence| {
                    format!("{}. {sentence}", state.trim_end_matches('.'))
                })
            }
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
