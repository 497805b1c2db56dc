//! Mutated logs, through the readers and the analyses that follow them.
//!
//! A few hundred cases run by default. `FATHOM_FUZZ_SECONDS` runs it for that long instead, from
//! `FATHOM_FUZZ_SEED`, and `FATHOM_FUZZ_FOLDER` adds the small files of a folder to those that are mutated.

use std::time::Instant;
use std::{env, fs, panic};

use fathom_analysis::detect::{Known, detect};
use fathom_formats::{Describer, read_records};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::damage::{all_names, sample};
use crate::support::Bench;

const QUICK_CASES: u64 = 400;
const LARGEST_FILE_BYTES: usize = 40_000;
const JUNK: [&[u8]; 12] =
    [b"\n", b"\"", b"{", b"}", b"[", b"]", b",", b"\\", b"\xff", b"NaN", b"\\ud83d", "é天".as_bytes()];

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound.max(1)
    }

    fn one_of<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

fn mutate_bytes(text: &mut Vec<u8>, donor: &[u8], dice: &mut Dice) {
    let at = dice.below(text.len());
    let end = text.len().min(at + dice.below(200));
    match dice.below(5) {
        0 => text.truncate(at),
        1 => drop(text.drain(at..end)),
        2 => drop(text.splice(at..at, dice.one_of(&JUNK).to_vec())),
        3 => drop(text.splice(at..end.min(at + 1), [dice.below(256) as u8])),
        _ => {
            let from = dice.below(donor.len());
            drop(text.splice(at..end, donor[from..].iter().copied().take(dice.below(400))));
        }
    }
}

fn values_of(text: &[u8]) -> Value {
    serde_json::Deserializer::from_slice(text).into_iter::<Value>().map_while(Result::ok).collect()
}

/// The JSON pointer of every part.
fn places(value: &Value, here: &str, found: &mut Vec<String>) {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item));
    let members = value.as_object().into_iter().flatten().map(|(name, member)| (name.clone(), member));
    for (name, part) in items.chain(members) {
        let place = format!("{here}/{name}");
        places(part, &place, found);
        found.push(place);
    }
}

/// The result is still JSON, and so gets past the parser to the readers.
fn mutate_values(text: &[u8], donor: &[u8], dice: &mut Dice) -> Vec<u8> {
    let odd = [
        json!(null),
        json!(""),
        json!("é·天"),
        json!(-1),
        json!(0),
        json!(u64::MAX),
        json!(1e308),
        json!([]),
        json!({}),
        json!([[]]),
    ];
    let mut values = values_of(text);
    let donor = if dice.below(2) == 0 { values.clone() } else { values_of(donor) };
    let [mut own, mut given] = [vec![String::new()], vec![String::new()]];
    places(&values, "", &mut own);
    places(&donor, "", &mut given);
    for _ in 0..=dice.below(6) {
        let Some(part) = values.pointer_mut(dice.one_of(&own).as_str()) else { continue };
        match (dice.below(3), part) {
            (0, Value::Array(items)) if !items.is_empty() => {
                let [from, to] = [(); 2].map(|()| dice.below(items.len()));
                let moved = if dice.below(2) == 0 { items.remove(from) } else { items[from].clone() };
                items.insert(to, moved);
            }
            (0, Value::String(text)) => {
                let kept: String = text.chars().take(dice.below(text.len())).collect();
                *text = kept + &String::from_utf8_lossy(dice.one_of::<&[u8]>(&JUNK));
            }
            (1, part) => *part = donor.pointer(dice.one_of(&given).as_str()).cloned().unwrap_or_default(),
            (_, part) => *part = dice.one_of(&odd).clone(),
        }
    }
    let is_indented = dice.below(3) == 0;
    let written = |value: &Value| if is_indented { format!("{value:#}\n") } else { format!("{value}\n") };
    values.as_array().into_iter().flatten().map(written).collect::<String>().into_bytes()
}

fn assert_opens(text: &[u8], id: &str, steps: usize) {
    let bench = Bench::new();
    bench.add(&[bench.write("log", text)]);
    assert_eq!(bench.load(id).unwrap().run.steps.len(), steps);
}

#[test]
fn a_run_opens_whose_format_shows_only_in_an_earlier_one() {
    let text = br#"{"timestamp":"2026-03-01T10:00:00","event_type":"run_start","data":{"task":"Which ship?"}}
{"timestamp":"2026-03-01T10:00:20","event_type":"run_start","data":{}}
{"timestamp":"2026-03-01T10:00:21","event_type":"iteration","data":{"code":"print(2)","output":"2"}}"#;
    assert_opens(text, &read_records(text)[1].own_id(), 1);
}

#[test]
fn a_run_opens_of_which_only_a_nested_one_has_steps() {
    let text = br#"{"run_id":"a","depth":0,"event_type":"agent_start"}
{"run_id":"z","event_type":"?"}
{"run_id":"y","parent_run_id":"z","event_type":"execution_result","step":1,"code":"print(2)"}"#;
    assert_opens(text, &read_records(text)[1].own_id(), 1);
}

/// Each record can be analysed and opened. A study is slow to make, so it is asked only if the record's bytes do not do.
fn check(text: &[u8]) {
    let records = read_records(text);
    for record in records.iter().take(4) {
        let [head, body] = [&record.head, &record.body].map(|at| &text[at.start as usize..at.end as usize]);
        let again = if head.is_empty() { body.to_vec() } else { [head, b"\n", body].concat() };
        if !record.run.steps.is_empty()
            && !read_records(&again).iter().any(|it| it.own_id() == record.own_id())
        {
            assert_opens(text, &record.own_id(), record.run.steps.len());
        }
        Describer::new("log", None).describe(record, false);
        detect(&record.run, &Known::default());
        fathom_analysis::timeline::timeline(&record.run);
        fathom_analysis::diff::diff(&record.run, &records[0].run, true);
    }
}

#[test]
fn no_mutation_of_a_log_causes_a_panic_or_a_run_that_cannot_be_opened() {
    let number = |name| env::var(name).ok().map(|value| value.parse::<u64>().unwrap());
    let (seconds, seed) = (number("FATHOM_FUZZ_SECONDS"), number("FATHOM_FUZZ_SEED").unwrap_or(7));
    let more = env::var("FATHOM_FUZZ_FOLDER").into_iter().flat_map(walkdir::WalkDir::new);
    let more = more.filter_map(|entry| fs::read(entry.ok()?.path()).ok());
    let mut files: Vec<_> = all_names().into_iter().map(|name| sample(name).into_bytes()).collect();
    files.extend(more.filter(|file| file.len() < LARGEST_FILE_BYTES));
    let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)));
    let (start, mut cases, mut failures) = (Instant::now(), 0, Vec::new());
    while seconds.map_or(cases < QUICK_CASES, |seconds| start.elapsed().as_secs() < seconds)
        && failures.len() < 20
    {
        let (mut text, donor) = (dice.one_of(&files).clone(), dice.one_of(&files));
        if cases % 3 > 0 {
            text = mutate_values(&text, donor, &mut dice);
        }
        if cases % 3 < 2 {
            (0..=dice.below(2)).for_each(|_| mutate_bytes(&mut text, donor, &mut dice));
        }
        if panic::catch_unwind(|| check(&text)).is_err() {
            let path = env::temp_dir().join(format!("fathom-fuzz-{seed}-{cases}"));
            fs::write(&path, &text).unwrap();
            failures.push(path);
        }
        cases += 1;
    }
    println!("{cases} cases from {} files", files.len());
    assert!(failures.is_empty(), "the failing inputs are {failures:#?}");
}
