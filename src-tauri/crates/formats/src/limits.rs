//! Limits on input, set far above real files, and the refusals that name them.

/// A line or a document is held in memory whole.
pub const MAX_VALUE_BYTES: u64 = 1 << 30;
pub const TOO_LONG: &str =
    "it is over the limit of 1 GiB for one line or one JSON document; write it as JSON Lines";

/// Far beyond any real run, and short of what the stack can hold.
pub const MAX_LEVEL: usize = 64;

pub fn too_deep() -> String {
    format!("runs nested more than {MAX_LEVEL} deep are over the limit; their steps are left out")
}

/// Real logs shrink about 30 times.
const MAX_EXPANSION: u64 = 500;
const ALWAYS_UNPACKED_BYTES: u64 = 256 << 20;
pub const EXPANDS_TOO_FAR: &str = "it is over the limit for compressed input, as it expands past 256 MiB and to \
    more than 500 times its size; if that is right, unpack it first";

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
