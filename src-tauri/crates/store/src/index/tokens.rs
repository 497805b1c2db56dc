//! Cuts text into what can be searched for.
//!
//! Every punctuation mark is a token, so that a phrase finds code as it was typed and `user` finds `get_user`.
//! Scripts written without spaces give a token for each character.

use std::ops::Range;

use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

/// A longer word, such as base64, is cut into several.
const MAX_WORD_CHARS: usize = 48;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub range: Range<usize>,
    pub position: usize,
    /// It is a part of the word before it, and stands at the same position: `Value` in `ValueError`.
    pub is_part: bool,
}

pub struct Pieces<'a> {
    text: &'a str,
    offset: usize,
    count: usize,
    parts: Vec<Range<usize>>,
}

pub fn pieces(text: &str) -> Pieces<'_> {
    Pieces { text, offset: 0, count: 0, parts: Vec::new() }
}

pub fn fold_into(text: &str, folded: &mut String) {
    folded.clear();
    if text.is_ascii() {
        folded.push_str(text);
        folded.make_ascii_lowercase();
    } else {
        folded.extend(text.chars().flat_map(char::to_lowercase));
    }
}

fn joins_word(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    let is_unspaced = matches!(c,
        '\u{0e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}');
    !is_unspaced && c.is_alphanumeric()
}

impl Pieces<'_> {
    /// Passes over white space and terminal colour codes.
    fn skip_blanks(&mut self) {
        let mut rest = self.text[self.offset..].trim_start();
        while let Some(code) = rest.strip_prefix("\x1b[") {
            let end = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            rest = end.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(end).trim_start();
        }
        self.offset = self.text.len() - rest.len();
    }

    /// The next piece, if it is ASCII and plainly has no parts. Most are, and need no decoding.
    #[inline]
    fn next_if_plain(&mut self) -> Option<Piece> {
        let bytes = self.text.as_bytes();
        if !self.parts.is_empty() {
            return None;
        }
        let start =
            self.offset + bytes[self.offset..].iter().position(|byte| !matches!(byte, b' ' | b'\n'))?;
        let alike = match bytes[start] {
            b'n' | b't' | b'r' if bytes[..start].last() == Some(&b'\\') => return None,
            b'a'..=b'z' | b'A'..=b'Z' => Some(b'a'..=b'z'),
            b'0'..=b'9' => Some(b'0'..=b'9'),
            mark if mark.is_ascii_punctuation() => None,
            _ => return None,
        };
        let mut end = start + 1;
        if let Some(alike) = alike {
            end += bytes[end..].iter().take(MAX_WORD_CHARS).position(|byte| !alike.contains(byte))?;
            if !bytes[end].is_ascii() || bytes[end].is_ascii_alphanumeric() {
                return None;
            }
        }
        (self.offset, self.count) = (end, self.count + 1);
        Some(Piece { range: start..end, position: self.count - 1, is_part: false })
    }

    fn find_parts(&mut self, word: Range<usize>) {
        let mut start = word.start;
        // In printed Python, `\nWord` is a line break and a word.
        if self.text[..start].ends_with('\\')
            && word.len() > 1
            && self.text[start..].starts_with(['n', 't', 'r'])
        {
            start += 1;
            self.parts.push(start..word.end);
        }
        let (first, mut previous) = (start, ' ');
        let mut characters = self.text[first..word.end].char_indices().peekable();
        while let Some((offset, c)) = characters.next() {
            let before_lower = characters.peek().is_some_and(|(_, next)| next.is_lowercase());
            let begins_part = (c.is_uppercase() && (previous.is_lowercase() || before_lower))
                || c.is_ascii_digit() != previous.is_ascii_digit();
            if offset > 0 && begins_part {
                self.parts.push(start..first + offset);
                start = first + offset;
            }
            previous = c;
        }
        self.parts.extend((start > first).then_some(start..word.end));
        // Hashes and base64 fall into many parts, none of them a word.
        if self.parts.len() > 6 {
            self.parts.clear();
        }
    }
}

impl Iterator for Pieces<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        if let Some(range) = self.parts.pop() {
            return Some(Piece { range, position: self.count - 1, is_part: true });
        }
        if let Some(piece) = self.next_if_plain() {
            return Some(piece);
        }
        self.skip_blanks();
        let rest = &self.text[self.offset..];
        let first = rest.chars().next()?;
        let word: usize =
            rest.chars().take(MAX_WORD_CHARS).take_while(|c| joins_word(*c)).map(char::len_utf8).sum();
        let range = self.offset..self.offset + word.max(first.len_utf8());
        if word > 1 {
            self.find_parts(range.clone());
        }
        (self.offset, self.count) = (range.end, self.count + 1);
        Some(Piece { range, position: self.count - 1, is_part: false })
    }
}

#[derive(Clone)]
pub struct PieceTokenizer;

pub struct PieceStream<'a>(Pieces<'a>, Token);

impl Tokenizer for PieceTokenizer {
    type TokenStream<'a> = PieceStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> PieceStream<'a> {
        PieceStream(pieces(text), Token::default())
    }
}

impl TokenStream for PieceStream<'_> {
    fn advance(&mut self) -> bool {
        let Self(pieces, token) = self;
        if let Some(Piece { range, position, .. }) = pieces.next_if_plain() {
            token.position = position;
            token.text.clear();
            token.text.push_str(&pieces.text[range]);
            // Only the first letter of a plain piece can be a capital.
            token.text[..1].make_ascii_lowercase();
        } else if let Some(Piece { range, position, .. }) = pieces.next() {
            token.position = position;
            fold_into(&pieces.text[range], &mut token.text);
        } else {
            return false;
        }
        true
    }

    fn token(&self) -> &Token {
        &self.1
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.1
    }
}
