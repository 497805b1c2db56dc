//! Checks a quote that a model gives as evidence, for Ask and the judge alike.

use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::{in_any_spacing, pattern};
use fathom_trace::{Field, Place, Run, Span, StepPath};
use regex::Regex;

use crate::labels::anchor::{Quotable, quotable};
use crate::labels::has_step;

/// In letters of whole words. A digit or a Chinese, Japanese or Korean character counts as two.
const LEAST_WEIGHT: usize = 8;

/// Words that the model left out, or that were hidden from it.
static GAP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[\s*(?:\.{3,}|…+)\s*\]|\.{3,}|…+|(?i:\[hidden[^\]\n]{0,40}\])"));
const DENSE_SCRIPTS: &str = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}";
const OTHER_UNSPACED_SCRIPTS: &str = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}";
static WEIGHTY: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"[\d{DENSE_SCRIPTS}]")));
/// Where no spaces show what a word is, each character stands alone.
static UNSPACED: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("[{DENSE_SCRIPTS}{OTHER_UNSPACED_SCRIPTS}]")));

/// Where a quote stands. Of one with gaps, this is its longest piece.
pub struct QuoteMatch {
    pub step: Option<StepPath>,
    /// As the run has it.
    pub quote: String,
    /// None if it runs across a message's prose and code.
    pub span: Option<Span>,
}

/// With no `step`, the quote may be anywhere in the run. An error says why it is no evidence.
pub fn check(run: &Run, step: Option<&StepPath>, quote: &str) -> Result<QuoteMatch, String> {
    if let Some(step) = step.filter(|step| !has_step(run, step)) {
        return Err(format!("This run has no step {step}."));
    }
    let readings = readings(quote);
    if readings.is_empty() {
        return Err("There is no quote to check.".into());
    }
    let within = |step| {
        let texts = texts(run, step);
        readings.iter().find_map(|pieces| find(&texts, pieces))
    };
    within(step).ok_or_else(|| match step.and_then(|_| within(None)) {
        Some(QuoteMatch { step: Some(other), .. }) => {
            format!("These words are in step {other}, not in the step cited.")
        }
        Some(_) => "These words are in the run, but not in the step cited.".into(),
        None if !readings.last().is_some_and(|pieces| are_enough(pieces)) => {
            "The quote, or a piece of it, is too short to be evidence.".into()
        }
        None => "These words are not in this run.".into(),
    })
}

/// The quote as written and without the escapes that copying adds: each in one piece, and then cut at its gaps.
fn readings(quote: &str) -> Vec<Vec<String>> {
    let unescaped = quote.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"").replace("\\'", "'");
    let forms = [quote, &unescaped];
    let readings =
        forms.map(|form| vec![form]).into_iter().chain(forms.map(|form| GAP.split(form).collect()));
    let filled = |pieces: Vec<&str>| {
        Vec::from_iter(pieces.into_iter().map(str::trim).filter(|it| !it.is_empty()).map(String::from))
    };
    let mut readings = Vec::from_iter(readings.map(filled).filter(|pieces| !pieces.is_empty()));
    readings.dedup();
    readings
}

/// The run's answer comes first. It is also said by the step that handed it in.
fn texts<'a>(run: &'a Run, within: Option<&StepPath>) -> Vec<Quotable<'a>> {
    let mut texts = quotable(run, within);
    texts.sort_by_key(|it| it.place.field != Field::Answer);
    let hands_in =
        |path: &StepPath| path.level() == 0 && run.step(path).is_some_and(|it| it.answer.is_some());
    if let Some(text) = run.answer.as_deref().filter(|_| within.is_some_and(hands_in)) {
        texts.push(Quotable { place: Place::of_run(Field::Answer), text, is_whole_message: false });
    }
    texts
}

fn find(texts: &[Quotable], pieces: &[String]) -> Option<QuoteMatch> {
    let (it, range) = as_a_whole(texts, pieces).or_else(|| as_a_part(texts, pieces))?;
    Some(QuoteMatch {
        step: it.place.step.clone(),
        quote: it.text[range.clone()].into(),
        span: (!it.is_whole_message).then(|| Span::of_bytes(it.place.clone(), it.text, range)),
    })
}

type Match<'a, 't> = (&'a Quotable<'t>, Range<usize>);

/// All of an answer or an output is evidence, however short.
fn as_a_whole<'a, 't>(texts: &'a [Quotable<'t>], pieces: &[String]) -> Option<Match<'a, 't>> {
    use Field::{Answer, CallReply, Expected, Stderr, Stdout};
    let [quote] = pieces else { return None };
    let mut results =
        texts.iter().filter(|it| matches!(it.place.field, Answer | Expected | Stdout | Stderr | CallReply));
    let it = results.find(|it| it.text.trim() == quote)?;
    let start = it.text.len() - it.text.trim_start().len();
    Some((it, start..start + quote.len()))
}

/// The pieces must stand in one text and in their order, with any spacing.
fn as_a_part<'a, 't>(texts: &'a [Quotable<'t>], pieces: &[String]) -> Option<Match<'a, 't>> {
    if !are_enough(pieces) {
        return None;
    }
    let spaced = |piece: &String| Regex::new(&in_any_spacing(piece)).ok();
    let patterns: Vec<_> = pieces.iter().map(spaced).collect::<Option<_>>()?;
    texts.iter().find_map(|it| {
        let (mut start, mut ranges) = (0, Vec::new());
        for (piece, pattern) in pieces.iter().zip(&patterns) {
            let matches = pattern.find_iter(&it.text[start..]);
            let range = matches
                .map(|found| start + found.start()..start + found.end())
                .find(|range| weight(piece) == 0 || is_evidence(it.text, range))?;
            start = range.end;
            ranges.push(range);
        }
        Some((it, ranges.into_iter().max_by_key(|range| weight(&it.text[range.clone()]))?))
    })
}

/// Each piece must be enough alone, unless it is only signs, such as the bracket after a gap.
fn are_enough(pieces: &[String]) -> bool {
    let least = pieces.iter().map(|piece| weight(piece)).filter(|weight| *weight > 0).min();
    least >= Some(LEAST_WEIGHT)
}

/// A word that is cut at either end counts for nothing, and a number that is cut is another number.
fn is_evidence(text: &str, range: &Range<usize>) -> bool {
    let cuts = |at: usize, is_inside: fn(char) -> bool| {
        text[..at].ends_with(is_inside) && text[at..].starts_with(is_inside)
    };
    let mut words = &text[range.clone()];
    if cuts(range.start, is_in_word) {
        words = words.trim_start_matches(is_in_word);
    }
    if cuts(range.end, is_in_word) {
        words = words.trim_end_matches(is_in_word);
    }
    weight(words) >= LEAST_WEIGHT
        && !cuts(range.start, char::is_numeric)
        && !cuts(range.end, char::is_numeric)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && !UNSPACED.is_match(character.encode_utf8(&mut [0; 4]))
}

fn weight(text: &str) -> usize {
    text.chars().filter(|it| it.is_alphanumeric()).count() + WEIGHTY.find_iter(text).count()
}

#[cfg(test)]
mod tests {
    use fathom_trace::{Cell, Step};

    use super::*;

    fn checked(step: &str, quote: &str) -> Result<QuoteMatch, String> {
        let printing = |stdout: &str| Step {
            cells: vec![Cell { code: "r".into(), stdout: stdout.into(), ..Cell::default() }],
            ..Step::default()
        };
        let mut steps = Vec::from(
            [
                "The  gate\ncode is 5812, and misunderstandings abound. Nobody wrote it down.",
                "租约规定租户必须提前九十天通知房东。",
                "connect(password=\"Summer2024!\") failed with a timeout",
                " 42\n",
            ]
            .map(printing),
        );
        steps[3].answer = Some("B".into());
        check(&Run { steps, answer: Some("B".into()), ..Run::default() }, step.parse().ok().as_ref(), quote)
    }

    #[test]
    fn enough_words_in_the_cited_place_are_evidence() {
        for (step, quote, kept) in [
            ("1", "The gate code", "The  gate\ncode"),
            ("1", r"gate\ncode is", "gate\ncode is"),
            ("1", "5812", "5812"),
            ("1", "...ode is 5812, and misund…", "ode is 5812, and misund"),
            ("1", "The gate code […] Nobody wrote it down", "Nobody wrote it down"),
            ("2", "九十天通知", "九十天通知"),
            ("3", r#"connect(password="[hidden]") failed with a timeout"#, r#"") failed with a timeout"#),
            ("3", r#"connect(password="[hidden]")"#, r#"connect(password=""#),
            ("4", "42", "42"),
            ("4", "B", "B"),
            ("", "B", "B"),
        ] {
            assert_eq!(checked(step, quote).map(|found| found.quote).as_deref(), Ok(kept), "{quote}");
        }
    }

    #[test]
    fn anything_else_is_refused_with_the_reason() {
        for (step, quote, reason) in [
            ("1", "r", "too short"),
            ("1", "and", "too short"),
            ("", "it down", "too short"),
            ("1", ",", "too short"),
            ("2", "天", "too short"),
            ("1", "The ... is ... and ... it ... down", "too short"),
            ("1", "The gate code is … it", "too short"),
            ("3", "[hidden]", "too short"),
            ("3", "c[hidden]t", "too short"),
            ("1", "understanding", "not in this run"),
            ("1", "The gate code is 581", "not in this run"),
            ("1", "Nobody wrote it ... The gate code", "not in this run"),
            ("", "The gate code ... failed with a timeout", "not in this run"),
            ("2", "The gate code", "are in step 1"),
            ("1", "B", "not in the step cited"),
            ("9", "The gate code", "no step 9"),
            ("1", " ", "no quote"),
        ] {
            let problem = checked(step, quote).err().unwrap_or_default();
            assert!(problem.contains(reason), "{quote}: {problem}");
        }
    }
}
