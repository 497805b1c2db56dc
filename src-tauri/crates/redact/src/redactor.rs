//! Blanks secrets and hidden texts wherever they occur, whole or in part.

use std::cmp::Reverse;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use fathom_trace::text::in_any_spacing;
use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::rules::looks::{is_words, parts};
use crate::texts::joined;
use crate::{Secret, SecretKind, Secrets, Texts, cuts};

/// The same for any text, so that not even its length shows.
pub const HIDDEN: &str = "█████";
/// A model reads words better than blocks.
const HIDDEN_FROM_A_MODEL: &str = "[hidden]";
pub const MOST_HIDDEN_CHARS: usize = 2000;
/// So many characters of a credential are blanked wherever they stand.
const PIECE: usize = 8;
/// A shorter password is blanked only after its name.
const SHORTEST_ALONE: usize = 6;
const LONGEST_LINK: usize = 2000;

/// What the user changes of what is blanked.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Hiding {
    /// Blanked too, in any case and spacing.
    pub hidden_text: Vec<String>,
    /// The ids of blanks to show after all.
    pub restored: Vec<String>,
}

/// A hidden text has more than [`MOST_HIDDEN_CHARS`].
#[derive(Debug)]
pub struct TooLong;

pub(crate) struct Entry {
    pub secret: Secret,
    pub is_shown: bool,
    /// Otherwise it could be any word, and is blanked only after its lead or at a cut.
    stands_alone: bool,
}

pub struct Redactor {
    pub(crate) entries: Vec<Entry>,
    /// One pattern for each entry that was found. The hidden texts follow those.
    found: AhoCorasick,
    hidden: Vec<Regex>,
    pieces: FxHashMap<[u8; PIECE], usize>,
    mark: &'static str,
}

pub(crate) struct Place {
    pub bytes: Range<usize>,
    pub entry: usize,
}

impl Redactor {
    /// For other people: credentials, addresses, paths and what the user hid.
    pub fn new(secrets: &Secrets, hiding: &Hiding) -> Result<Self, TooLong> {
        let mut redactor = Self::of(secrets, |it| hiding.restored.contains(&it.id), HIDDEN);
        let mut seen = FxHashSet::default();
        for text in
            hiding.hidden_text.iter().filter(|it| !it.trim().is_empty() && seen.insert(cuts::tidy(it)))
        {
            if text.chars().count() > MOST_HIDDEN_CHARS {
                return Err(TooLong);
            }
            let words = in_any_spacing(text);
            redactor.hidden.push(RegexBuilder::new(&words).case_insensitive(true).build().or(Err(TooLong))?);
            let secret = Secret::new(SecretKind::Hidden, "", text);
            redactor.entries.push(Entry { secret, is_shown: false, stands_alone: true });
        }
        Ok(redactor)
    }

    /// For a model that reads a run: credentials alone, as a wrong path or address may be why the run failed.
    pub fn of_credentials(secrets: &Secrets) -> Self {
        let mut credentials = Secrets::default();
        credentials.extend(secrets.iter().filter(|it| it.kind >= SecretKind::Credential).cloned());
        Self::of(&credentials, |_| false, HIDDEN_FROM_A_MODEL)
    }

    fn of(secrets: &Secrets, is_restored: impl Fn(&Secret) -> bool, mark: &'static str) -> Self {
        let mut kinds = FxHashMap::default();
        for secret in secrets.iter() {
            kinds.entry(&secret.id).and_modify(|kind| *kind = secret.kind.max(*kind)).or_insert(secret.kind);
        }
        let entry = |secret: &Secret| {
            let (kind, text) = (kinds[&secret.id], &secret.text);
            Entry {
                secret: Secret { kind, ..secret.clone() },
                is_shown: kind == SecretKind::ExpectedAnswer
                    || (kind != SecretKind::OwnKey && is_restored(secret)),
                stands_alone: text.len() >= SHORTEST_ALONE
                    && (kind != SecretKind::Credential || !is_words(text)),
            }
        };
        let entries = Vec::from_iter(secrets.iter().map(entry));
        let mut pieces = FxHashMap::default();
        for (at, Entry { secret, .. }) in entries.iter().enumerate().filter(|(_, it)| it.is_credential()) {
            pieces.extend(telling_pieces(&secret.text).map(|piece| (piece, at)));
        }
        let patterns = entries.iter().map(|it| it.needed_lead().to_owned() + &it.secret.text);
        let found = AhoCorasick::new(patterns).expect("no more patterns than memory holds");
        Self { entries, found, hidden: Vec::new(), pieces, mark }
    }

    /// For texts as they were logged. Blank them before anything is cut from them.
    pub fn blank_whole(&self, value: &mut impl Texts) {
        value.visit_texts(&mut |parts| self.blank(parts, false));
    }

    /// For quotes that were cut already, with `…` at the cuts.
    pub fn blank_quotes(&self, value: &mut impl Texts) {
        value.visit_texts(&mut |parts| self.blank(parts, true));
    }

    /// For a passage that may begin and end anywhere.
    pub fn blank_excerpt(&self, excerpt: &str) -> String {
        let mut quote = format!("…{excerpt}…");
        self.blank_quotes(&mut quote);
        let inner = quote.strip_prefix('…').and_then(|it| it.strip_suffix('…'));
        inner.unwrap_or(&quote).to_owned()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn blank(&self, parts: &mut [&mut String], is_cut: bool) {
        let mut blanks: Vec<Range<usize>> = Vec::new();
        for Place { bytes, entry } in self.places(&joined(parts), is_cut) {
            match blanks.last_mut().filter(|last| last.end >= bytes.start) {
                _ if self.entries[entry].is_shown => {}
                Some(last) => last.end = last.end.max(bytes.end),
                None => blanks.push(bytes),
            }
        }
        let mut offset = 0;
        for part in parts.iter_mut().filter(|_| !blanks.is_empty()) {
            let (own, mut kept, mut done) = (offset..offset + part.len(), String::new(), 0);
            for blank in blanks.iter().filter(|it| it.start < own.end && it.end > own.start) {
                if let Some(start) = blank.start.checked_sub(offset) {
                    kept += &part[done..start];
                    kept += self.mark;
                }
                done = blank.end.min(own.end) - offset;
            }
            (**part, offset) = (kept + &part[done..], own.end);
        }
    }

    /// In order. One within another is left out, unless the outer one is shown and the inner one matters more.
    pub(crate) fn places(&self, text: &str, is_cut: bool) -> Vec<Place> {
        let mut all = Vec::from_iter(self.whole_places(text).chain(self.piece_places(text)));
        if is_cut {
            all.extend(self.cut_places(text));
        }
        let kind = |place: &Place| self.entries[place.entry].secret.kind;
        all.sort_by_key(|it| (it.bytes.start, Reverse(it.bytes.end), Reverse(kind(it))));
        let mut places: Vec<Place> = Vec::new();
        for place in all {
            let covers = |outer: &Place| {
                let is_own = kind(&place) >= SecretKind::Hidden && outer.entry != place.entry;
                let matters_more = self.entries[outer.entry].is_shown && kind(&place) > kind(outer);
                outer.bytes.end >= place.bytes.end && !is_own && !matters_more
            };
            if !places.iter().rev().take(4).any(covers) {
                places.push(place);
            }
        }
        places
    }

    fn whole_places(&self, text: &str) -> impl Iterator<Item = Place> {
        let found = self.found.find_overlapping_iter(text).filter_map(|found| {
            let (entry, start) = (found.pattern().as_usize(), found.start());
            let own = &self.entries[entry];
            // A link may end as a path does.
            let before = &text[text.floor_char_boundary(start.saturating_sub(LONGEST_LINK))..start];
            let is_in_link = own.secret.kind == SecretKind::Path
                && before
                    .rsplit(|it: char| it.is_whitespace() || "\"'\\".contains(it))
                    .next()?
                    .contains("://");
            let is_sure = own.stands_alone || !own.secret.lead.is_empty();
            (is_sure && !is_in_link)
                .then(|| Place { bytes: start + own.needed_lead().len()..found.end(), entry })
        });
        let hidden = self.hidden.iter().zip(self.found.patterns_len()..).flat_map(move |(pattern, entry)| {
            let next =
                move |it: &regex::Match| pattern.find_at(text, text.ceil_char_boundary(it.start() + 1));
            std::iter::successors(pattern.find(text), next).map(move |it| Place { bytes: it.range(), entry })
        });
        found.chain(hidden)
    }

    fn cut_places(&self, text: &str) -> Vec<Place> {
        let (stretches, mut places) = (cuts::stretches(text), Vec::new());
        for (entry, Entry { secret, .. }) in
            self.entries.iter().enumerate().take_while(|_| !stretches.is_empty())
        {
            let whole = cuts::tidy(&format!("{}{}", secret.lead, secret.text));
            let lead = whole.len().saturating_sub(cuts::tidy(&secret.text).len());
            let fragments = stretches
                .iter()
                .flat_map(|it| it.fragments(&whole, lead).chain(it.fragments(&whole[lead..], 0)));
            let telling = fragments.filter(|it| !is_chance(text, it, secret.kind));
            places.extend(telling.map(|bytes| Place { bytes, entry }));
        }
        places
    }

    /// Code may print a slice of a key, and a harness may cut an output in the middle of one.
    fn piece_places(&self, text: &str) -> Vec<Place> {
        let mut places: Vec<Place> = Vec::new();
        let windows = text.as_bytes().array_windows().enumerate().take_while(|_| !self.pieces.is_empty());
        for (start, entry) in windows.filter_map(|(at, piece)| {
            Some((at, *self.pieces.get(&piece.map(|it: u8| it.to_ascii_lowercase()))?))
        }) {
            let bytes = text.floor_char_boundary(start)..text.ceil_char_boundary(start + PIECE);
            match places.last_mut().filter(|last| last.bytes.end > bytes.start) {
                Some(last) => last.bytes.end = bytes.end,
                None => places.push(Place { bytes, entry }),
            }
        }
        places
    }
}

impl Entry {
    fn needed_lead(&self) -> &str {
        if self.stands_alone { "" } else { &self.secret.lead }
    }

    pub fn is_credential(&self) -> bool {
        matches!(self.secret.kind, SecretKind::Credential | SecretKind::OwnKey)
    }
}

/// A few letters at a cut may just happen to be like the end of a secret.
fn is_chance(text: &str, fragment: &Range<usize>, kind: SecretKind) -> bool {
    let is_within_a_word = text[..fragment.start].ends_with(char::is_alphanumeric)
        || text[fragment.end..].starts_with(char::is_alphanumeric);
    let is_a_paths_word = kind < SecretKind::Credential && !text[fragment.clone()].contains('/');
    kind != SecretKind::Hidden && fragment.len() < PIECE && (is_within_a_word || is_a_paths_word)
}

/// In lower case, as names of conditions are. A prefix or a word in it, such as `sk-proj-`, is no secret elsewhere.
fn telling_pieces(credential: &str) -> impl Iterator<Item = [u8; PIECE]> {
    let mut is_generated = vec![false; credential.len()];
    parts(credential)
        .filter(|it| !is_words(&credential[it.clone()]))
        .for_each(|it| is_generated[it].fill(true));
    let pieces = credential.as_bytes().array_windows::<PIECE>().enumerate();
    let telling = pieces.filter(move |(at, piece)| {
        let is_word = piece.iter().all(u8::is_ascii_lowercase) && credential.len() < 3 * PIECE;
        is_generated[*at..at + PIECE].contains(&true) && !is_word
    });
    telling.map(|(_, piece)| piece.map(|it| it.to_ascii_lowercase()))
}
