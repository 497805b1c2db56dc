//! The line that shows where a run stands.

use std::sync::{Mutex, PoisonError};

use fathom_api::RerunEvent;
use fathom_api::engine::RerunStatus;
use fathom_api::trace::text::{counted, dollars};

use crate::Terminal;
use crate::describe::dotted;

pub struct LiveLine<'a, 't> {
    terminal: &'a Terminal<'t>,
    /// Which run this is, and its last status.
    state: Mutex<(String, RerunStatus)>,
}

impl<'a, 't> LiveLine<'a, 't> {
    pub fn new(terminal: &'a Terminal<'t>) -> Self {
        Self { terminal, state: Mutex::default() }
    }

    pub fn begin(&self, prefix: String) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = (prefix, RerunStatus::default());
    }

    pub fn show(&self, event: RerunEvent) {
        let (terminal, mut state) =
            (self.terminal, self.state.lock().unwrap_or_else(PoisonError::into_inner));
        let (prefix, status) = &mut *state;
        let (step, doing, is_news) = match event {
            RerunEvent::Activity { step, text } => (step, text, true),
            RerunEvent::Writing { step, text } => {
                (Some(step), text.trim_end().lines().last().unwrap_or_default().to_owned(), false)
            }
            RerunEvent::Status { status: new } => return *status = new,
            RerunEvent::Warning { text } => return terminal.note(&format!("warning: {text}")),
            RerunEvent::Started { .. } | RerunEvent::StepLogged | RerunEvent::Finished { .. } => return,
        };
        let step = step.map(|step| format!("Step {step}: ")).unwrap_or_default();
        let figures = Some(figures(status)).filter(|_| status.spent.calls > 0);
        if terminal.screen.live_progress {
            terminal.progress(&format!("{prefix}{step}{}", dotted([figures, Some(doing)])));
        } else if is_news {
            terminal.note(&format!("{prefix}{step}{}", dotted([Some(doing), figures])));
        }
    }
}

fn figures(status: &RerunStatus) -> String {
    let spent = status.spent;
    let about = |is_estimate: bool| if is_estimate { "about " } else { "" };
    let cap = status.history_cap.map(|cap| format!("/{cap}")).unwrap_or_default();
    let tokens =
        || format!("{}{}", about(spent.tokens_are_estimated), counted(spent.tokens as usize, "token"));
    let money = spent.dollars.filter(|_| spent.unpriced_calls == 0);
    dotted([
        status.last_call.map(|call| format!("last call {} in, {} out", call.input, call.output)),
        status.history_chars.map(|chars| format!("history {chars}{cap} chars")),
        Some(money.map_or_else(tokens, |money| {
            format!("{}{}", about(spent.dollars_are_estimated), dollars(money))
        })),
        Some(if status.has_answer { "has an answer" } else { "no answer yet" }.to_owned()),
    ])
}
