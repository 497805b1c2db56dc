//! Fathom's words as types, with no I/O.

mod answer;
mod cancel;
mod entry;
mod hash;
mod label;
mod passage;
mod place;
mod run;
pub mod settings;
mod summary;
pub mod text;
mod tokens;

pub use answer::{Expected, answers_agree, normalise_answer};
pub use cancel::Cancel;
pub use entry::{Claim, Entry, EntryKind, Facts, JoinBasis, JoinedRun, Links, PairBasis, Pairing};
pub use hash::{Key, short_id};
pub use label::{Code, Label};
pub use passage::Passage;
pub use place::{Field, Place, Span, StepPath};
pub use run::{Cell, Context, ContextSize, Ending, Message, Protocol, Run, Sample, Step, SubCall, Variable};
pub use settings::{Basis, Setting, Settings};
pub use summary::{Problem, RunSummary};
pub use tokens::{TokenBasis, TokenTotal, Usage};
