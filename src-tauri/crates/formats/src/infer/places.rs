//! Where in a file its runs might be.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Mapping, Paths};
use regex::Regex;

use super::answers::answer_by_name;
use super::sample::{RECORDS, Sample};
use super::score::score_by_name;
use super::table::{Column, Kind, Table};
use crate::json::{Json, Object};
use crate::leaves::is_identifier;
use crate::mapped::locate::within_arm;
use crate::names;
use crate::words::{self, Name};

const MAX_LEVELS: usize = 4;
const MOST_PLACES: usize = 40;
/// More keys than this are written as `*`.
const MOST_KEYS: usize = 24;
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// The objects under one name, or under several names that hold like objects.
#[derive(Default)]
struct Members<'a> {
    names: Vec<String>,
    objects: Vec<Object<'a>>,
    keys: BTreeSet<String>,
    is_list: bool,
    /// Times that were measured too finely to recur by chance.
    times: BTreeSet<&'a str>,
}

impl Members<'_> {
    /// A file may list the same runs twice, in two orders or with more fields and with fewer.
    fn is_a_copy_of(&self, other: &Self) -> bool {
        let fewer = self.times.len().min(other.times.len());
        fewer >= 2 && self.times.iter().filter(|time| other.times.contains(*time)).count() * 10 >= fewer * 9
    }

    fn is_like(&self, other: &Self) -> bool {
        let shared = self.keys.intersection(&other.keys).count();
        let [fewer, more] = [self.keys.len().min(other.keys.len()), self.keys.len().max(other.keys.len())];
        let are_ids =
            |it: &Self| it.objects.iter().all(|object| object.0.iter().all(|(_, value)| value.is_object()));
        self.is_list == other.is_list
            && ((shared * 10 >= fewer * 6 && shared * 4 >= more && shared > 0)
                || (are_ids(self) && are_ids(other) && shared > 0))
    }
}

fn objects_in(value: Json<'_>) -> Vec<Object<'_>> {
    let items = value.items().flat_map(|item| item.items().chain([item])).chain([value]);
    items.filter(|item| item.is_object()).map(Json::object).filter(|object| !object.0.is_empty()).collect()
}

fn members<'a>(objects: &[Object<'a>]) -> Vec<Members<'a>> {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""\w*(?:latency|time|seconds|duration|elapsed)\w*":(\d+\.\d{4,})"#));
    let (mut named, mut places): (Vec<Members>, BTreeMap<&str, usize>) = Default::default();
    for (name, value) in objects.iter().flat_map(|object| &object.0) {
        let inner = objects_in(*value);
        if inner.is_empty() {
            continue;
        }
        let at = *places.entry(name).or_insert(named.len());
        named.resize_with(named.len().max(at + 1), || Members {
            names: vec![name.clone()],
            ..Members::default()
        });
        named[at].is_list |= value.is_array();
        named[at].keys.extend(inner.iter().flat_map(|object| &object.0).map(|(key, _)| key.clone()));
        named[at].objects.extend(inner);
        named[at]
            .times
            .extend(TIME.captures_iter(value.written).filter_map(|found| Some(found.get(1)?.as_str())));
    }
    let mut groups: Vec<Members> = Vec::new();
    for own in named {
        match groups.iter_mut().find(|group| group.is_like(&own)) {
            Some(group) if group.names.len() == 1 && group.is_a_copy_of(&own) => {
                if (own.times.len(), own.keys.len()) > (group.times.len(), group.keys.len()) {
                    *group = own;
                }
            }
            Some(group) => {
                group.names.extend(own.names);
                group.objects.extend(own.objects);
            }
            None => groups.push(own),
        }
    }
    groups
}

/// Each as a mapping that says only where the runs are. Those further out come first.
pub fn places(samples: &[Sample]) -> Vec<Mapping> {
    let objects: Vec<_> = samples.iter().flat_map(Sample::objects).collect();
    let (mut found, mut level) = (vec![Vec::new()], vec![(vec![String::new()], objects)]);
    for _ in 0..MAX_LEVELS {
        let mut next = Vec::new();
        for (paths, objects) in level {
            let groups = members(&objects);
            let is_sole = groups.len() == 1;
            for mut group in groups.into_iter().take(MOST_PLACES.saturating_sub(found.len())) {
                let is_all =
                    objects.iter().all(|object| object.0.iter().all(|(name, _)| group.names.contains(name)));
                let first = &group.names[0];
                // A lone key is an arm's or an id if it is spelled as no field is, or if it is all that a file holds.
                let is_data =
                    !is_identifier(first) || first.contains(|c: char| c.is_ascii_digit()) || first.len() == 1;
                let is_generic = Name::of(first).is_only(&[words::RECORDS]);
                let is_a_key = is_all
                    && !is_generic
                    && (is_data || (group.is_list && paths == [""]) || group.keys.contains("parent_id"));
                if (is_sole && (group.names.len() > 1 || is_a_key))
                    || group.names.len() * paths.len() > MOST_KEYS
                {
                    group.names = vec!["*".into()];
                }
                let join = |path: &String, name: &String| {
                    if path.is_empty() { name.clone() } else { format!("{path}.{name}") }
                };
                let paths: Vec<_> = paths
                    .iter()
                    .flat_map(|path| group.names.iter().map(move |name| join(path, name)))
                    .collect();
                group.objects.truncate(RECORDS);
                found.push(paths.clone());
                next.push((paths, group.objects));
            }
        }
        level = next;
    }
    found.into_iter().map(|paths| Mapping { runs: Some(Paths(paths)), ..Mapping::default() }).collect()
}

/// Patterns for arms whose columns stand side by side, as `base_answer, base_correct, ours_answer, ours_correct`.
pub fn arms(table: &Table) -> Vec<String> {
    let columns: Vec<_> = table
        .own()
        .filter(|column| {
            !column.path.contains('.')
                || table.separator.is_some()
                || column.is_plain()
                    && column.name.depth <= 1
                    && table.get(column.path.split('.').next().unwrap_or_default()).is_none()
        })
        .collect();
    let is_outcome = |rest: &str| {
        let name = Name::of(rest);
        let is_bare = name.is_only(&[words::ANSWER, words::VERDICT, words::SCORE, "is exact final"]);
        is_bare
            && (name.whole == "answer" || answer_by_name(&name).is_some() || score_by_name(&name).is_some())
    };
    let is_an_arm = |name: &str| {
        let parts = [
            words::EXPECTED,
            words::ANSWER,
            words::SCORE,
            words::VERDICT,
            words::WEAK_SCORE,
            words::TOTAL,
            "min max best worst diff delta",
        ];
        let name = Name::of(&name.replace('.', " "));
        let is_of_a_stage = name.is_only(&[
            "model llm raw full final extracted parsed is exact judge system user text semantic fuzzy",
        ]);
        !name.own.is_empty() && !is_of_a_stage && !parts.iter().any(|names| name.has(names))
    };
    // The patterns that `marks` finds in a column's name, by the parts of names that they have in common.
    let alike = |marks: &dyn Fn(&Column, &str) -> bool, counts: &dyn Fn(&str) -> bool| {
        let mut patterns = BTreeSet::new();
        for column in &columns {
            for (at, _) in column.path.match_indices(SEPARATORS) {
                let (before, after) = (&column.path[..at], &column.path[at + 1..]);
                patterns.extend(
                    (marks(column, after) && is_an_arm(before)).then(|| format!("{}*", &column.path[..=at])),
                );
                patterns.extend(
                    (marks(column, before) && is_an_arm(after)).then(|| format!("*{}", &column.path[at..])),
                );
            }
        }
        let mut alike: BTreeMap<(bool, BTreeSet<&str>), Vec<String>> = BTreeMap::new();
        for pattern in patterns {
            let rests = columns.iter().filter_map(|column| within_arm(&column.path, &pattern));
            let rests = rests.filter(|rest| counts(rest)).collect();
            // Arms are named alike: `answer_prefix` and `position_answer` are no two of them.
            alike.entry((pattern.starts_with('*'), rests)).or_default().push(pattern.clone());
        }
        alike.into_iter().map(|((_, rests), arms)| (rests, arms))
    };
    let has_shared_outcome = |arms: &[String]| {
        let is_shared = |path: &str| arms.iter().all(|arm| within_arm(path, arm).is_none());
        columns.iter().any(|it| {
            is_shared(&it.path)
                && (score_by_name(&it.name) >= Some(80) || answer_by_name(&it.name) >= Some(90))
        })
    };
    // A column of each arm is an answer, whatever its name, if it often equals one that they share.
    let have_answers = |arms: &[String]| {
        let of_arm =
            |column: &Column| arms.iter().find_map(|arm| within_arm(&column.path, arm)).map(str::to_owned);
        let is_everyones = |rest: String| {
            !is_outcome(&rest) && arms.iter().all(|arm| table.get(&arm.replace('*', &rest)).is_some())
        };
        let shared =
            Vec::from_iter(columns.iter().filter(|it| of_arm(it).is_none() && it.distinct() > 2).take(16));
        let rows = table.len().min(100);
        columns.iter().filter(|it| of_arm(it).is_some_and(is_everyones)).take(16).any(|own| {
            let is_equal = |other: &Column, row| own.text(row).is_some_and(|it| other.text(row) == Some(it));
            shared.iter().any(|other| (0..rows).filter(|row| is_equal(other, *row)).count() * 4 >= rows)
        })
    };
    // One column each could be two measures of one run, unless the arms are models or the columns are answers.
    let is_sure = |(rests, arms): &(BTreeSet<&str>, Vec<String>)| {
        let is_telling = |rest: &&str| !Name::of(rest).has("score scores match f1 rating points");
        let are_models = arms.iter().all(|arm| names::model(arm).is_some());
        let differs = |arm: &String| {
            columns.iter().any(|it| {
                within_arm(&it.path, arm).is_some()
                    && it.is_plain()
                    && (it.distinct() > 1 || it.is_mostly(&[Kind::Truth, Kind::Number]))
            })
        };
        let is_telling = rests.iter().any(is_telling) && arms.iter().all(differs);
        arms.len() > 1
            && (rests.len() > 1 || are_models || is_telling || have_answers(arms))
            && !has_shared_outcome(arms)
    };
    let size = |(rests, arms): &(BTreeSet<&str>, Vec<String>)| rests.len() * arms.len();
    let named = alike(&|_, rest| is_outcome(rest), &is_outcome).filter(is_sure).max_by_key(size);
    // With no telling name at all, each arm needs a column that says right or wrong, and an answer.
    let is_a_verdict = |column: &Column| {
        column.share(|cell| cell.kind == Kind::Truth || ["0", "1", "0.0", "1.0"].contains(&&*cell.text))
            == 1.0
    };
    let likeliest = named.or_else(|| {
        let unnamed = alike(&|column, _| is_a_verdict(column), &|_| true);
        let several = unnamed.filter(|(rests, arms)| rests.len() > 1 && arms.len() > 1);
        several.filter(|(_, arms)| !has_shared_outcome(arms) && have_answers(arms)).max_by_key(size)
    });
    widened(likeliest.unwrap_or_default().1, &columns)
}

/// `base_y_pred, ours_y_pred` suggest the arms `base_y_*` and `ours_y_*`. A word that all arms share is the field's
/// if each arm has more columns without it.
fn widened(arms: Vec<String>, columns: &[&Column]) -> Vec<String> {
    let split = |arm: &String| match arm.strip_suffix('*') {
        Some(before) => {
            let at = before[..before.len() - 1].rfind(SEPARATORS)? + 1;
            Some((before[at..].to_owned(), format!("{}*", &before[..at])))
        }
        None => {
            let at = arm[2..].find(SEPARATORS)? + 2;
            Some((arm[1..at].to_owned(), format!("*{}", &arm[at..])))
        }
    };
    let count = |arm: &str| columns.iter().filter(|column| within_arm(&column.path, arm).is_some()).count();
    let (words, wider): (BTreeSet<_>, Vec<_>) = arms.iter().filter_map(split).unzip();
    let gains = |(arm, wider): (&String, &String)| count(wider) > count(arm);
    if words.len() == 1 && wider.len() == arms.len() && arms.iter().zip(&wider).all(gains) {
        return widened(wider, columns);
    }
    arms
}
