//! Made-up experiments, as results tables and as logs.

use fathom_api::NewCorrection;
use fathom_api::trace::Amendment;
use serde_json::{Value, json};

use crate::support::{Bench, Log, lines, row};

/// The runs of one condition, with ordinary times and tokens.
#[derive(Debug, Clone)]
pub struct Table(pub Vec<Value>);

impl Table {
    /// The first `right` of its samples are right.
    pub fn new(depth: u32, samples: usize, right: usize) -> Self {
        Self::marked(depth, &("1".repeat(right) + &"0".repeat(samples - right)))
    }

    /// A sample for each mark: `1` is right, `0` wrong, and a blank was not run.
    pub fn marked(depth: u32, marks: &str) -> Self {
        let rows = marks.chars().zip(0u32..).filter(|(mark, _)| *mark != ' ').map(|(mark, id)| {
            let expected = format!("ship {id}");
            let mut row = row(id, if mark == '1' { &expected } else { "raft" }, &expected);
            row["depth"] = json!(depth);
            row["seconds"] = json!(10 + (id * 7 + depth) % 11);
            row["input_tokens"] = json!(1000 + id * 13);
            row["output_tokens"] = json!(101 + (id * 37 + depth) % 290);
            row
        });
        Self(rows.collect())
    }

    pub fn with(self, column: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.each(column, |_| value.clone())
    }

    pub fn each<V: Into<Value>>(mut self, column: &str, mut value: impl FnMut(usize) -> V) -> Self {
        self.0.iter_mut().enumerate().for_each(|(at, row)| row[column] = value(at).into());
        self
    }

    pub fn at(mut self, rows: std::ops::Range<usize>, column: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.0[rows].iter_mut().for_each(|row| row[column] = value.clone());
        self
    }

    pub fn text(&self) -> String {
        lines(self.0.clone())
    }
}

pub fn study_of(tables: impl IntoIterator<Item = Table>) -> Bench {
    Bench::with(&[("results.jsonl", lines(tables.into_iter().flat_map(|table| table.0)))])
}

/// A log that names its sample, whose expected answer is Wren. `change` may edit its records, metadata first.
pub fn logged(
    depth: u32,
    sample: u32,
    answer: &str,
    change: impl FnOnce(&mut Vec<Value>),
) -> (String, String) {
    recorded(&Log::new(depth, sample, &format!("sea {sample}"), answer), change)
}

pub fn recorded(log: &Log, change: impl FnOnce(&mut Vec<Value>)) -> (String, String) {
    let mut records = [vec![log.metadata()], log.iterations()].concat();
    records[0]["fathom"] = json!({"sample": {"id": log.minute.to_string(), "expected": "Wren"}});
    change(&mut records);
    (format!("log-{}-{}.jsonl", log.depth, log.minute), lines(records))
}

pub fn study_of_logs(logs: impl IntoIterator<Item = (String, String)>) -> Bench {
    let logs: Vec<_> = logs.into_iter().collect();
    Bench::with(&Vec::from_iter(logs.iter().map(|(name, text)| (name.as_str(), text.clone()))))
}

impl Bench {
    /// Each finding's kind and number of runs, once its query is seen to select just those.
    #[track_caller]
    pub fn found(&self) -> Vec<String> {
        let mut found = Vec::new();
        for mut finding in self.findings("").unwrap() {
            let mut selected: Vec<_> = self.all(&finding.query).into_iter().map(|run| run.id).collect();
            selected.sort();
            finding.runs.sort();
            assert_eq!(selected, finding.runs, "{}", finding.query);
            found.push(format!("{} {}", finding.kind, finding.runs.len()));
        }
        found
    }

    pub fn condition_ids(&self) -> Vec<String> {
        let groups = self.overview("").unwrap().groups;
        groups.into_iter().flat_map(|group| group.conditions).map(|view| view.condition.id).collect()
    }
}

/// Each table with settings that the user gives it, all of which make its condition.
pub fn study_of_arms(arms: &[(Table, Vec<(&str, &str)>)]) -> Bench {
    let name = |at: usize| format!("arm{at:03}x");
    let rows = arms.iter().enumerate().map(|(at, (table, _))| table.clone().with("experiment", name(at)));
    let bench = study_of(rows);
    let mut keys = vec!["depth".to_owned()];
    for (at, (_, settings)) in arms.iter().enumerate() {
        for (setting, value) in settings {
            let amendment = Amendment::Setting { name: (*setting).into(), value: Some((*value).into()) };
            bench
                .app
                .ingest
                .correct(NewCorrection { query: format!("experiment:{}", name(at)), amendment })
                .unwrap();
            keys.push((*setting).into());
        }
    }
    bench.set_condition_keys(Some(&keys)).unwrap();
    bench
}

/// Padding by where it stands by step cap, and a control for each cap. Padded runs get few of 12 samples right.
pub fn padded_study() -> Bench {
    let mut arms = Vec::new();
    for (cap, control) in [("10", "111111110010"), ("30", "111111111100")] {
        arms.push((Table::marked(1, control), vec![("max_steps", cap)]));
        let padded = [
            ("8k", "start", "110100000000"),
            ("8k", "end", "101000010000"),
            ("66k", "start", "100010000001"),
            ("66k", "end", "110001000000"),
        ];
        for (size, place, marks) in padded {
            let table = Table::marked(1, marks);
            arms.push((table, vec![("max_steps", cap), ("padding", size), ("place", place)]));
        }
    }
    study_of_arms(&arms)
}
