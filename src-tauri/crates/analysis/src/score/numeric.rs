//! Finding the number or formula that an answer ends on.

use fathom_trace::Expected;
use regex::Captures;

use super::Grade;
use super::number::Number;
use super::text::{boxed, number_of_word, stated_answers, without_text_commands};
use crate::detect::says_nothing_was_found;
use crate::text::pattern;

/// What an answer gives: a number, or else a formula that can only be compared as text.
struct Value {
    text: String,
    number: Option<Number>,
}

impl Value {
    fn new(written: &str) -> Self {
        let tidied = tidy(written);
        let unassigned = pattern!(r"^[A-Za-z]\s*=").replace(tidied.trim(), "");
        let text: String = unassigned.trim_end_matches('.').split_whitespace().collect();
        Self { number: Number::parse(&text), text }
    }

    fn equals(&self, other: &Self) -> bool {
        match (&self.number, &other.number) {
            (Some(a), Some(b)) => a.equals(b),
            _ => self.text.eq_ignore_ascii_case(&other.text),
        }
    }
}

pub(super) fn grade(answer: &str, expected: &Expected) -> Grade {
    match matched(answer, expected) {
        Some((given, _)) => Grade::right_if(true, Some(given.text)),
        None => Grade::right_if(false, given(answer, Some(expected)).map(|given| given.text)),
    }
}

pub(super) fn said(answer: &str, expected: Option<&Expected>) -> Option<String> {
    // Right answers are one answer, though 50% and 50 have different values.
    let right = expected.and_then(|expected| matched(answer, expected));
    let value = right.map(|(_, wanted)| wanted).or_else(|| given(answer, expected))?;
    Some(value.number.map_or_else(|| value.text.to_lowercase(), |number| number.canonical()))
}

/// Whether an expected answer is a number, or is marked up as the end of a calculation.
pub(super) fn is_numeric(expected: &str) -> bool {
    boxed(expected).is_some() || expected.contains(r"\frac") || wanted(expected).number.is_some()
}

/// The answer marks one number as its result, or has no other.
pub(super) fn is_singled_out(answer: &str) -> bool {
    let is_one = |text: &str| numbers(text).windows(2).all(|two| two[0].equals(&two[1]));
    let statement = stated_answers(answer).find(|line| !numbers(line).is_empty());
    marked(answer).is_some() || is_one(statement.and_then(|line| line.rsplit('=').next()).unwrap_or(answer))
}

/// A miss is in doubt if the expected number is there in another place, in words or rounded. Formulas need algebra.
pub(super) fn is_sure(answer: &str, expected: &Expected, is_right: bool) -> bool {
    if is_right {
        return is_singled_out(answer) || !says_nothing_was_found(answer);
    }
    let given = given(answer, Some(expected));
    let is_open = marked(answer).is_none();
    let is_in_words = is_open
        && match &given {
            Some(_) => pattern!(r"(?i)[0-9] ?(?:thousand|million|billion|[km])(?-u:\b)").is_match(answer),
            None => answer.split(|c: char| !c.is_alphabetic()).any(|word| number_of_word(word).is_some()),
        };
    let is_formula = given.as_ref().is_some_and(|given| given.number.is_none());
    let offered = if is_singled_out(answer) { Vec::from_iter(given) } else { numbers(answer) };
    let is_ruled_out = |value: &String| {
        wanted(value).number.is_some_and(|wanted| {
            let mut offered = offered.iter().filter_map(|it| it.number.as_ref());
            let is_denied = wanted.canonical() == "0e0" && pattern!(r"(?i-u)\bno(?:ne)?\b").is_match(answer);
            !is_denied && !offered.any(|it| it.equals(&wanted) || it.is_near(&wanted))
        })
    };
    !is_in_words && !is_formula && expected.values.iter().all(is_ruled_out)
}

fn matched(answer: &str, expected: &Expected) -> Option<(Value, Value)> {
    let given = given(answer, Some(expected))?;
    let wanted = expected.values.iter().map(|value| wanted(value)).find(|wanted| given.equals(wanted))?;
    Some((given, wanted))
}

fn wanted(expected: &str) -> Value {
    Value::new(marked(expected).unwrap_or(expected))
}

/// What is in a box, or after GSM8K's `####`.
fn marked(text: &str) -> Option<&str> {
    boxed(text)
        .or_else(|| Some(pattern!(r"(?m)^####\s*(-?\$?[0-9][0-9,./]*)\s*$").captures(text)?.get(1)?.as_str()))
}

fn given(answer: &str, expected: Option<&Expected>) -> Option<Value> {
    let wants_formula =
        expected.is_some_and(|expected| expected.values.iter().all(|value| wanted(value).number.is_none()));
    if let Some(marked) = marked(answer) {
        let without_unit =
            Value::new(&pattern!(r"\\(?:text|mathrm|mbox)\s*\{[^{}0-9]*\}\s*$").replace(marked, ""));
        return Some(if without_unit.number.is_some() { without_unit } else { Value::new(marked) });
    }
    if wants_formula {
        return Some(Value::new(stated_answers(answer).next().unwrap_or(answer)));
    }
    // A statement may work its way to the result, as in "Answer: 6 * 7 = 42".
    let result_of = |line: &str| numbers(line.rsplit('=').next()?).into_iter().next();
    stated_answers(answer).find_map(result_of).or_else(|| numbers(answer).pop())
}

/// The numbers that stand alone, and not inside a name or a formula.
fn numbers(text: &str) -> Vec<Value> {
    let number = pattern!(
        r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?: ?/ ?-?[0-9]+(?:\.[0-9]+)?)?(?: ?%)?"
    );
    let text = tidy(text);
    let standing_alone = number.find_iter(&text).filter_map(|found| {
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        // The dash in 3-5 is no minus sign.
        let is_range = before.ends_with(|c: char| c.is_ascii_digit());
        let is_inside = before.ends_with(|c: char| c.is_ascii_alphabetic() || "_^{√".contains(c))
            || after.starts_with(['^', '\\', '_', 'π']);
        (!is_inside).then(|| Value::new(found.as_str().trim_start_matches(|c| is_range && c == '-')))
    });
    standing_alone.filter(|value| value.number.is_some()).collect()
}

/// Without the markup that does not change a value, and with plain fractions and powers of ten spelled one way.
fn tidy(text: &str) -> String {
    let text = without_text_commands(text).replace('−', "-").replace(r"\%", "%").replace("{,}", ",");
    let markup = pattern!(r"\\(?:left|right)(?-u:\b)|\\[,;!()\[\]$]|\^\{?\\circ\}?|\*\*|[$€£°`]");
    let text = markup.replace_all(&text, "");
    let text = pattern!(r"\\[dt]frac").replace_all(&text, r"\frac");
    let fraction =
        pattern!(r"(?:([0-9]+) ?)?\\frac\s*(?:\{(-?[0-9.]+)\}|([0-9]))\s*(?:\{(-?[0-9.]+)\}|([0-9]))");
    let text = fraction.replace_all(&text, slashed);
    let text = pattern!(r"\s*(?:\\times|\\cdot|[×x*])\s*10\^(?:\{([-+]?[0-9]+)\}|([-+]?[0-9]+))")
        .replace_all(&text, "e$1$2");
    let grouped = pattern!(r"(?-u:\b)[0-9]{1,3}(?:,[0-9]{3})+(?-u:\b)");
    grouped.replace_all(&text, |found: &Captures| found[0].replace(',', "")).into_owned()
}

/// `\frac{1}{2}` as 1/2, and `3\frac{1}{2}` as 7/2.
fn slashed(fraction: &Captures) -> String {
    let part = |braced, bare| fraction.get(braced).or(fraction.get(bare)).map_or("", |part| part.as_str());
    let (above, below) = (part(2, 3), part(4, 5));
    let Some(whole) = fraction.get(1) else { return format!("{above}/{below}") };
    match [whole.as_str(), above, below].map(|part| part.parse::<u32>().map(u64::from)) {
        [Ok(whole), Ok(above), Ok(below)] => format!("{}/{below}", whole * below + above),
        _ => fraction[0].to_owned(),
    }
}
