//! The query language: words, `"a phrase"`, `-not`, `OR` and filters.

mod field;
mod filter;
mod parse;
mod run_set;
mod sql;

use std::ops::Range;

use fathom_trace::settings::INVESTIGATION;
use fathom_trace::{Field, UnshownParts};

use crate::{Error, Phrase, Reader, Result, TextPart};
pub use field::Named;
pub(crate) use field::{Names, Wanted};
pub use filter::Change;
use filter::Filter;
pub use run_set::RunSet;
pub(crate) use sql::{
    CHANGE, Condition, DEMO, FLAGS, INVESTIGATIONS, LABELS, MARKS, NOTES, OF_THE_EXPERIMENT, REPLACED,
    REVIEWS, UNREJECTED,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    /// A run matches one term of every clause.
    clauses: Vec<Vec<Term>>,
    pub(crate) fields: Vec<Field>,
    in_shown: bool,
    in_unshown: bool,
    pub(crate) in_notes: bool,
    pub(crate) in_own_fields: bool,
    /// The demo's runs match like any others, though no term names them.
    takes_demo: bool,
}

#[derive(Debug, Clone, PartialEq)]
struct Term {
    negated: bool,
    test: Test,
}

#[derive(Debug, Clone, PartialEq)]
enum Test {
    Text(Phrase),
    Filter(Filter),
    /// `name:value`, until the study has said whether it has such a field. If not, it may be meant as `text`.
    Named {
        name: String,
        wanted: Wanted,
        text: Phrase,
    },
}

fn lone_phrase(clause: &[Term]) -> Option<(&Phrase, bool)> {
    match clause {
        [Term { test: Test::Text(phrase), negated }] => Some((phrase, *negated)),
        _ => None,
    }
}

impl Query {
    /// Whether `name:` is one of Fathom's own filters.
    pub fn is_filter(name: &str) -> bool {
        is_built_in(name)
    }

    /// It has a `name:value` that is no built-in filter.
    pub fn names_fields(&self) -> bool {
        self.clauses.iter().flatten().any(|term| matches!(term.test, Test::Named { .. }))
    }

    /// Makes each `name:value` a filter on the field or setting of that name. Until then it matches nothing.
    /// With no such field it is text, such as `localhost:8080`, if any run has that text, and otherwise a mistake.
    pub fn resolve_fields(&mut self, reader: &Reader) -> Result<()> {
        let with_demo = self.asks_for_demo();
        let mut clauses = std::mem::take(&mut self.clauses);
        for term in clauses.iter_mut().flatten() {
            let Test::Named { name, wanted, text } = &term.test else { continue };
            let names = reader.names(with_demo)?;
            let is_text = || -> Result<bool> {
                Ok(!name.starts_with(char::is_alphabetic) || !reader.occurrences(text, self)?.is_empty())
            };
            term.test = match names.find(name)? {
                Some(named) => Test::Filter(Filter::Field(named, wanted.clone())),
                None if is_text()? => Test::Text(text.clone()),
                None => {
                    let unknown = names.unknown(name, &Vec::from_iter(Filter::names()));
                    return Err(Error::BadQuery(format!("{unknown} Nor was it found as text.")));
                }
            };
        }
        self.clauses = clauses;
        Ok(())
    }

    /// Replaces each `condition:` with the runs that it names. Until then it matches nothing.
    pub fn resolve_conditions(&mut self, mut runs: impl FnMut(&str) -> Result<RunSet>) -> Result<()> {
        for term in self.clauses.iter_mut().flatten() {
            if let Test::Filter(Filter::Condition(name)) = &term.test {
                term.test = Test::Filter(Filter::Among(runs(name)?));
            }
        }
        Ok(())
    }

    /// Gives each `recheck:` the runs for its code, which is None for any. Until then it matches nothing.
    pub fn resolve_rechecks(&mut self, mut runs: impl FnMut(Option<&str>) -> Result<RunSet>) -> Result<()> {
        for term in self.clauses.iter_mut().flatten() {
            if let Test::Filter(Filter::Recheck(code, found)) = &mut term.test {
                *found = runs(code.as_deref())?;
            }
        }
        Ok(())
    }

    /// The codes that it asks to look at runs again for; None is any.
    pub fn rechecks(&self) -> impl Iterator<Item = Option<&str>> {
        self.clauses.iter().flatten().filter_map(|term| match &term.test {
            Test::Filter(Filter::Recheck(code, _)) if !term.negated => Some(code.as_deref()),
            _ => None,
        })
    }

    /// The review queues that it asks for.
    pub fn queues(&self) -> impl Iterator<Item = u32> {
        self.clauses.iter().flatten().filter_map(|term| match &term.test {
            Test::Filter(Filter::Queue(number)) if !term.negated => Some(*number),
            _ => None,
        })
    }

    /// It chooses runs one by one, or by what people or detectors made of them.
    pub fn picks_runs(&self) -> bool {
        let names_runs = |term: &Term| !term.negated && matches!(term.test, Test::Filter(Filter::Runs(_)));
        self.clauses.iter().flatten().any(names_runs) || self.clone().of_logs_alone().is_none()
    }

    /// What a hit may contain.
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.clauses.iter().flatten().filter_map(|term| match &term.test {
            Test::Text(phrase) if !term.negated => Some(phrase),
            _ => None,
        })
    }

    /// The phrases that are a clause by themselves, and whether each is negated.
    pub(crate) fn lone_phrases(&self) -> impl Iterator<Item = (&Phrase, bool)> {
        self.clauses.iter().filter_map(|clause| lone_phrase(clause))
    }

    /// The codes that it asks for by name.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().flatten().filter_map(|term| match &term.test {
            Test::Filter(Filter::Label(Some(code))) if !term.negated => Some(code.as_str()),
            _ => None,
        })
    }

    /// The codes whose flags it asks for by name.
    pub fn flag_codes(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().flatten().filter_map(|term| match &term.test {
            Test::Filter(Filter::Flag(Some(code))) if !term.negated => Some(code.as_str()),
            _ => None,
        })
    }

    /// Investigations match only a query that names them, by kind or by id.
    fn asks_for_investigations(&self) -> bool {
        self.clauses.iter().flatten().filter(|term| !term.negated).any(|term| match &term.test {
            Test::Filter(Filter::Runs(_)) => true,
            Test::Filter(Filter::Equals("method", method)) => method == INVESTIGATION,
            _ => false,
        })
    }

    /// So do runs that were replaced.
    fn asks_for_replaced(&self) -> bool {
        let mut terms = self.clauses.iter().flatten().filter(|term| !term.negated);
        terms.any(|term| matches!(term.test, Test::Filter(Filter::Runs(_) | Filter::Replaced)))
    }

    /// It asks for the demo by kind, and not only for some of its runs.
    pub fn asks_for_demo(&self) -> bool {
        let mut terms = self.clauses.iter().flatten().filter(|term| !term.negated);
        terms.any(|term| matches!(term.test, Test::Filter(Filter::Demo | Filter::Scripted)))
    }

    /// The same query over the user's runs and the demo's alike.
    pub fn with_demo(self) -> Self {
        Self { takes_demo: true, ..self }
    }

    pub fn searches(&self, field: Field) -> bool {
        self.fields.contains(&field)
    }

    pub(crate) fn searches_part(&self, field: Field, part: TextPart) -> bool {
        let of_output = match part {
            TextPart::Rest => self.in_shown,
            TextPart::Unshown => self.in_unshown,
            TextPart::AroundCut => self.in_shown && self.in_unshown,
        };
        self.searches(field) && (of_output || !field.is_output())
    }

    /// Where `text` first holds one of its phrases. Where parts of it are `unshown`, the rest comes first.
    pub fn first_match(&self, text: &str, unshown: Option<&UnshownParts>) -> Option<Range<usize>> {
        let first = |is_unshown: bool| {
            let is_wanted =
                |at: &Range<usize>| unshown.and_then(|it| it.reason_at(at)).is_some() == is_unshown;
            self.phrases().filter_map(|phrase| phrase.find(text).find(is_wanted)).min_by_key(|at| at.start)
        };
        let shown = (self.in_shown || unshown.is_none()).then(|| first(false)).flatten();
        shown.or_else(|| (self.in_unshown && unshown.is_some()).then(|| first(true)).flatten())
    }

    /// The same query over what was logged alone; None if it asks about labels, reviews, or what the detectors find.
    pub fn of_logs_alone(self) -> Option<Self> {
        let is_judgement = |term: &Term| {
            matches!(
                term.test,
                Test::Filter(
                    Filter::Label(_)
                        | Filter::Flag(_)
                        | Filter::Cause(_)
                        | Filter::Unexplained
                        | Filter::Habit(_)
                        | Filter::Judge(_)
                        | Filter::Reviewer(_)
                        | Filter::Misscored
                        | Filter::Noted
                        | Filter::Queue(_)
                        | Filter::Recheck(..)
                )
            )
        };
        (!self.clauses.iter().flatten().any(is_judgement)).then_some(Self { in_notes: false, ..self })
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }
}

impl Term {
    /// Beside the user's own runs, one of the demo's matches only a query in which such a term finds it.
    fn names_its_runs(&self) -> bool {
        use Filter::{Among, Demo, Queue, Runs, Scripted};
        !self.negated && matches!(self.test, Test::Filter(Demo | Scripted | Runs(_) | Among(_) | Queue(_)))
    }
}

fn is_built_in(name: &str) -> bool {
    name.eq_ignore_ascii_case("in") || Filter::is_name(name)
}
