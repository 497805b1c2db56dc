//! What the reference RLM library writes: its log, and the objects that it returns.

mod builder;
mod calls;
mod history;
pub mod logger;
mod metadata;
mod prompt;
pub mod returned;
mod shown;
mod variables;

pub use history::{PromptHistory, prompt_history};
pub use prompt::question_in;
pub use variables::as_context;
