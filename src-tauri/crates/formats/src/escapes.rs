//! The text of a JSON string.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};

use crate::long_values::string_end;

/// `string` has its quotes. One that is not valid is given as it is.
pub fn decode(string: &str) -> String {
    let by_parser = || serde_json::from_str(string).map_or_else(|_| string.to_owned(), |Text(text)| text);
    decode_plain(string).unwrap_or_else(by_parser)
}

/// Several times as fast as the parser, which checks the text's encoding again. None for surrogates and for damage.
fn decode_plain(string: &str) -> Option<String> {
    let mut rest = string.strip_prefix('"')?;
    let mut text = String::with_capacity(rest.len());
    loop {
        let (plain, marked) = rest.split_at(memchr::memchr2(b'\\', b'"', rest.as_bytes())?);
        text.push_str(plain);
        let (character, bytes) = match marked.as_bytes() {
            b"\"" => return Some(text),
            [b'\\', mark @ (b'"' | b'\\' | b'/'), ..] => (char::from(*mark), 2),
            [b'\\', b'n', ..] => ('\n', 2),
            [b'\\', b'r', ..] => ('\r', 2),
            [b'\\', b't', ..] => ('\t', 2),
            [b'\\', b'u', digits @ ..] => {
                let add = |code: u32, digit: &u8| Some(code << 4 | char::from(*digit).to_digit(16)?);
                (char::from_u32(digits.get(..4)?.iter().try_fold(0, add)?)?, 6)
            }
            _ => return None,
        };
        text.push(character);
        rest = &marked[bytes..];
    }
}

/// JSON with no more escapes in its strings than it must have.
pub fn respelled(mut json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    while let Some(start) = json.find('"')
        && let Some(end) = string_end(json.as_bytes(), start)
    {
        text.push_str(&json[..start]);
        text.push_str(&serde_json::Value::String(decode(&json[start..end])).to_string());
        json = &json[end..];
    }
    text + json
}

/// A string in which half a surrogate pair becomes one replacement character.
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Wtf8;
        impl Visitor<'_> for Wtf8 {
            type Value = Text;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                if let Ok(text) = str::from_utf8(bytes) {
                    return Ok(Text(text.to_owned()));
                }
                let mut text = String::with_capacity(bytes.len());
                for chunk in bytes.utf8_chunks() {
                    text.push_str(chunk.valid());
                    // A lone surrogate arrives as three invalid bytes, of which only the first is 0xED.
                    if chunk.invalid().first() == Some(&0xed) {
                        text.push(char::REPLACEMENT_CHARACTER);
                    }
                }
                Ok(Text(text))
            }
        }
        deserializer.deserialize_bytes(Wtf8)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_string_reads_as_the_parser_reads_it(string in r#""(a|é|"|\\["\\/nrtbx]|\\u(00e9|d83d|de00|\+0e9|00é)){0,4}"?"#) {
            let parsed = serde_json::from_str(&string).map_or(string.clone(), |Text(text)| text);
            prop_assert_eq!(decode(&string), parsed);
        }
    }
}
