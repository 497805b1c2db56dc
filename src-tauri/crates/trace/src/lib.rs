//! Fathom's words as types, with no I/O.

mod answer;
mod cancel;
mod compact_ledger;
mod correction;
mod cut;
mod ending;
mod entry;
mod fences;
pub mod fields;
mod habit;
mod harness;
mod hash;
mod label;
mod ledger;
mod loss;
mod mapping;
mod note;
pub mod overlap;
mod own_server;
mod passage;
mod place;
mod price;
mod recorded;
mod run;
mod sample;
pub mod settings;
mod step;
mod stop;
mod sub_call;
mod summary;
pub mod text;
pub mod thinking;
mod tokens;
mod trial;

pub use answer::{Expected, answers_agree, is_parsed_from, normalise_answer};
pub use cancel::Cancel;
pub use compact_ledger::CompactLedger;
pub use correction::{Amendment, Correction, Override};
pub use cut::{Cut, Occurrence, PromptLoss, Unshown, UnshownParts};
pub use ending::{Ending, names_the_step_cap};
pub use entry::{
    Assessment, ChosenScore, Claim, Entry, EntryKind, Facts, Fate, JoinBasis, JoinedRun, Links, PairBasis,
    Pairing, Signs,
};
pub use fields::FieldValue;
pub use habit::{Habit, Habits, Traits};
pub use harness::{Harness, Protocol};
pub use hash::{Key, short_id};
pub use label::{
    Code, EvidencePassage, Label, LabelOrigin, Mark, Remark, ReplacedKind, ReplacedText, SavedQuery, StepTest,
};
pub use ledger::{Ledger, Spend};
pub use loss::{FALLBACK_OUTPUT_TOKENS, Loss, Obstacles};
pub use mapping::{Content, Doubt, MappedTable, Mapping, Paths, Reading, Role};
pub use note::Note;
pub use own_server::{is_own_server, names_own_server};
pub use passage::Passage;
pub use place::{Field, Place, Span, StepPath};
pub use price::Price;
pub use recorded::{Recorded, asks_a_model, is_model_call, submitting_line};
pub use run::{Fields, Run};
pub use sample::{Context, ContextSize, QuestionSource, Sample};
pub use settings::{Basis, Setting, Settings};
pub use step::{Cell, Confidence, ConfidenceBasis, Message, Step, Variable, Voice};
pub use stop::Stop;
pub use sub_call::{SubCall, UnlistedCalls};
pub use summary::{CauseBasis, Problem, RunSummary, SCORE_ROUNDING, ScoreBasis};
pub use tokens::{Charge, HalfUsage, TokenBasis, TokenTotal, Usage};
pub use trial::{FileName, Preferences, Rescaled, Scoring, Setup, Trial};
