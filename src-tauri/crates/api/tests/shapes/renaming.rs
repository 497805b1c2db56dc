//! One experiment means the same under other names, and wherever its arms are named.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use serde_json::{Map, Value, json};

use crate::figures::{conditions, questions};
use crate::support::{Bench, lines};

// Words that authors use. They are not taken from Fathom's own lists, and must not be trimmed to fit them.
const IDS: &str = "id uid qid example_id problem_id item case_no question_idx task_name row_key datapoint ex";
const QUESTIONS: &str = "question prompt query problem instruction user_input problem_statement q ask";
const ANSWERS: &str = "prediction model_answer generation completion llm_output hypothesis guess reply \
    candidate final agent_response y_pred submitted sys_out";
const EXPECTED: &str =
    "gold reference label truth solution correct_answer y_true answer_key oracle gt ref desired";
const SCORES: &str =
    "score is_correct acc reward grade match hit solved em verdict judge_score points ok right";
const TIMES: &str = "latency wall_time elapsed_s took runtime_sec";
const ARM_NAMES: &str = "method variant system approach strategy setup config_name agent pipeline policy treatment \
    technique scaffold group";
const LISTS: &str = "results records examples data outputs details per_item evaluations";
const ARMS: [[&str; 3]; 5] = [
    ["baseline", "ours", "ablation"],
    ["vanilla", "cot", "react"],
    ["bm25", "dense", "hybrid"],
    ["zero_shot", "few_shot", "self_refine"],
    ["control", "pager", "mapreduce"],
];

#[derive(Debug, Clone, Copy)]
enum ArmsIn {
    Column,
    Key,
    Folder,
    FileName,
}

#[derive(Debug, Clone)]
struct Names {
    id: &'static str,
    question: &'static str,
    answer: &'static str,
    expected: &'static str,
    score: &'static str,
    time: &'static str,
    arm: &'static str,
    list: &'static str,
}

#[derive(Debug, Clone)]
struct Experiment {
    names: Names,
    arms: Vec<&'static str>,
    /// By sample and then by arm.
    is_right: Vec<[bool; 3]>,
    id_prefix: &'static str,
    /// How a wrong and a right answer are scored.
    marks: [Value; 2],
}

/// A sample's id, the answer, the expected answer and the score in percent.
type Outcome = (Option<String>, Option<String>, Option<String>, Option<u32>);
type Members = Vec<(String, Value)>;

fn experiments() -> impl Strategy<Value = Experiment> {
    let words = [IDS, QUESTIONS, ANSWERS, EXPECTED, SCORES, TIMES, ARM_NAMES, LISTS];
    let names = words.map(|words| select(Vec::from_iter(words.split_whitespace()))).prop_map(
        |[id, question, answer, expected, score, time, arm, list]| Names {
            id,
            question,
            answer,
            expected,
            score,
            time,
            arm,
            list,
        },
    );
    let marks = vec![[json!(0), json!(1)], [json!(0.0), json!(1.0)], [json!(false), json!(true)]];
    let is_right = prop::collection::vec(any::<[bool; 3]>(), 6..12);
    (names, select(&ARMS[..]), 2..=3usize, is_right, select(&["", "q", "shed-"][..]), select(marks)).prop_map(
        |(names, arms, count, is_right, id_prefix, marks)| Experiment {
            names,
            arms: arms[..count].to_vec(),
            is_right,
            id_prefix,
            marks,
        },
    )
}

fn expected(sample: usize) -> String {
    (110 + 7 * sample).to_string()
}

fn object(members: impl IntoIterator<Item = (String, Value)>) -> Value {
    Value::Object(Map::from_iter(members))
}

impl Experiment {
    fn samples(&self) -> std::ops::Range<usize> {
        0..self.is_right.len()
    }

    fn answer(&self, sample: usize, arm: usize) -> String {
        if self.is_right[sample][arm] { expected(sample) } else { (300 + 11 * sample + arm).to_string() }
    }

    fn task(&self, sample: usize) -> Members {
        let id = if self.id_prefix.is_empty() {
            json!(sample)
        } else {
            json!(format!("{}{sample}", self.id_prefix))
        };
        vec![
            (self.names.id.into(), id),
            (self.names.question.into(), json!(format!("How many lanterns are in shed {sample}?"))),
            (self.names.expected.into(), json!(expected(sample))),
        ]
    }

    fn result(&self, sample: usize, arm: usize) -> Members {
        vec![
            (self.names.answer.into(), json!(self.answer(sample, arm))),
            (self.names.score.into(), self.marks[usize::from(self.is_right[sample][arm])].clone()),
            (self.names.time.into(), json!((1203 + 371 * sample + 59 * arm) as f64 / 100.0)),
        ]
    }

    fn rows(&self, arm: usize) -> Vec<Members> {
        self.samples().map(|sample| [self.task(sample), self.result(sample, arm)].concat()).collect()
    }

    fn table(&self, rows: Vec<Members>, extension: &str) -> String {
        let cell = |(_, value): &(String, Value)| value.as_str().map_or(value.to_string(), Into::into);
        match extension {
            "json" => json!({self.names.list: Vec::from_iter(rows.into_iter().map(object))}).to_string(),
            "jsonl" => lines(rows.into_iter().map(object)),
            _ => {
                let headings = Vec::from_iter(rows[0].iter().map(|(name, _)| name.clone()));
                let cells = rows.iter().map(|row| Vec::from_iter(row.iter().map(cell)));
                [headings].into_iter().chain(cells).map(|line| line.join(",") + "\n").collect()
            }
        }
    }

    /// A list for each arm in JSON, an object for each in a line, and columns side by side in CSV.
    fn keyed(&self, extension: &str) -> String {
        let arms = || self.arms.iter().enumerate();
        if extension == "json" {
            let list = |arm| Value::from_iter(self.rows(arm).into_iter().map(object));
            return object(arms().map(|(arm, name)| (name.to_string(), list(arm)))).to_string();
        }
        let members = |sample, arm, name: &str| match (self.result(sample, arm), extension) {
            (result, "jsonl") => vec![(name.to_owned(), object(result))],
            (result, _) => {
                result.into_iter().map(|(field, value)| (format!("{name}_{field}"), value)).collect()
            }
        };
        let row = |sample| {
            self.task(sample)
                .into_iter()
                .chain(arms().flat_map(|(arm, name)| members(sample, arm, name)))
                .collect()
        };
        self.table(self.samples().map(row).collect(), extension)
    }

    fn files(&self, arms_in: ArmsIn, extension: &str) -> Vec<(String, String)> {
        let (arms, whole) = (self.arms.iter().enumerate(), format!("results.{extension}"));
        let own = |arm| self.table(self.rows(arm), extension);
        match arms_in {
            ArmsIn::Column => {
                let named = |(arm, name): (usize, &&str)| {
                    let column = vec![(self.names.arm.to_owned(), json!(name))];
                    self.rows(arm).into_iter().map(move |row| [column.clone(), row].concat())
                };
                vec![(whole, self.table(arms.flat_map(named).collect(), extension))]
            }
            ArmsIn::Key => vec![(whole, self.keyed(extension))],
            ArmsIn::Folder => arms.map(|(arm, name)| (format!("{name}/{whole}"), own(arm))).collect(),
            ArmsIn::FileName => arms.map(|(arm, name)| (format!("{name}.{extension}"), own(arm))).collect(),
        }
    }

    fn opened(&self, arms_in: ArmsIn, extension: &str) -> Bench {
        let files = self.files(arms_in, extension);
        Bench::with(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.clone()))))
    }

    fn outcomes(&self) -> Vec<Vec<Outcome>> {
        let outcome = |sample: usize, arm: usize| {
            let (id, score) = (format!("{}{sample}", self.id_prefix), u32::from(self.is_right[sample][arm]));
            (Some(id), Some(self.answer(sample, arm)), Some(expected(sample)), Some(100 * score))
        };
        sorted((0..self.arms.len()).map(|arm| sorted(self.samples().map(|sample| outcome(sample, arm)))))
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}

/// By condition.
fn outcomes(bench: &Bench) -> Vec<Vec<Outcome>> {
    sorted(conditions(bench).iter().map(|view| {
        let runs = bench.all(&view.query).into_iter();
        sorted(runs.map(|run| {
            (run.sample, run.answer, run.expected, run.logged_score.map(|it| (it * 100.0) as u32))
        }))
    }))
}

/// `FATHOM_RENAMINGS` sets how many experiments are tried in each layout.
fn keeps_its_meaning(extension: &str, seed: u8) {
    let count = std::env::var("FATHOM_RENAMINGS").map_or(5, |count| count.parse().unwrap());
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let (mut runner, mut wrong, mut asked) = (TestRunner::new_with_rng(Default::default(), random), 0, 0);
    let layouts = [ArmsIn::Column, ArmsIn::Key, ArmsIn::Folder, ArmsIn::FileName];
    for _ in 0..count {
        let experiment = experiments().new_tree(&mut runner).unwrap().current();
        for arms_in in layouts {
            let bench = experiment.opened(arms_in, extension);
            let found = outcomes(&bench);
            if found == experiment.outcomes() {
                continue;
            }
            if questions(&bench).is_empty() {
                let (sizes, first) =
                    (Vec::from_iter(found.iter().map(Vec::len)), found.iter().flatten().next());
                let Experiment { names, arms, .. } = &experiment;
                eprintln!("{arms_in:?} {arms:?} {names:?}\n    gave {sizes:?} runs, such as {first:?}");
                wrong += 1;
            } else {
                asked += 1;
            }
        }
    }
    assert_eq!(wrong, 0, "wrong, with no question");
    assert!(asked * 4 <= count * layouts.len(), "{asked} were wrong until a question was answered");
}

#[test]
fn in_json() {
    keeps_its_meaning("json", 1);
}

#[test]
fn in_json_lines() {
    keeps_its_meaning("jsonl", 2);
}

#[test]
fn in_csv() {
    keeps_its_meaning("csv", 3);
}

#[test]
fn with_names_that_were_once_misread() {
    for [id, answer, expected, score] in [
        ["ex", "final", "truth", "ok"],
        ["qid", "sys_out", "solution", "grade"],
        ["qid", "y_pred", "ref", "hit"],
        ["example_id", "agent_response", "desired", "match"],
        ["task_name", "submitted", "gt", "match"],
    ] {
        let experiment = Experiment {
            names: Names {
                id,
                question: "instruction",
                answer,
                expected,
                score,
                time: "latency",
                arm: "setup",
                list: "data",
            },
            arms: vec!["zero_shot", "ours"],
            is_right: (0..8).map(|sample| [sample % 2 == 0, sample % 3 > 0, true]).collect(),
            id_prefix: "q",
            marks: [json!(0), json!(1)],
        };
        for arms_in in [ArmsIn::Column, ArmsIn::Key] {
            let found = outcomes(&experiment.opened(arms_in, "csv"));
            assert_eq!(found, experiment.outcomes(), "{arms_in:?} {:?}", experiment.names);
        }
    }
}
