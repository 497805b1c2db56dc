//! The user's own fields: listing them, and using one as a factor or as the score.

use std::collections::HashMap;

use fathom_store::{FieldFacts, Query, Reader};
use fathom_trace::text::one_line;
use fathom_trace::{Basis, Key, Setup, Trial};

use crate::{Error, FieldView, Result, Study};

const MOST_EXAMPLES: usize = 20;
/// With more values than this a field is a measurement or an id, and no factor.
const MOST_LEVELS: usize = 100;

impl Study {
    /// The fields of the runs that match, by name, and then their settings.
    pub fn fields(&self, query: &str) -> Result<Vec<FieldView>> {
        let query = self.query(query)?;
        Ok(self.store.read(|reader| reader.field_facts(&query))?.iter().map(view).collect())
    }

    /// The condition key for a setting or a field, named as in a query.
    pub(crate) fn condition_key(&self, typed: &str) -> Result<String> {
        let named = self.store.read(|reader| reader.named(typed)).map_err(bad_name)?;
        let is_meant = |field: &FieldView| field.spellings.iter().any(|name| named.fields.contains(name));
        match self.fields("")?.into_iter().find(is_meant) {
            Some(field) if named.settings.is_empty() && !field.can_split => Err(Error::bad_input(format!(
                "“{}” has over {MOST_LEVELS} different values, which is too many to make conditions of.",
                one_line(&field.name, 60)
            ))),
            _ => Ok(named.key()),
        }
    }

    /// The name of the field that `typed` means, if it can be the score of the runs that match.
    pub fn score_field(&self, typed: &str, query: &str) -> Result<String> {
        let named = self.store.read(|reader| reader.named(typed)).map_err(bad_name)?;
        let (fields, typed) = (self.fields(query)?, one_line(typed, 60));
        match fields.into_iter().find(|field| field.spellings.iter().any(|name| named.fields.contains(name)))
        {
            Some(FieldView { name, score_mean: Some(_), .. }) => Ok(name),
            Some(FieldView { examples, .. }) => Err(Error::bad_input(format!(
                "A score is a number from 0 to 1, or true or false. “{typed}” has other values: {}.",
                one_line(&examples.join(", "), 80)
            ))),
            None => Err(Error::not_found(format!("No run that matches has a field called “{typed}”."))),
        }
    }
}

pub(crate) fn bad_name(error: fathom_store::Error) -> Error {
    match error {
        fathom_store::Error::BadQuery(message) => Error::bad_input(message),
        error => error.into(),
    }
}

fn view(facts: &FieldFacts) -> FieldView {
    let FieldFacts { named, runs, numbers, scores, .. } = facts;
    let mut values = Vec::from_iter(&facts.values);
    values.sort_by_key(|(value, count)| (std::cmp::Reverse(**count), *value));
    values.truncate(MOST_EXAMPLES);
    let is_score = named.settings.is_empty() && scores == numbers && scores * 2 > *runs;
    FieldView {
        name: named.fields.iter().chain(&named.settings).next().cloned().unwrap_or_default(),
        spellings: named.fields.clone(),
        is_setting: !named.settings.is_empty(),
        filter: named.filter(),
        key: named.key(),
        runs: *runs,
        value_count: facts.values.len() as u32,
        has_more_values: facts.has_more_values,
        examples: values.into_iter().map(|(value, _)| one_line(value, 80)).collect(),
        is_numeric: numbers == runs,
        can_split: facts.values.len() <= MOST_LEVELS,
        score_mean: is_score.then(|| facts.score_sum / f64::from(*scores)),
    }
}

/// Makes a setting of each field among `keys`, by splitting the setups whose runs differ in it. Nothing is stored, so
/// choosing a field takes effect at once, however many runs there are.
pub(crate) fn split_by_fields(
    reader: &Reader,
    keys: &[String],
    setups: &mut Vec<Setup>,
    trials: &mut [Trial],
) -> fathom_store::Result<()> {
    for key in keys {
        // The field may have left the study since it was chosen.
        let named = match reader.named(key) {
            Err(fathom_store::Error::BadQuery(_)) => continue,
            named => named?,
        };
        // `depth` is Fathom's setting alone. A field of that name is `field.depth`.
        if named.fields.is_empty() || Query::is_filter(key) {
            continue;
        }
        let mut values = HashMap::new();
        reader.each_value(&named.fields, |run, value| drop(values.insert(run, one_line(value, 200))))?;
        let (mut split, mut places) = (Vec::new(), HashMap::new());
        for trial in trials.iter_mut() {
            let whole = &setups[trial.setup];
            let value = values.remove(&trial.number).filter(|_| whole.settings.get(key).is_none());
            trial.setup = *places.entry((trial.setup, value)).or_insert_with_key(|(_, value)| {
                let mut part = whole.clone();
                if let Some(value) = value {
                    part.settings.offer(key, value, Basis::Results);
                    part.key = Key::of(&[&whole.key.0.to_string(), key, value]);
                }
                split.push(part);
                split.len() - 1
            });
        }
        *setups = split;
    }
    Ok(())
}
