//! How much a model can read at once, for Ask and the judge alike.

use fathom_engine::tokens::{self, ASSUMED_WINDOW};
use fathom_trace::text::counted;

use super::window_of;
use crate::{Lab, ModelChoice};

/// A request is no longer than this unless the user asks for that, however large the window.
pub const MOST_TOKENS_UNASKED: u64 = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Window {
    Given(u64),
    /// By the model's server. Many list none.
    Listed(u64),
    Assumed,
}

impl Window {
    pub fn known(self) -> Option<u64> {
        match self {
            Self::Given(tokens) | Self::Listed(tokens) => Some(tokens),
            Self::Assumed => None,
        }
    }

    pub fn tokens(self) -> u64 {
        self.known().unwrap_or(ASSUMED_WINDOW)
    }

    /// The part that a prompt may take.
    pub fn room(self) -> u64 {
        tokens::room_in(self.known())
    }

    pub fn in_words(self) -> String {
        let size = counted(self.tokens() as usize, "token");
        match self {
            Self::Given(_) => format!("a window of {size}"),
            Self::Listed(_) => format!("the server's window of {size}"),
            Self::Assumed => format!("an assumed window of {size}"),
        }
    }
}

impl Lab {
    pub(crate) fn window(&self, choice: &ModelChoice, given: Option<u64>) -> Window {
        let listed = || {
            let models = self.list_models(&choice.address, choice.api_key.as_deref()).ok()?;
            window_of(choice.model.trim(), &models).map(Window::Listed)
        };
        given.map(Window::Given).or_else(listed).unwrap_or(Window::Assumed)
    }
}
