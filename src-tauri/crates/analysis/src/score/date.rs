//! Calendar dates, in the spellings that answers use.

use crate::text::pattern;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// As `2024-03-09`, if all of `text` is a date. In digits alone the month comes before the day, where it can.
pub(super) fn iso_date(text: &str) -> Option<String> {
    let text = text.to_lowercase().replace(" 00:00:00", "");
    let text = pattern!(r"^\s*(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,. ]+").replace(&text, "");
    let text = pattern!(r"^\s*([0-9]{4})([0-9]{2})([0-9]{2})\s*$").replace(&text, "$1-$2-$3");
    let date = pattern!(r"^(?:\[?datetime\.date\()?([0-9a-z]+)[-/., ]+([0-9a-z]+)[-/., ]+([0-9]+)[)\].]*$");
    let (_, parts) = date.captures(text.trim())?.extract();
    let named_month =
        |part: &str| MONTHS.iter().position(|month| part.starts_with(month)).map(|index| index + 1);
    let number = |part: &str| part.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse::<usize>().ok();
    let [year, month, day] = match parts {
        [year, month, day] if year.len() == 4 && year.parse::<u16>().is_ok() => [year, month, day],
        [day, month, year] if named_month(month).is_some() || number(day) > Some(12) => [year, month, day],
        [month, day, year] => [year, month, day],
    };
    let (month, day) = (named_month(month).or_else(|| number(month))?, number(day)?);
    let year = if year.len() == 2 { format!("20{year}") } else { year.to_owned() };
    let is_date = year.len() == 4 && (1..=12).contains(&month) && (1..=31).contains(&day);
    is_date.then(|| format!("{year}-{month:02}-{day:02}"))
}
