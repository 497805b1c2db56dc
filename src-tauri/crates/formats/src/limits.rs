//! Limits on input, set far above real files, and the refusals that name them.

/// A line or a document is held in memory whole.
pub const MAX_VALUE_BYTES: u64 = 1 << 30;
pub const TOO_LONG: &str =
    "it is over the limit of 1 GiB for one line or one JSON document; write it as JSON Lines";

/// Ten million tokens are about 40 MB. Reading, indexing and flagging a text take several times its size.
pub const MAX_TEXT_BYTES: usize = 64 << 20;
pub const TEXT_TOO_LONG: &str = "it is over the limit of 64 MiB for one text";
pub const ROW_TOO_LONG: &str =
    "it is over the limit of 64 MiB for one row, so the rest of the table was not read";

/// In one list. An object, or a member of one, takes more memory than a plain value, and counts as two.
pub const MAX_ITEMS: usize = 2_000_000;
pub const ITEMS_PER_OBJECT: usize = 2;
pub const TOO_MANY_ITEMS: &str = "it is over the limit of 2,000,000 values in one list, or 1,000,000 objects or members; write it as JSON Lines";

/// Of a run's steps, without what they repeat of the history and the variables.
pub const MAX_RUN_BYTES: usize = 128 << 20;

pub fn run_too_large(steps_kept: usize) -> String {
    format!("the run is over the limit of 128 MiB, so its steps from step {} on are left out", steps_kept + 1)
}

/// Far beyond any real run, and short of what the stack can hold.
pub const MAX_LEVEL: usize = 64;

pub fn too_deep() -> String {
    format!("runs nested more than {MAX_LEVEL} deep are over the limit; their steps are left out")
}

/// Real logs shrink up to 300 times. A made-up context of one repeated phrase shrinks further, and 50 steps that each
/// hold 10 MB of it are still read.
const MAX_EXPANSION: u64 = 500;
const ALWAYS_UNPACKED_BYTES: u64 = 512 << 20;
pub const EXPANDS_TOO_FAR: &str = "it is over the limit for compressed input, as it expands past 512 MiB and to \
    more than 500 times its size; if that is right, unpack it first";

/// Each line may be a run, and a real one takes several bytes even when it is compressed. A table's row may take
/// less, and costs far less memory.
const ALWAYS_UNPACKED_LINES: u64 = 30_000;
const ALWAYS_UNPACKED_ROWS: u64 = 250_000;
pub const TOO_MANY_LINES: &str = "it is over the limit for compressed input, as it expands past 30,000 lines of JSON \
    or 250,000 rows, and to more lines than it has bytes; if that is right, unpack it first";

/// How many lines that many compressed bytes may expand to.
pub fn most_unpacked_lines(packed_bytes: u64, are_json: bool) -> u64 {
    packed_bytes.max(if are_json { ALWAYS_UNPACKED_LINES } else { ALWAYS_UNPACKED_ROWS })
}

/// How much that many compressed bytes may expand to.
pub fn most_unpacked(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(MAX_EXPANSION).max(ALWAYS_UNPACKED_BYTES)
}

/// How many values of one record have names, and so can be fields or play a role.
pub const MAX_FIELDS: usize = 1000;
pub const TOO_WIDE: &str =
    "it is over the limit of 1,000 values in one record; the rest are left out, here and further on";
/// How many of a shape's fields are looked at to find their roles.
pub const MAX_SAMPLED_FIELDS: usize = 600;
/// `usage.models.gpt-5.tokens.input` has five parts.
pub const MAX_NAME_PARTS: usize = 5;
/// A field is cut to this many characters.
pub const MAX_FIELD_CHARS: usize = 4000;
