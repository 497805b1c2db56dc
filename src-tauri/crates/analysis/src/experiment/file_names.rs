//! Conditions that only the names of files and folders tell apart.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::settings::{DATASET, FILE, FOLDER, REPEAT, RERUN};
use fathom_trace::{FileName, Key, Setup};

use super::keys::{Meetings, Values, scope};

/// These say what a file is, and not which arm it is of.
const GENERIC: &str = "result results output outputs out log logs run runs eval evals evaluation trace traces trajectory \
    trajectories pred preds prediction predictions data summary score scores all json jsonl csv";

/// One folder's or file's name, and where each of its words lies in it.
struct Part<'a> {
    text: &'a str,
    words: Vec<(usize, &'a str)>,
    is_file: bool,
}

fn parts<'a>(name: &'a FileName, repeat: Option<&str>, with_generic: bool) -> Vec<Part<'a>> {
    let is_generic = |word: &str| GENERIC.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    // `results_3` or `results_e3` with the seed 3 in it is a repeat.
    let is_the_repeat = |word: &str| {
        repeat
            .and_then(|it| word.strip_suffix(it))
            .is_some_and(|mark| ["", "e", "ep", "r", "s", "t"].contains(&mark))
    };
    let is_kept =
        |word: &&str| !word.is_empty() && (with_generic || !is_generic(word)) && !is_the_repeat(word);
    let texts: Vec<_> = name.path.split('/').collect();
    let part = |(at, text): (usize, &&'a str)| {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '.').filter(is_kept);
        let words = words.map(|word| (word.as_ptr() as usize - text.as_ptr() as usize, word)).collect();
        Part { text, words, is_file: at + 1 == texts.len() }
    };
    texts.iter().enumerate().map(part).filter(|part| !part.words.is_empty()).collect()
}

fn words<'a>(part: Option<&Part<'a>>) -> Vec<&'a str> {
    part.into_iter().flat_map(|part| &part.words).map(|(_, word)| *word).collect()
}

/// Adds the words in which the paths first differ, and so on among those that agree there. Each is the file's or not.
fn add_telling<'a>(paths: &[&[Part<'a>]], telling: &mut BTreeMap<&'a str, bool>) {
    let mut alike: BTreeMap<Vec<&str>, Vec<&[Part]>> = BTreeMap::new();
    for path in paths {
        alike.entry(words(path.first())).or_default().push(path.get(1..).unwrap_or_default());
    }
    let mut common = alike.keys().next().cloned().unwrap_or_default();
    common.retain(|word| alike.keys().all(|words| words.contains(word)));
    for part in paths.iter().filter_map(|path| path.first()) {
        for (_, word) in part.words.iter().filter(|(_, word)| !common.contains(word)) {
            telling.entry(word).or_insert(part.is_file);
        }
    }
    for rests in alike.values().filter(|rests| rests.len() > 1 && rests.iter().any(|rest| !rest.is_empty())) {
        add_telling(rests, telling);
    }
}

/// Adds `folder` and `file` to `conditions` where some of `meetings` would otherwise pass for repeats, and a dataset
/// where tables have nothing in common.
pub(super) fn tell_apart(setups: &[Setup], meetings: &Meetings, conditions: &mut [Values]) {
    let mut scopes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    // Fathom names the files of re-runs.
    for (at, condition) in conditions.iter().enumerate().filter(|(_, it)| !it.contains_key(RERUN)) {
        scopes.entry(scope(condition)).or_default().push(at);
    }
    let scopes = Vec::from_iter(scopes.into_values());
    let scope_of: BTreeMap<_, _> =
        scopes.iter().enumerate().flat_map(|(at, scope)| scope.iter().map(move |it| (*it, at))).collect();
    let mut within = vec![BTreeSet::new(); scopes.len()];
    for meeting in meetings {
        let mut parts: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        meeting
            .iter()
            .filter_map(|at| Some((*scope_of.get(at)?, *at)))
            .for_each(|(scope, at)| parts.entry(scope).or_default().push(at));
        for (scope, part) in parts.into_iter().filter(|(_, part)| part.len() > 1) {
            within[scope].insert(part);
        }
    }
    for (scope, meetings) in scopes.iter().zip(&within).filter(|(_, meetings)| !meetings.is_empty()) {
        tell_apart_within(setups, scope, meetings, conditions);
    }
    part_unrelated_tables(setups, meetings, conditions);
}

/// Tables with other columns and no sample in common are of two tasks.
fn part_unrelated_tables(setups: &[Setup], meetings: &Meetings, conditions: &mut [Values]) {
    let table = |at: usize| {
        setups[at].shape.zip(setups[at].file_names[0].as_ref().filter(|name| !name.holds_one_run))
    };
    let mut tasks: Vec<BTreeSet<Key>> = Vec::new();
    for shapes in meetings
        .iter()
        .map(|meeting| BTreeSet::from_iter(meeting.iter().filter_map(|at| Some(table(*at)?.0))))
    {
        let linked = tasks.extract_if(.., |task| !task.is_disjoint(&shapes)).flatten().collect::<Vec<_>>();
        tasks.extend(
            Some(BTreeSet::from_iter(linked.into_iter().chain(shapes))).filter(|task| !task.is_empty()),
        );
    }
    let task_of =
        |at: usize| table(at).and_then(|(shape, _)| tasks.iter().position(|task| task.contains(&shape)));
    let mut mixed: BTreeMap<&Values, BTreeSet<usize>> = BTreeMap::new();
    (0..setups.len()).for_each(|at| mixed.entry(&conditions[at]).or_default().extend(task_of(at)));
    let mixed: BTreeSet<_> = mixed.into_values().filter(|tasks| tasks.len() > 1).flatten().collect();
    let mut taken = BTreeSet::new();
    let mut members: Vec<_> = mixed
        .iter()
        .map(|task| Vec::from_iter((0..setups.len()).filter(|at| task_of(*at) == Some(*task))))
        .collect();
    members.sort_by_key(|members| members.iter().filter_map(|at| Some(&table(*at)?.1.path)).min());
    for members in members {
        let paths = BTreeSet::from_iter(members.iter().filter_map(|at| Some(table(*at)?.1.path.as_str())));
        let parts =
            || paths.first().into_iter().flat_map(|path| path.rsplit('/')).filter(|part| !part.is_empty());
        let is_shared = |part: &&str| paths.iter().all(|path| path.split('/').any(|own| own == *part));
        let name = parts()
            .take(2)
            .filter(is_shared)
            .chain(parts())
            .map(String::from)
            .find(|name| taken.insert(name.clone()));
        let name = name.unwrap_or_else(|| format!("table {}", taken.len() + members[0]));
        for at in members {
            let setting = if conditions[at].contains_key(DATASET) { FILE } else { DATASET };
            conditions[at].entry(setting.into()).or_insert(name.clone());
        }
    }
}

fn tell_apart_within(setups: &[Setup], scope: &[usize], meetings: &Meetings, conditions: &mut [Values]) {
    // Only a file that holds one repeat can be named after it.
    let mut repeats: BTreeMap<&str, Option<&str>> = BTreeMap::new();
    for setup in scope.iter().map(|at| &setups[*at]) {
        for name in setup.file_names.iter().flatten() {
            let own = setup.settings.value(REPEAT);
            let held = repeats.entry(&name.path).or_insert(own);
            *held = own.filter(|_| *held == own);
        }
    }
    let repeat_of = |name: &FileName| repeats.get(name.path.as_str()).copied().flatten();
    let only = |[table, log]: &[Option<FileName>; 2]| table.is_some() != log.is_some();
    type NameOf<'f> = &'f dyn for<'s> Fn(&'s Setup) -> Option<&'s FileName>;
    let passes: [(NameOf, bool); 4] = [
        (&|setup| setup.file_names[0].as_ref(), false),
        (&|setup| setup.file_names[1].as_ref(), false),
        (&|setup| setup.file_names.iter().flatten().next().filter(|_| only(&setup.file_names)), false),
        (&|setup| setup.file_names[0].as_ref().filter(|name| !name.holds_one_run), true),
    ];
    for (name_of, with_generic) in passes {
        let (mut telling, mut met) = (BTreeMap::new(), BTreeSet::new());
        for meeting in meetings {
            let mut alike: BTreeMap<&Values, BTreeMap<&str, usize>> = BTreeMap::new();
            for (at, name) in meeting.iter().filter_map(|at| Some((*at, name_of(&setups[*at])?))) {
                alike.entry(&conditions[at]).or_default().insert(&name.path, at);
            }
            for group in alike.values().filter(|group| group.len() > 1) {
                let paths = group.values().filter_map(|at| {
                    Some(parts(name_of(&setups[*at])?, repeat_of(name_of(&setups[*at])?), with_generic))
                });
                let paths: Vec<_> = paths.collect();
                add_telling(&Vec::from_iter(paths.iter().map(Vec::as_slice)), &mut telling);
                met.extend(group.keys().copied());
            }
        }
        if telling.is_empty() {
            continue;
        }
        let names = scope.iter().flat_map(|at| setups[*at].file_names.iter().flatten());
        let shared = shared_start(names.map(|name| name.path.as_str()));
        for at in scope {
            let setup = &setups[*at];
            let named = name_of(setup).into_iter().chain(setup.file_names.iter().flatten());
            let mut values = named.map(|name| {
                let below =
                    FileName { path: name.path[shared.min(name.path.len())..].into(), ..name.clone() };
                values_of(&parts(&below, repeat_of(name), with_generic), &telling)
            });
            let found = values.find(|values| !values.is_empty());
            // `results` beside `results_fancy` has no word of its own.
            let unmarked = || {
                let name = name_of(setup).filter(|name| met.contains(name.path.as_str()))?;
                let is_file = telling.values().any(|is_file| *is_file);
                let last = name.path.rsplit('/').skip(usize::from(!is_file)).find(|part| !part.is_empty())?;
                Some(vec![(if is_file { FILE } else { FOLDER }, last.to_owned())])
            };
            for (setting, value) in found.or_else(unmarked).unwrap_or_default() {
                let held = conditions[*at].entry(setting.into()).or_default();
                if !held.split('/').any(|part| part == value) {
                    *held = if held.is_empty() { value } else { format!("{held}/{value}") };
                }
            }
        }
    }
}

/// Each part from its first telling word to its last.
fn values_of(parts: &[Part], telling: &BTreeMap<&str, bool>) -> Vec<(&'static str, String)> {
    let value = |part: &Part| {
        let mut own = part.words.iter().filter(|(_, word)| telling.contains_key(word));
        let first = own.next()?;
        let last = own.next_back().unwrap_or(first);
        Some((
            if telling[first.1] { FILE } else { FOLDER },
            part.text[first.0..last.0 + last.1.len()].to_owned(),
        ))
    };
    parts.iter().filter_map(value).collect()
}

/// The length of the folders that all the paths begin with.
fn shared_start<'a>(mut paths: impl Iterator<Item = &'a str>) -> usize {
    let first = paths.next().unwrap_or_default();
    let shared = |path: &str| first.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
    let length = paths.map(shared).min().unwrap_or(first.len());
    first.as_bytes()[..length].iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1)
}
