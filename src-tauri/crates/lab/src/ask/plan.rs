//! Chooses a mode by the size of the runs.

use std::ops::ControlFlow;

use fathom_engine::tokens;
use fathom_study::{Error, Page, Result, Sort};
use fathom_trace::text::counted;

use super::{prompts, transcript};
use crate::providers::{MOST_TOKENS_UNASKED, Window};
use crate::{AskMode, AskPlan, AskScope, Lab};

/// For one pass, whatever the window.
const MOST_TOKENS: u64 = 2_000_000;
/// Below this, the instructions alone fill a request.
const SMALLEST_WINDOW: u64 = 4000;

pub struct Planned {
    pub plan: AskPlan,
    /// The runs as text, in simple mode.
    pub written_out: Option<String>,
    pub warning: Option<String>,
}

impl Lab {
    pub fn ask_plan(&self, scope: &AskScope) -> Result<AskPlan> {
        Ok(self.planned(scope)?.plan)
    }

    /// An error if there is no run to ask about, or no room to ask in.
    pub(super) fn count_asked_about(&self, scope: &AskScope) -> Result<u64> {
        if let Some(window) = scope.window.filter(|window| *window < SMALLEST_WINDOW) {
            let [has, needs] = [window, SMALLEST_WINDOW].map(|tokens| counted(tokens as usize, "token"));
            return Err(Error::bad_input(format!("A window of {has} is too small. Asking needs {needs}.")));
        }
        let runs = self.study.runs(&scope.query, Sort::default(), Page { offset: 0, limit: 0 })?.total;
        if runs == 0 {
            return Err(Error::not_found("No run matches, so there is nothing to ask about."));
        }
        Ok(runs)
    }

    pub(super) fn planned(&self, scope: &AskScope) -> Result<Planned> {
        let runs = self.count_asked_about(scope)?;
        let window = scope.window.map_or(Window::Assumed, Window::Given);
        let (room, window) = (window.room(), window.in_words());
        let planned = |written_out: Option<String>, reason: String| {
            let mode = if written_out.is_some() { AskMode::Simple } else { AskMode::Recursive };
            Planned { plan: AskPlan { runs, mode, reason }, written_out, warning: None }
        };
        let size = |text: &str| format!("about {}", counted(tokens::likely(text.len()) as usize, "token"));
        match scope.mode {
            AskMode::Recursive => {
                Ok(planned(None, "Recursive, as chosen: the model reads through code.".into()))
            }
            AskMode::Auto => {
                Ok(match self.written_out(&scope.query, room.min(MOST_TOKENS_UNASKED), tokens::cautious)? {
                    Some(text) => {
                        let reason = format!("Auto chose simple: the text, {}, fits {window}.", size(&text));
                        planned(Some(text), reason)
                    }
                    None if room > MOST_TOKENS_UNASKED => planned(
                        None,
                        "Auto chose recursive: the text is too long for a cheap single pass.".into(),
                    ),
                    None => planned(None, format!("Auto chose recursive: the text may not fit {window}.")),
                })
            }
            // The user's choice is refused only where it is known to fail.
            AskMode::Simple => {
                let most = scope.window.map_or(MOST_TOKENS, |_| room.min(MOST_TOKENS));
                let likely = |text: &str| tokens::likely(text.len());
                let text = self.written_out(&scope.query, most, likely)?.ok_or_else(|| {
                    Error::bad_input(format!(
                        "The text of {} is over {}, which is too long for one pass. \
                        Narrow the query, or choose the recursive mode.",
                        counted(runs as usize, "run"),
                        counted(most as usize, "token"),
                    ))
                })?;
                let warning = (tokens::cautious(&text) > room)
                    .then(|| format!("The text is {}, and may not fit {window}.", size(&text)));
                let reason = format!("Simple, as chosen: one request of {}.", size(&text));
                Ok(Planned { warning, ..planned(Some(text), reason) })
            }
        }
    }

    /// None as soon as the text passes `room` tokens, so that a large selection is never read.
    fn written_out(&self, query: &str, room: u64, measure: fn(&str) -> u64) -> Result<Option<String>> {
        let (mut text, mut used, mut failure) = (String::new(), measure(&prompts::simple()), None);
        self.study.each_run(query, &mut |summary| {
            match self.study.load(&summary.id) {
                Ok(loaded) => {
                    let more = transcript::of(&self.without_credentials(&loaded));
                    used += measure(&more);
                    text += &more;
                }
                Err(error) => failure = Some(error),
            }
            if used > room || failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        failure.map_or(Ok((used <= room).then_some(text)), Err)
    }
}
