//! The text that some prompts share, and the parts in which they differ.

use memchr::memmem;
use rustc_hash::FxHashMap;

/// The shortest text that is looked for between two parts.
const ANCHOR_BYTES: usize = 8;
const MOST_ANCHORS_TRIED: usize = 200;
const MOST_TOKENS_SCANNED: usize = 100_000;
const MOST_PARTS: usize = 6;
/// A text this long is not shared by chance, wherever it stands.
const SURE_BYTES: usize = 48;

/// Each prompt is the shared texts with its own parts between them.
pub(super) struct Template<'a> {
    pub shared: Vec<&'a str>,
    /// For each prompt, one fewer than there are shared texts.
    pub parts: Vec<Vec<&'a str>>,
}

impl<'a> Template<'a> {
    /// There must be a prompt.
    pub fn of(prompts: &[&'a str]) -> Self {
        let (first, mut parts) = (prompts[0], vec![Vec::new(); prompts.len()]);
        if prompts.iter().all(|prompt| *prompt == first) {
            return Self { shared: vec![first], parts };
        }
        let opening = shared_start(prompts);
        let mut rests = Vec::from_iter(prompts.iter().map(|prompt| &prompt[opening..]));
        let ending = shared_end(&rests);
        for rest in &mut rests {
            *rest = &rest[..rest.len() - ending];
        }

        let (mut shared, middle, mut tried) = (vec![&first[..opening]], rests[0], 0);
        for (offset, anchor) in anchors(&rests) {
            if tried == MOST_ANCHORS_TRIED || shared.len() == MOST_PARTS {
                break;
            }
            if offset < middle.len() - rests[0].len() {
                continue;
            }
            tried += 1;
            let Some((starts, len)) = shared_around(anchor, &rests) else { continue };
            shared.push(&rests[0][starts[0]..][..len]);
            for ((rest, own), start) in rests.iter_mut().zip(&mut parts).zip(starts) {
                let text: &'a str = rest;
                own.push(&text[..start]);
                *rest = &text[start + len..];
            }
        }
        shared.push(&first[first.len() - ending..]);
        parts.iter_mut().zip(rests).for_each(|(own, rest)| own.push(rest));
        Self { shared, parts }
    }
}

/// Scripts from Chinese on put no blanks between words, so each of their characters stands alone.
fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{2e80}'
}

/// Words and signs, each with its offset.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let word = rest.len() - rest.trim_start_matches(is_in_word).len();
        let offset = text.len() - rest.len();
        let (token, after) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        rest = after;
        Some((offset, token))
    })
}

/// How many bytes all the texts begin with, short of splitting a word.
fn shared_start(texts: &[&str]) -> usize {
    let first = texts[0];
    let agreeing = |most: usize, text: &&str| {
        first.bytes().zip(text.bytes()).take(most).take_while(|(a, b)| a == b).count()
    };
    let start = &first[..first.floor_char_boundary(texts.iter().fold(first.len(), agreeing))];
    let splits_a_word = texts.iter().any(|text| text[start.len()..].starts_with(is_in_word));
    if splits_a_word { start.trim_end_matches(is_in_word).len() } else { start.len() }
}

/// How many bytes all the texts end with, short of splitting a word.
fn shared_end(texts: &[&str]) -> usize {
    let first = texts[0];
    let agreeing = |most: usize, text: &&str| {
        first.bytes().rev().zip(text.bytes().rev()).take(most).take_while(|(a, b)| a == b).count()
    };
    let end = &first[first.ceil_char_boundary(first.len() - texts.iter().fold(first.len(), agreeing))..];
    let splits_a_word = texts.iter().any(|text| text[..text.len() - end.len()].ends_with(is_in_word));
    if splits_a_word { end.trim_start_matches(is_in_word).len() } else { end.len() }
}

/// Short pieces of the first text, with their offsets, that occur exactly once in it and in two others.
fn anchors<'a>(texts: &[&'a str]) -> Vec<(usize, &'a str)> {
    let pieces = |text: &'a str| {
        let starts = tokens(text).take(MOST_TOKENS_SCANNED).map(|(offset, _)| offset);
        let starts = starts.filter(move |start| start + ANCHOR_BYTES <= text.len());
        starts.map(move |start| (start, &text[start..text.ceil_char_boundary(start + ANCHOR_BYTES)]))
    };
    let mut anchors = Vec::from_iter(pieces(texts[0]));
    for text in [texts[texts.len() - 1], texts[texts.len() / 2], texts[0]] {
        let mut counts = FxHashMap::<&str, u32>::default();
        pieces(text).for_each(|(_, piece)| *counts.entry(piece).or_default() += 1);
        anchors.retain(|(_, piece)| counts.get(piece) == Some(&1));
    }
    anchors
}

/// Where the shared text around `anchor` starts in each text, and its length. None if it may be there by chance.
fn shared_around(anchor: &str, texts: &[&str]) -> Option<(Vec<usize>, usize)> {
    let finder = memmem::Finder::new(anchor);
    let split = texts.iter().map(|text| {
        let mut places = finder.find_iter(text.as_bytes());
        places.next().filter(|_| places.next().is_none()).map(|place| text.split_at(place))
    });
    let (before, after): (Vec<&str>, Vec<&str>) = split.collect::<Option<_>>()?;
    let back = shared_end(&before);
    let len = back + shared_start(&after);
    // Long passages share a few words by chance, but seldom all near one of their ends.
    let farthest = |sides: &[&str]| sides.iter().map(|side| side.len()).max().unwrap_or_default();
    let is_near_an_end = farthest(&before).min(farthest(&after)) <= 4 * len * (texts.len() - 1);
    (len >= SURE_BYTES || (len >= ANCHOR_BYTES && is_near_an_end))
        .then(|| (before.iter().map(|side| side.len() - back).collect(), len))
}
