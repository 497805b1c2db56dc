//! Filters on the user's own fields and on any setting: which are meant by a name, and which values match.

use std::collections::BTreeSet;
use std::ops::{Bound, RangeBounds};

use fathom_trace::fields::{self, PREFIX, folded};
use fathom_trace::text::one_line;

use super::filter::{Filter, bounds};
use super::is_built_in;
use crate::{Error, Result};

const MOST_SUGGESTED: usize = 3;
/// A name that is less like the typed one than this is no likely slip.
const LEAST_LIKENESS: f64 = 0.75;
/// With no likely slip, this many names are given as examples.
const MOST_EXAMPLES: usize = 8;

/// The names that the study's runs have.
pub struct Names {
    pub fields: BTreeSet<String>,
    pub settings: BTreeSet<String>,
}

/// What one name means: every spelling of it. Where a run has both, its setting counts, as it may be corrected.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Named {
    pub fields: Vec<String>,
    pub settings: Vec<String>,
}

impl Named {
    fn first(&self) -> Option<&str> {
        self.settings.first().or(self.fields.first()).map(String::as_str)
    }

    /// The name under which it makes conditions.
    pub fn key(&self) -> String {
        match (self.settings.first(), self.fields.first()) {
            (None, Some(field)) if is_built_in(field) => format!("{PREFIX}{field}"),
            _ => self.first().unwrap_or_default().to_owned(),
        }
    }

    /// Its name as it is typed before the colon of a filter.
    pub fn filter(&self) -> String {
        filter_name(self.first().unwrap_or_default())
    }
}

impl Names {
    /// None if nothing has that name. It fails if several names end in it.
    pub fn find(&self, typed: &str) -> Result<Option<Named>> {
        let bare =
            typed.split_at_checked(PREFIX.len()).filter(|(start, _)| start.eq_ignore_ascii_case(PREFIX));
        if let Some((_, bare)) = bare
            && let Some(mut named) = self.find_bare(bare)?
        {
            named.settings.retain(|_| named.fields.is_empty());
            return Ok(Some(named));
        }
        self.find_bare(typed)
    }

    fn find_bare(&self, typed: &str) -> Result<Option<Named>> {
        let wanted = folded(typed);
        let whole = self.all(|name| folded(name) == wanted);
        if whole.first().is_some() {
            return Ok(Some(whole));
        }
        let ending = self.all(|name| endings(name).any(|ending| folded(ending) == wanted));
        let mut different = Vec::from_iter(ending.settings.iter().chain(&ending.fields));
        different.sort_by_key(|name| folded(name));
        different.dedup_by_key(|name| folded(name));
        if different.len() > 1 {
            let choices = listed(different.into_iter().take(MOST_EXAMPLES));
            return Err(Error::BadQuery(format!("Several fields end in “{typed}”. Choose one: {choices}.")));
        }
        Ok(ending.first().is_some().then_some(ending))
    }

    fn all(&self, is_meant: impl Fn(&str) -> bool) -> Named {
        let [fields, settings] = [&self.fields, &self.settings]
            .map(|names| names.iter().filter(|name| is_meant(name)).cloned().collect());
        Named { fields, settings }
    }

    /// Says that nothing is called `typed`, and names the nearest, among them any of `built_in`.
    pub fn unknown(&self, typed: &str, built_in: &[&str]) -> String {
        let wanted = folded(typed.strip_prefix(PREFIX).unwrap_or(typed));
        let likeness = |name: &str| {
            let of_part = |part: &str| {
                let part = folded(part);
                let holds_it = wanted.len() > 2 && part.contains(&wanted);
                strsim::jaro_winkler(&part, &wanted).max(if holds_it { LEAST_LIKENESS } else { 0.0 })
            };
            endings(name).chain([name]).map(of_part).fold(0.0, f64::max)
        };
        let own = self.fields.iter().chain(self.settings.iter().filter(|name| !Filter::is_name(name)));
        let own = own.map(|name| (likeness(name), filter_name(name)));
        let mut ranked: Vec<_> = own.clone().collect();
        ranked.extend(built_in.iter().map(|name| (likeness(name), (*name).to_owned())));
        ranked.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS);
        let (opening, most) = if ranked.is_empty() {
            ranked.extend(own);
            ("There are", MOST_EXAMPLES)
        } else {
            ("The nearest", MOST_SUGGESTED)
        };
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ranked.dedup_by_key(|(_, name)| folded(name));
        let names = Vec::from_iter(ranked.iter().take(most).map(|(_, name)| one_line(name, 60))).join(", ");
        let more = if ranked.len() > most && most == MOST_EXAMPLES { " and others" } else { "" };
        let advice = if names.is_empty() { String::new() } else { format!(" {opening}: {names}{more}.") };
        format!("No run has a field or a setting called “{}”.{advice}", one_line(typed, 60))
    }
}

/// `b.c` and `c`, of `a.b.c`.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(dot, _)| &name[dot + 1..])
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    Vec::from_iter(names.map(|name| one_line(&filter_name(name), 60))).join(", ")
}

/// A name may hold these in a query.
pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_.-@".contains(c)
}

fn filter_name(name: &str) -> String {
    let parts = name.trim_start_matches('-').split(|c| !is_in_name(c)).filter(|part| !part.is_empty());
    let typed = Vec::from_iter(parts).join("_");
    if is_built_in(&typed) { format!("{PREFIX}{typed}") } else { typed }
}

/// What stands after the colon.
#[derive(Debug, Clone, PartialEq)]
pub struct Wanted {
    /// In lower case.
    text: String,
    numbers: Option<(Bound<f64>, Bound<f64>)>,
    /// It is a comparison or a range, and not one value.
    is_span: bool,
    /// In quotes, `*`, `<` and `unknown` are only text.
    is_literal: bool,
}

impl Wanted {
    pub fn parse(typed: &str, is_literal: bool) -> Self {
        let text = typed.to_lowercase();
        let is_span = text.starts_with(['<', '>', '=']) || text.contains("..");
        let one = fields::number(&text).map(|number| (Bound::Included(number), Bound::Included(number)));
        let numbers = if is_span { bounds(&text) } else { one }.filter(|_| !is_literal);
        Self { text, numbers, is_span, is_literal }
    }

    /// A run with no value matches.
    pub fn takes_unknown(&self) -> bool {
        !self.is_literal && self.text == "unknown"
    }

    pub fn takes(&self, value: &str) -> bool {
        if let Some(numbers) = self.numbers {
            // `007` is not the id `7`, but it is less than 10.
            let loosely = || value.trim().parse().ok().filter(|_| self.is_span);
            if let Some(number) = fields::number(value).or_else(loosely) {
                return numbers.contains(&number);
            }
        }
        if self.is_literal || !self.text.contains('*') {
            return value.chars().flat_map(char::to_lowercase).eq(self.text.chars());
        }
        let (value, part) = (value.to_lowercase(), self.text.trim_matches('*'));
        match (self.text.starts_with('*'), self.text.ends_with('*')) {
            (true, true) => value.contains(part),
            (true, false) => value.ends_with(part),
            (false, true) => value.starts_with(part),
            (false, false) => value == part,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names() -> Names {
        let fields =
            ["Wall time (ms)", "wallTimeMs", "metrics.f1", "a.recall", "b.recall", "recall.a", "Source"];
        Names { fields: fields.map(Into::into).into(), settings: ["model".into()].into() }
    }

    fn fields(typed: &str) -> Vec<String> {
        names().find(typed).unwrap().unwrap_or_default().fields
    }

    #[test]
    fn a_name_means_every_spelling_of_it_or_else_the_one_name_that_ends_in_it() {
        assert_eq!(fields("wall_time_ms"), ["Wall time (ms)", "wallTimeMs"]);
        assert_eq!([fields("F1"), fields("metrics_f1"), fields("field.f1")], [["metrics.f1"]; 3]);
        assert!(fields("metrics").is_empty() && fields("ms").is_empty());
        assert!(names().find("recall").unwrap_err().to_string().contains("a.recall, b.recall"));
    }

    #[test]
    fn a_name_is_written_so_that_a_query_finds_it_again() {
        let filter = |typed| names().find(typed).unwrap().unwrap().filter();
        assert_eq!(
            ["walltimems", "field.source", "f1"].map(filter),
            ["Wall_time_ms", "field.Source", "metrics.f1"]
        );
        assert!(names().unknown("f2", &[]).contains("metrics.f1"));
    }
}
