//! Keeps secrets out of what other people see.
//!
//! [`Secrets`] are found in whole texts, where their names and their beginnings still stand beside them. A [`Redactor`]
//! then blanks them wherever they occur, in any value that lists its [`Texts`].

mod cuts;
mod redactor;
mod rules;
mod secrets;
mod tally;
mod texts;

pub use redactor::{HIDDEN, Hiding, MOST_HIDDEN_CHARS, Redactor, TooLong};
pub use rules::looks::may_hold_secret;
pub use secrets::{Secret, SecretKind, Secrets};
pub use tally::{Blank, Tally};
pub use texts::{Texts, Visit};
