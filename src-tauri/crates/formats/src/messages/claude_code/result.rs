//! The `result` lines of a stream: one for each thing that the user asked.

use fathom_trace::{Charge, Ending, Run, Stop, Usage};

use crate::json::{Json, Object};
use crate::messages::message::stop_of;

#[derive(Default)]
pub struct Results {
    last: Option<SessionEnd>,
    seconds: Option<f64>,
    /// Those of the session's own turns, added up over the results.
    own: Option<(Usage, u64)>,
    /// Those of every model, sub-agents too. Each result states the total so far, as it does the cost.
    all: Option<(Usage, u64)>,
    dollars: Option<f64>,
}

struct SessionEnd {
    ending: Ending,
    /// The answer, or why there is none.
    words: Option<String>,
    stop: Option<Stop>,
}

/// Tokens, with how many of the input came from the cache.
fn sum(parts: impl IntoIterator<Item = (Usage, u64)>) -> Option<(Usage, u64)> {
    let total = parts.into_iter().reduce(|a, b| (a.0.plus(b.0), a.1.saturating_add(b.1)));
    total.filter(|(usage, _)| usage.input > 0)
}

impl Results {
    pub fn is_empty(&self) -> bool {
        self.last.is_none()
    }

    pub fn push(&mut self, line: &Object) {
        self.last = Some(outcome(line));
        let seconds = line.seconds("duration_ms").map(|ms| ms / 1000.0);
        self.seconds = self.seconds.into_iter().chain(seconds).reduce(|a, b| a + b);
        let own = line.object("usage");
        self.own = sum(self.own.into_iter().chain(own.usage().map(|usage| (usage, own.charge().cached))));
        let of_model = |(_, logged): (String, Json)| {
            let logged = logged.object();
            let count = |name| logged.count(name).unwrap_or_default();
            let cached = count("cacheReadInputTokens");
            let input =
                cached.saturating_add(count("cacheCreationInputTokens")).saturating_add(count("inputTokens"));
            (Usage { input, output: count("outputTokens") }, cached)
        };
        self.all = sum(line.object("modelUsage").0.into_iter().map(of_model)).or(self.all);
        self.dollars = line.charge().dollars.or(self.dollars);
    }

    pub fn apply(self, run: &mut Run) {
        self.count_tokens(run);
        run.seconds = self.seconds.filter(|seconds| *seconds > 0.0).or(run.seconds);
        let Some(SessionEnd { ending, words, stop }) = self.last else { return };
        let is_answered = ending == Ending::Answered;
        (run.answer, run.ending_detail) =
            if is_answered { (words.or(run.answer.take()), None) } else { (None, words) };
        run.ending = ending;
        if let Some(last) = run.steps.last_mut() {
            last.stop = last.stop.or(stop);
            last.answer = run.answer.clone().filter(|_| last.answer.is_some() || last.cells.is_empty());
        }
    }

    fn count_tokens(&self, run: &mut Run) {
        let of_steps = |run: &Run, is_nested: bool| {
            let steps = run.walk().into_iter().filter(|(path, _)| (path.level() > 0) == is_nested);
            sum(steps.filter_map(|(_, step)| Some((step.usage?, step.charge.cached))))
        };
        let (turns, nested) = (of_steps(run, false).map(|it| it.0), of_steps(run, true).unwrap_or_default());
        // A turn's lines are printed before its output is counted.
        if self.own.is_some_and(|own| Some(own.0) != turns) {
            run.steps.iter_mut().for_each(|step| (step.usage, step.charge) = (None, Charge::default()));
        }
        let rest =
            |(usage, cached): (Usage, u64)| Some((usage.minus(nested.0)?, cached.saturating_sub(nested.1)));
        if let Some((usage, cached)) = self.all.and_then(rest).or(self.own) {
            (run.usage, run.charge.cached, run.is_undercounted) = (Some(usage), cached, false);
        }
        match run.usage.is_some() && run.nested_run_count() == 0 {
            true => run.charge.dollars = self.dollars,
            false => run.whole_dollars = self.dollars,
        }
    }
}

fn outcome(line: &Object) -> SessionEnd {
    let [subtype, reason] = ["subtype", "terminal_reason"].map(|name| line.text(name).unwrap_or_default());
    let errors = Vec::from_iter(line.items("errors").map(Json::text)).join("\n");
    let stated = Some(errors).filter(|errors| !errors.is_empty()).or_else(|| line.string(&["result"]));
    let said = |words: &str| Some(words.to_owned());
    let (ending, words) = match (&*subtype, &*reason) {
        ("error_max_turns", _) | (_, "max_turns") => (Ending::Budget, said("It reached its max turns.")),
        ("error_max_budget_usd", _) | (_, "budget_exhausted") => {
            (Ending::Budget, stated.or_else(|| said("It reached its limit in dollars.")))
        }
        (_, "aborted_streaming" | "aborted_tools") => (Ending::Cancelled, said("It was interrupted.")),
        _ if line.is_true("is_error") || subtype.starts_with("error") => {
            (Ending::Error, stated.or_else(|| line.string(&["terminal_reason", "subtype"])))
        }
        (_, "stop_hook_prevented" | "hook_stopped") => (Ending::Cancelled, said("A hook stopped it.")),
        (_, "tool_deferred" | "background_requested") => {
            (Ending::Incomplete, said("It was set aside, to go on later."))
        }
        _ => match line.first(&["structured_output", "result"]).map(Json::text) {
            Some(answer) if answer.trim().is_empty() => {
                (Ending::Incomplete, said("It ended with an empty reply."))
            }
            answer => (Ending::Answered, answer),
        },
    };
    SessionEnd { ending, words, stop: stop_of(line) }
}
