//! The user's own fields: their names, and their values across the runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fathom_trace::fields::{folded, number, score};
use fathom_trace::{FieldValue, Settings};
use regex::bytes::RegexBuilder;
use rustc_hash::FxHashMap;

use crate::query::Names;
use crate::{Error, Named, Phrase, Query, Reader, Result, RunSet, db, fields};

/// What some runs have under one name, in any spelling.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FieldFacts {
    /// Either fields or settings.
    pub named: Named,
    pub runs: u32,
    /// How many runs have each value, for the first values that were met. Long values are cut short.
    pub values: FxHashMap<String, u32>,
    pub has_more_values: bool,
    /// How many runs have a number or true or false; how many of those are from 0 to 1; and the sum of these.
    pub numbers: u32,
    pub scores: u32,
    pub score_sum: f64,
}

impl FieldFacts {
    const MOST_VALUES: usize = 1000;
    const MOST_BYTES: usize = 200;

    fn add(&mut self, value: &str, runs: u32) {
        self.runs += runs;
        if number(value).is_some() {
            self.numbers += runs;
            score(value).into_iter().for_each(|score| {
                (self.scores, self.score_sum) =
                    (self.scores + runs, self.score_sum + score * f64::from(runs));
            });
        }
        let value = &value[..value.floor_char_boundary(Self::MOST_BYTES)];
        if let Some(count) = self.values.get_mut(value) {
            *count += runs;
        } else if self.values.len() < Self::MOST_VALUES {
            self.values.insert(value.to_owned(), runs);
        } else {
            self.has_more_values = true;
        }
    }
}

/// The fields in which a phrase stands.
#[derive(Default)]
pub(super) struct FieldMatches {
    lists: FxHashMap<i64, Vec<String>>,
    runs: RunSet,
    /// A run, its list of names, and a place in that list. In order.
    found: Vec<(i64, i64, usize)>,
}

impl FieldMatches {
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn names_in(&self, run: i64) -> impl Iterator<Item = &str> {
        let first = self.runs.contains(run).then(|| self.found.partition_point(|found| found.0 < run));
        let found = self.found[first.unwrap_or(self.found.len())..].iter();
        found.take_while(move |found| found.0 == run).map(|(_, list, at)| self.lists[list][*at].as_str())
    }
}

impl Reader {
    pub(super) fn fields_of(&self, run: i64) -> Result<BTreeMap<String, FieldValue>> {
        let sql = "SELECT list, texts FROM added_fields JOIN field_names ON number = names WHERE entry = ?";
        let added = db::rows(&self.db, sql, [run], |row| {
            Ok(fields::named(fields::blob(row, 0)?, fields::blob(row, 1)?))
        })?;
        let all = fields::of_entry(&self.db, run)?.into_iter().chain(added.into_iter().flatten());
        Ok(all.map(|(name, text)| (name, FieldValue(text))).collect())
    }

    /// The numbers and settings of the setups that some run has.
    pub(crate) fn setups(&self, with_demo: bool) -> Result<Vec<(i64, Settings)>> {
        let sql = "SELECT number, settings FROM setup
            WHERE EXISTS (SELECT 1 FROM run_row WHERE run_row.setup = setup.number AND (? OR NOT is_demo))";
        db::rows(&self.db, sql, [with_demo || !self.sets_demo_apart()?], |row| {
            Ok((row.get(0)?, db::unpack(row, 1)?))
        })
    }

    pub(crate) fn names(&self, with_demo: bool) -> Result<Arc<Names>> {
        self.memory.names.get_or_make((self.runs_version()?, with_demo), || {
            let (lists, mut settings) = (fields::lists(&self.db)?, BTreeSet::new());
            for (_, held) in self.setups(with_demo)? {
                settings.extend(held.iter().map(|(name, _)| name.to_owned()));
            }
            Ok(Names { fields: lists.into_iter().flat_map(|(_, names)| names).collect(), settings })
        })
    }

    /// The fields and settings that a name means, as in a query. The failure names the nearest.
    pub fn named(&self, typed: &str) -> Result<Named> {
        let names = self.names(false)?;
        names.find(typed)?.ok_or_else(|| Error::BadQuery(names.unknown(typed, &[])))
    }

    /// Visits each run that has one of these fields. It may also visit numbers that are no run's.
    pub fn each_value(&self, names: &[String], mut visit: impl FnMut(i64, &str)) -> Result<()> {
        let place = |(number, list): (i64, Vec<String>)| {
            Some((number, list.iter().position(|name| names.contains(name))?))
        };
        let places: FxHashMap<_, _> = fields::lists(&self.db)?.into_iter().filter_map(place).collect();
        fields::scan(&self.db, places.keys().copied(), |run, list, texts| {
            fields::unpack(texts).nth(places[&list]).into_iter().for_each(|value| visit(run, value));
        })
    }

    pub(super) fn fields_with(&self, phrase: &Phrase) -> Result<FieldMatches> {
        let (lists, mut found) = (FxHashMap::from_iter(fields::lists(&self.db)?), Vec::new());
        // Most records lack the longest word, and need not be cut into words at all.
        let word =
            RegexBuilder::new(&regex::escape(phrase.longest_word())).case_insensitive(true).build().ok();
        let may_hold = |bytes: &[u8]| word.as_ref().is_none_or(|word| word.is_match(bytes));
        fields::scan(&self.db, lists.keys().copied(), |run, list, texts| {
            if may_hold(texts) {
                let holds = |text: &str| may_hold(text.as_bytes()) && phrase.find(text).next().is_some();
                let places = fields::unpack(texts).enumerate().filter(|(_, text)| holds(text));
                found.extend(places.map(|(at, _)| (run, list, at)));
            }
        })?;
        found.sort_unstable();
        Ok(FieldMatches { lists, runs: found.iter().map(|found| found.0).collect(), found })
    }

    /// The fields of the runs that match, by name, and then their settings.
    pub fn field_facts(&self, query: &Query) -> Result<Arc<Vec<FieldFacts>>> {
        let edits = (!query.is_empty()).then(|| self.edits_version()).transpose()?;
        self.memory.field_facts.get_or_make((self.runs_version()?, edits, query.clone()), || {
            let runs = &self.select(query)?.runs;
            let (own, settings) = (self.facts_of_fields(runs)?, self.facts_of_settings(runs)?);
            Ok(own.into_iter().chain(settings).collect())
        })
    }

    fn facts_of_fields(&self, runs: &RunSet) -> Result<Vec<FieldFacts>> {
        let lists = FxHashMap::from_iter(fields::lists(&self.db)?);
        let names = Vec::from_iter(BTreeSet::from_iter(lists.values().flatten().map(|name| folded(name))));
        let place = |name: &String| names.binary_search(&folded(name)).unwrap_or_default();
        let mut places: FxHashMap<i64, Vec<usize>> = FxHashMap::default();
        let mut facts = vec![FieldFacts::default(); names.len()];
        fields::scan(&self.db, lists.keys().copied(), |run, list, texts| {
            if runs.contains(run) {
                let places = places.entry(list).or_insert_with(|| lists[&list].iter().map(place).collect());
                places.iter().zip(fields::unpack(texts)).for_each(|(at, value)| facts[*at].add(value, 1));
            }
        })?;
        for name in BTreeSet::from_iter(places.keys().flat_map(|list| &lists[list])) {
            facts[place(name)].named.fields.push(name.clone());
        }
        facts.retain(|facts| facts.runs > 0);
        Ok(facts)
    }

    fn facts_of_settings(&self, runs: &RunSet) -> Result<Vec<FieldFacts>> {
        let sql = "SELECT settings, runs FROM setup
            JOIN (SELECT setup, count(*) AS runs FROM run_row WHERE among(?, number) GROUP BY setup) ON setup = number";
        let read = |row: &rusqlite::Row| Ok((db::unpack::<Settings>(row, 0)?, row.get(1)?));
        let mut facts: BTreeMap<String, FieldFacts> = BTreeMap::new();
        for (held, count) in db::rows(&self.db, sql, [runs.as_bytes()], read)? {
            for (name, setting) in held.iter() {
                let named = || Named { settings: vec![name.to_owned()], fields: Vec::new() };
                let new = || FieldFacts { named: named(), ..FieldFacts::default() };
                facts.entry(name.to_owned()).or_insert_with(new).add(&setting.value, count);
            }
        }
        Ok(facts.into_values().collect())
    }
}
