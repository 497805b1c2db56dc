//! Stable hashes. Run ids are made from these, so they must never change.

use serde::{Deserialize, Serialize};

/// A 64-bit content hash, sized for an SQLite integer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub i64);

impl Key {
    pub fn of(parts: &[&str]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part.as_bytes());
        }
        let mut bytes = [0; 8];
        hasher.finalize_xof().fill(&mut bytes);
        Self(i64::from_le_bytes(bytes))
    }

    /// As a run id: 16 hex digits.
    pub fn hex(self) -> String {
        let digit = |at: u32| char::from(b"0123456789abcdef"[(self.0 >> (60 - 4 * at)) as usize & 0xf]);
        let mut text = String::with_capacity(16);
        text.extend((0..16).map(digit));
        text
    }

    pub fn from_hex(id: &str) -> Option<Self> {
        u64::from_str_radix(id, 16).ok().map(|number| Self(number as i64))
    }
}

/// A run id: 16 hex digits.
pub fn short_id(parts: &[&str]) -> String {
    Key::of(parts).hex()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_its_key_in_hex() {
        for key in [0, 1, -1, 0x0123_4567_89ab_cdef, i64::MIN] {
            assert_eq!(
                (Key(key).hex(), Key::from_hex(&Key(key).hex())),
                (format!("{key:016x}"), Some(Key(key)))
            );
        }
    }

    #[test]
    fn parts_do_not_run_together() {
        assert_ne!(Key::of(&["ab", "c"]), Key::of(&["a", "bc"]));
    }
}
