//! Telling a statement of the expected answer from the same letters turning up by chance.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use fathom_trace::{Expected, Field, Run, Variable, normalise_answer};
use memchr::memmem;
use regex::{Regex, RegexBuilder};

use crate::reply;
use crate::text::pattern;

/// Longer output is data being moved about, not a finding.
const LONGEST_FINDING: usize = 4000;
const MATCHES_PER_TEXT: usize = 20;
/// How much of a match's surroundings must be in the context for it to be an echo.
const ECHO_BYTES: usize = 16;

/// How likely a value is to appear by chance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rarity {
    /// `7`: counts only where it is called the answer.
    SmallNumber,
    /// `think`, `B`: also counts where it stands alone.
    Word,
    /// `get_user_details`, `4417093`: also counts inside a sentence.
    Distinctive,
}

/// One value of the expected answer.
struct Sought<'a> {
    text: &'a str,
    pattern: OnceCell<Option<Regex>>,
}

impl Sought<'_> {
    /// None if `text` plainly lacks the value. Making the pattern costs more than searching a short text.
    fn pattern_for(&self, text: &str) -> Option<&Regex> {
        let is_quick = text.len() <= LONGEST_FINDING && text.is_ascii() && self.text.is_ascii();
        if is_quick && !text.to_ascii_lowercase().contains(&self.text.to_ascii_lowercase()) {
            return None;
        }
        // Case tells the choice `A` from the article.
        let compile = || {
            RegexBuilder::new(&regex::escape(self.text)).case_insensitive(self.text.len() > 1).build().ok()
        };
        self.pattern.get_or_init(compile).as_ref()
    }
}

pub(crate) struct Seeker<'a> {
    run: &'a Run,
    expected: &'a Expected,
    values: Vec<Sought<'a>>,
    /// Those of an expected answer that is a list.
    items: Option<Vec<String>>,
    rarity: Rarity,
    handed_in: Option<&'a str>,
    /// Runs repeat themselves, and the context may be megabytes long.
    echoes: RefCell<HashMap<String, bool>>,
}

impl<'a> Seeker<'a> {
    /// None if the run has no expected answer to look for.
    pub fn new(run: &'a Run) -> Option<Self> {
        let expected = run.sample.expected.as_ref()?;
        let values: Vec<&str> =
            expected.values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()).collect();
        let rarity = values.iter().map(|value| rarity(value)).min()?;
        let values = values.into_iter().map(|text| Sought { text, pattern: OnceCell::new() }).collect();
        Some(Self {
            run,
            expected,
            values,
            items: items(expected.text.trim()),
            rarity,
            handed_in: reply::handed_in_name(run),
            echoes: RefCell::default(),
        })
    }

    /// Where `text` states the answer. If the answer lists several values, the text must state them all.
    pub fn find(&self, field: Field, text: &str) -> Option<Range<usize>> {
        let is_data = matches!(field, Field::Stdout | Field::Variable);
        if matches!(field, Field::CallPrompt | Field::Stderr | Field::Feedback)
            || (is_data && text.len() > LONGEST_FINDING)
        {
            return None;
        }
        if let Some(whole) = self.as_collection(text).filter(|_| field != Field::Code) {
            return Some(whole);
        }
        let mut found = self
            .values
            .iter()
            .map(|value| whole_tokens(value, text).find(|at| self.is_statement(field, text, at)));
        let first = found.next()??;
        found.all(|other| other.is_some()).then_some(first)
    }

    /// A bracketed list with just the expected items, however they are quoted.
    fn as_collection(&self, text: &str) -> Option<Range<usize>> {
        let wanted = self.items.as_ref().filter(|_| text.len() <= LONGEST_FINDING)?;
        let mut lists = pattern!(r"[\[{(][^\[\]{}()]+[\]})]").find_iter(text);
        let found = lists.find(|list| items(list.as_str()).as_ref() == Some(wanted))?;
        Some(found.range()).filter(|_| !self.is_given(found.as_str()))
    }

    pub fn find_in_variable(&self, variable: &Variable) -> Option<Range<usize>> {
        if self.is_stored_in(variable) {
            whole_tokens(self.values.first()?, &variable.value).next()
        } else {
            self.find(Field::Variable, &variable.value).filter(|_| self.rarity == Rarity::Distinctive)
        }
    }

    /// A loop variable passes through every label and small number, so those need a telling name.
    pub fn is_stored_in(&self, variable: &Variable) -> bool {
        let is_for_answer = || {
            self.handed_in == Some(&variable.name)
                || pattern!(r"(?i)answer|final|^ans$").is_match(&variable.name)
        };
        variable.value.len() <= LONGEST_FINDING
            && self.is_whole_answer(&variable.value)
            && (self.rarity == Rarity::Distinctive || is_for_answer())
    }

    pub fn is_whole_answer(&self, text: &str) -> bool {
        self.expected.is_exactly(text) && (self.values.len() == 1 || Expected::new(text).values.len() > 1)
    }

    /// Whether the answer is rare enough for its mere presence in a text to mean something.
    pub fn is_distinctive(&self) -> bool {
        self.rarity == Rarity::Distinctive
    }

    /// Where an output states the answer, or holds one that is too rare to be there by chance.
    pub fn in_output(&self, field: Field, text: &str) -> Vec<Range<usize>> {
        match self.values.first().filter(|_| self.is_distinctive() && self.is_anywhere_in(text)) {
            Some(value) => whole_tokens(value, text).collect(),
            None => Vec::from_iter(self.find(field, text)),
        }
    }

    pub fn is_anywhere_in(&self, text: &str) -> bool {
        self.values.iter().all(|value| whole_tokens(value, text).next().is_some())
    }

    fn is_statement(&self, field: Field, text: &str, at: &Range<usize>) -> bool {
        if text.len() <= at.len() + 40
            && normalise_answer(text.trim_matches(['*', '.', ' ', '\n']))
                == normalise_answer(&text[at.clone()])
        {
            return field == Field::Answer || self.rarity > Rarity::SmallNumber || reply::is_wrapped(text);
        }
        let (before, after) = line_around(text, at);
        let is_data = matches!(field, Field::Stdout | Field::Variable);
        let cannot_check_echo = is_data && self.run.sample.context.is_none();
        let is_claimed = is_called_the_answer(before, after)
            || (self.is_distinctive()
                && !cannot_check_echo
                && (self.values.len() > 1 || !is_listed(before, after)));
        let is_denied = pattern!(r#"(?i)(?: not|n['’]t) [*`"']*$"#).is_match(before);
        is_claimed && !is_denied && (field == Field::Answer || !self.is_echo(text, at))
    }

    fn is_echo(&self, text: &str, at: &Range<usize>) -> bool {
        let before = &text[text.floor_char_boundary(at.start.saturating_sub(ECHO_BYTES))..at.start];
        let after = &text[at.end..text.ceil_char_boundary(at.end + ECHO_BYTES)];
        // Lists and dicts print their strings with escapes, which the context does not have.
        let before = before.rsplit_once('\\').map_or(before, |(_, rest)| rest.get(1..).unwrap_or_default());
        let after = after.split('\\').next().unwrap_or_default();
        let is_telling = |side: &str| side.trim().len() >= 4;
        (is_telling(before) && self.is_given(&text[at.start - before.len()..at.end]))
            || (is_telling(after) && self.is_given(text[at.start..at.end + after.len()].trim_end()))
    }

    fn is_given(&self, words: &str) -> bool {
        let sample = &self.run.sample;
        let mut given = sample.context.iter().map(|context| &context.text).chain(&sample.question);
        let look = || given.any(|text| memmem::find(text.as_bytes(), words.as_bytes()).is_some());
        *self.echoes.borrow_mut().entry(words.to_owned()).or_insert_with(look)
    }
}

/// Two or more. Names are sorted, and numbers keep their order, which may be what was asked for.
fn items(list: &str) -> Option<Vec<String>> {
    let inner = list.strip_prefix(['[', '{', '('])?.strip_suffix([']', '}', ')'])?;
    let mut items: Vec<_> = inner.split(',').map(normalise_answer).collect();
    if items.iter().any(|item| item.parse::<f64>().is_err()) {
        items.sort();
    }
    (items.len() > 1).then_some(items)
}

fn rarity(value: &str) -> Rarity {
    let digits = value.chars().filter(char::is_ascii_digit).count();
    let is_number = value.chars().all(|c| c.is_ascii_digit() || "+-.,%".contains(c));
    let is_identifier =
        value.len() >= 6 && !value.contains(' ') && (value.contains('_') || (digits > 0 && !is_number));
    if digits >= 5 || is_identifier || value.len() >= 32 {
        Rarity::Distinctive
    } else if is_number {
        Rarity::SmallNumber
    } else {
        Rarity::Word
    }
}

fn whole_tokens<'t>(value: &'t Sought, text: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let matches =
        value.pattern_for(text).into_iter().flat_map(|it| it.find_iter(text)).map(|found| found.range());
    let is_whole =
        |at: &Range<usize>| !continues(text[..at.start].chars().rev()) && !continues(text[at.end..].chars());
    matches.filter(is_whole).take(MATCHES_PER_TEXT)
}

/// Where `word` stands in `text`, other than as part of a longer word or number.
pub(crate) fn whole_words<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let starts = memmem::find_iter(text.as_bytes(), word.as_bytes()).take_while(|_| !word.is_empty());
    let matches = starts.map(|start| start..start + word.len());
    matches.filter(|at| !continues(text[..at.start].chars().rev()) && !continues(text[at.end..].chars()))
}

/// Whether a word or number goes on in these characters. Chinese and Japanese put no spaces between words.
pub(crate) fn continues(mut outwards: impl Iterator<Item = char>) -> bool {
    match outwards.next() {
        Some('.' | ',' | '-') => outwards.next().is_some_and(|c| c.is_ascii_digit()),
        Some(c) => c == '_' || (c.is_alphanumeric() && c < '\u{2e80}'),
        None => false,
    }
}

/// The nearby part of the line on each side of a match.
pub(crate) fn line_around<'t>(text: &'t str, at: &Range<usize>) -> (&'t str, &'t str) {
    let before = &text[text.floor_char_boundary(at.start.saturating_sub(120))..at.start];
    let after = &text[at.end..text.ceil_char_boundary(at.end + 120)];
    (before.rsplit('\n').next().unwrap_or_default(), after.split('\n').next().unwrap_or_default())
}

fn is_called_the_answer(before: &str, after: &str) -> bool {
    let label = pattern!(concat!(
        r#"(?:FINAL(?:_VAR)?\(|["']FINAL["'],|\\boxed\{|answer\[.content.\] *=|"#,
        r#"(?i:answer(?: is:?|\**:| *=)|final[a-z_ ]{0,24}[:=]))[\s*`"'(]*$"#
    ));
    let is_supposed = pattern!(r"(?i)(?-u:\b)(?:if|whether|example|e\.g)(?-u:\b)").is_match(before);
    label.is_match(before)
        && !is_supposed
        && pattern!(r#"^[*`"')}]*(?:\s*$|[.;](?:\s|$)|\s+#)"#).is_match(after)
}

/// One of several options: in a row of commas, beside an "or", or as an item of a list.
pub(crate) fn is_listed(before: &str, after: &str) -> bool {
    let is_item = pattern!(r#"^\s*(?:[-*•]|[0-9]+[.)])\s+[*`"']*$"#).is_match(before);
    let follows_option =
        pattern!(r#"(?:[`"'],|_[A-Za-z0-9]+,|[0-9],|(?-u:\b)or|\||e\.g\.,?)\s*[*`"']*$"#).is_match(before);
    let precedes_option =
        pattern!(r#"^[*`"']*(?:,\s*(?:$|[`"'0-9]|[A-Za-z]+_)|,? or |\s*\|)"#).is_match(after);
    is_item || follows_option || precedes_option
}
