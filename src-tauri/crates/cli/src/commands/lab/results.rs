//! What a sweep has made, and what its test or its bisection shows.

use fathom_api::analysis::words::percent;
use fathom_api::trace::text::counted;
use fathom_api::{Bisection, StepChance, Sweep};
use serde_json::json;

use crate::Result;
use crate::commands::Shell;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;

pub fn print(shell: &Shell, sweep: &Sweep) -> Result {
    if shell.json {
        let mut all = json!(sweep);
        // A bisection's own fields stand at the top.
        if let Some(fields) = all.as_object_mut()
            && let Some(serde_json::Value::Object(own)) =
                fields.shift_remove("bisection").filter(|it| it.is_object())
        {
            *fields = own.into_iter().chain(std::mem::take(fields)).collect();
        }
        return Ok(shell.terminal.json(&all)?);
    }
    let terminal = shell.terminal;
    let tell = |sentence: &str, caveats: &[String]| -> Result {
        terminal.line(sentence)?;
        Ok(caveats.iter().try_for_each(|caveat| terminal.styled(&[(Tone::Faint, caveat)]))?)
    };
    for effect in &sweep.effects {
        tell(&effect.sentence, &effect.caveats)?;
    }
    if let Some(bisection) = &sweep.bisection {
        steps(shell, bisection)?;
        tell(&format!("\n{}", bisection.sentence), &bisection.caveats)?;
        if sweep.plan.pins_step && sweep.waiting == 0 && bisection.decisive_step.is_some() {
            terminal.line("It is pinned.")?;
        }
        if let Some(more) = bisection.forks_needed {
            terminal
                .line(&format!("Add them with: fathom sweep resume {} --more-forks {more}", sweep.number))?;
        }
    }
    Ok(terminal.line(&format!(
        "Sweep {} has made {} of {}. {}See them with: fathom conditions {}",
        sweep.number,
        sweep.done,
        counted(sweep.total as usize, "run"),
        sweep.losses.as_ref().map_or(String::new(), |losses| format!("{losses} ")),
        sweep.query
    ))?)
}

fn steps(shell: &Shell, bisection: &Bisection) -> Result {
    let row = |StepChance { step, forks }: &StepChance| -> [Cell; 4] {
        [
            step.to_string().into(),
            format!("{} of {}", forks.right, forks.tries).into(),
            forks.interval.map(|it| format!("{} to {}", percent(it.low), percent(it.high))).into(),
            if bisection.decisive_step.as_ref() == Some(step) { "decisive" } else { "" }.to_owned().into(),
        ]
    };
    let columns = [Number("From step"), Number("Right"), Name("95% interval"), Text("")];
    Ok(table::list(shell.terminal, columns, &[], &Vec::from_iter(bisection.steps.iter().map(row)))?)
}
