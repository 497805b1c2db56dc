//! `fathom judge`

use fathom_api::analysis::words::grouped;
use fathom_api::engine::{Budget, Spent};
use fathom_api::trace::text::{counted, dollars, one_line};
use fathom_api::{
    Address, JudgeAccuracy, JudgePlan, JudgeProgress, JudgeReport, JudgeRequest, JudgeTrial, JudgeWork,
    JudgedRun, ModelChoice,
};

use super::Shell;
use super::counts::{AFTER_SUGGESTION, after_suggestion, share};
use crate::arguments::judge::{Judge, ModelCalls};
use crate::table::Column::{Name, Number};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Failure, Host, Result, Terminal, describe};

pub(super) fn run(shell: &Shell, arguments: &Judge, host: &Host) -> Result {
    let (lab, terminal) = (&shell.lab, shell.terminal);
    if arguments.list {
        return list(shell, &arguments.query.text());
    }
    if let Some(model) = &arguments.withdraw {
        let flags = lab.withdraw_judge(model)?;
        let sentence = format!("Withdrew {} by {model}.", counted(flags as usize, "flag"));
        return shell.tell(&serde_json::json!({ "model": model, "flags": flags }), &sentence);
    }
    let model = arguments.model.clone().unwrap_or_default();
    let request = JudgeRequest {
        codes: arguments.code.clone(),
        author: arguments.author.clone(),
        trial_size: arguments.trial_size,
        ..request(arguments.query.text(), arguments.at.address(), model, &arguments.calls)
    };
    let plan = lab.judge_plan(&request)?;
    if arguments.plan {
        return if shell.json { Ok(terminal.json(&plan)?) } else { print_plan(terminal, &plan) };
    }
    if let Some(obstacle) = plan.obstacle.as_ref().filter(|_| !arguments.trial && plan.batch.runs > 0) {
        let advice = plan.trial_obstacle.as_deref().unwrap_or("Run the same command with --trial.");
        return Err(Failure::Failed(format!("{obstacle} {advice}")));
    }
    let (name, ahead) = if arguments.trial { ("Trial", &plan.trial_work) } else { ("Batch", &plan.batch) };
    if ahead.calls > 0 {
        terminal.note(&format!("{name}: {}", work(ahead)));
    }
    let cancel = (host.catch_interrupt)();
    let show = |now: JudgeProgress| terminal.progress(&format!("{} of {} judged", now.done, now.total));
    let report = if arguments.trial {
        lab.try_judge(&request, &show, &cancel)
    } else {
        lab.judge(&request, &show, &cancel)
    };
    terminal.progress("");
    let report = report?;
    if shell.json {
        terminal.json(&report)?;
    } else {
        print_report(terminal, &report, arguments.trial)?;
    }
    match report.stopped {
        Some(reason) => {
            Err(Failure::Failed(format!("{reason} The verdicts so far are kept: run it again to go on.")))
        }
        None if report.progress.failed == report.progress.total => {
            Err(Failure::Failed("No run got a verdict.".into()))
        }
        None => Ok(()),
    }
}

pub(super) fn request(query: String, address: Address, model: String, calls: &ModelCalls) -> JudgeRequest {
    let defaults = Budget::default();
    JudgeRequest {
        query,
        model: ModelChoice { address, model, api_key: None },
        window: calls.window,
        temperature: calls.temperature,
        retry: calls.retry,
        budget: Some(Budget {
            dollars: calls.max_dollars.unwrap_or(defaults.dollars),
            dollars_are_given: calls.max_dollars.is_some(),
            tokens: calls.max_tokens.unwrap_or(defaults.tokens),
            seconds: calls.max_seconds.unwrap_or(defaults.seconds),
            concurrency: calls.concurrency,
            ..defaults
        }),
        ..JudgeRequest::default()
    }
}

fn list(shell: &Shell, query: &str) -> Result {
    let judges = shell.lab.judges(query)?;
    if shell.json || judges.is_empty() {
        return shell.tell(&judges, "No model has flagged a run.");
    }
    let rows = judges.into_iter().map(|it| [it.model.into(), Some(it.flags).into(), Some(it.runs).into()]);
    Ok(table::list(
        shell.terminal,
        [Name("Model"), Number("Flags"), Number("Runs")],
        &[],
        &Vec::from_iter(rows),
    )?)
}

pub(super) fn work(it: &JudgeWork) -> String {
    let runs = counted(it.runs as usize, "run");
    if it.calls == 0 {
        return format!("{runs}, and no call to make.");
    }
    let cost = it.likely_dollars.map_or("at no known price".into(), |sum| format!("and {}", dollars(sum)));
    let basis = match it.measured_calls {
        0 => "guessed from the prompts' length".into(),
        calls => format!("estimated from {}", counted(calls as usize, "earlier call")),
    };
    let (calls, tokens) = (counted(it.calls as usize, "call"), grouped(it.likely_tokens as usize));
    format!("{runs}, {calls} to make: about {tokens} tokens {cost} ({basis}).")
}

fn print_plan(terminal: &Terminal, plan: &JudgePlan) -> Result {
    let (codes, examples) =
        (counted(plan.codes.len(), "code"), counted(plan.examples as usize, "pinned example"));
    terminal.styled(&[
        (Tone::Strong, &plan.model),
        (Tone::Plain, &format!(" at {}, with {codes}, {examples} and {}.", plan.host, plan.window_in_words)),
    ])?;
    match &plan.trial {
        Some(trial) => print_trial(terminal, trial)?,
        None => terminal
            .line(&format!("Trial: {}", plan.trial_obstacle.clone().unwrap_or(work(&plan.trial_work))))?,
    }
    terminal.line(&format!("Batch: {}", work(&plan.batch)))?;
    Ok(plan.obstacle.iter().try_for_each(|obstacle| terminal.styled(&[(Tone::Marked, obstacle)]))?)
}

fn print_trial(terminal: &Terminal, trial: &JudgeTrial) -> Result {
    terminal.line(&format!("Measured on {}.", counted(trial.runs as usize, "reviewed run")))?;
    let row = |it: &JudgeAccuracy| {
        let name = it
            .code
            .as_ref()
            .map_or(Cell::new(Tone::Strong, "all codes"), |code| Cell::new(Tone::Accent, code));
        let kappa = it.kappa.map_or("undefined".into(), |kappa| format!("{kappa:.2}"));
        [
            name,
            share(it.accuracy.precision),
            share(it.accuracy.recall),
            kappa.into(),
            after_suggestion(it.after_suggestion, &it.accuracy),
        ]
    };
    if trial.runs > 0 {
        let rows = Vec::from_iter(trial.codes.iter().chain([&trial.overall]).map(row));
        table::list(
            terminal,
            [Name("Code"), Number("Precision"), Number("Recall"), Number("Kappa"), Number(AFTER_SUGGESTION)],
            &[],
            &rows,
        )?;
    }
    Ok(trial.notes.iter().try_for_each(|note| terminal.styled(&[(Tone::Faint, note)]))?)
}

fn print_report(terminal: &Terminal, report: &JudgeReport, is_trial: bool) -> Result {
    let has_news = |it: &&JudgedRun| it.error.is_some() || !(is_trial || it.suggestions.is_empty());
    for run in report.runs.iter().filter(has_news) {
        print_run(terminal, run)?;
    }
    let JudgeProgress { total, done, cached, failed, verified, unverified, spent } = &report.progress;
    let parts = [
        Some(format!("{} of {} judged", done - failed, counted(*total as usize, "run"))),
        (*failed > 0).then(|| format!("{failed} failed")),
        (*cached > 0).then(|| format!("{cached} from saved replies")),
        (!is_trial).then(|| counted(*verified as usize, "flag")),
        (*unverified > 0).then(|| format!("{unverified} unverified")),
        (spent.calls > 0).then(|| spending(spent)),
    ];
    terminal.line(&format!("{}\n", describe::dotted(parts)))?;
    if is_trial {
        return print_plan(terminal, &report.plan);
    }
    let shortened = report.runs.iter().filter(|run| run.shortened).count();
    let hints =
        [
            (shortened > 0).then(|| {
                format!("Shortened to fit {}: {}.", report.plan.window_in_words, counted(shortened, "run"))
            }),
            report
                .runs
                .iter()
                .any(|run| run.cached && run.error.is_some())
                .then(|| "--retry asks again where a saved reply could not be read.".into()),
            report.plan.trial.as_ref().is_none_or(|trial| trial.runs == 0).then(|| {
                "This judge has had no trial. As you review its runs, see: fathom label counts".into()
            }),
            (*verified > 0)
                .then(|| "A flag is no label until you accept it: fathom flag accept RUN CODE".into()),
        ];
    Ok(hints.iter().flatten().try_for_each(|hint| terminal.styled(&[(Tone::Faint, hint)]))?)
}

pub(super) fn print_run(terminal: &Terminal, run: &JudgedRun) -> Result {
    terminal.styled(&[(Tone::Strong, &format!("Run {}  ", run.run)), (Tone::Faint, &run.title)])?;
    if let Some(error) = &run.error {
        terminal.styled(&[(Tone::Bad, &format!("  {}", one_line(error, 400)))])?;
    }
    for it in &run.suggestions {
        let problem = it.problem.as_ref().map(|problem| format!("unverified: {problem}"));
        let details = describe::dotted([it.step.as_ref().map(|step| format!("step {step}")), problem]);
        let tone = if it.verified { Tone::Marked } else { Tone::Faint };
        let code = if it.code.is_empty() { "note" } else { &it.code };
        terminal.styled(&[(tone, &format!("  {code}  ")), (Tone::Faint, &details)])?;
        let quote = it.quote.as_ref().map(|quote| format!("“{}”", one_line(quote, 200)));
        for line in quote.iter().chain([&it.reason]).filter(|line| !line.is_empty()) {
            terminal.line(&format!("    {line}"))?;
        }
    }
    Ok(terminal.line("")?)
}

pub(super) fn spending(spent: &Spent) -> String {
    let about = |is_estimated| if is_estimated { "about " } else { "" };
    let tokens = format!("{}{}", about(spent.tokens_are_estimated), counted(spent.tokens as usize, "token"));
    let cost = spent.dollars.map(|sum| format!("{}{}", about(spent.dollars_are_estimated), dollars(sum)));
    describe::dotted([Some(tokens), cost])
}
