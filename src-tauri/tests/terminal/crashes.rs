//! Kills the process at random moments. `FATHOM_CRASHES` says how often, in all.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::server::{Reply, Server};
use crate::support::{Fathom, in_project, parsed};

const USUAL_CRASHES: u32 = 18;

/// Calls `attempt` until so many of them were cut short, each at a moment up to `longest`.
fn crash_often(longest: Duration, mut attempt: impl FnMut(u32, Duration) -> bool) {
    let total = std::env::var("FATHOM_CRASHES").map_or(USUAL_CRASHES, |count| count.parse().unwrap());
    let (mut dice, mut crashes) = (fastrand::Rng::with_seed(7), 0);
    for number in 0.. {
        crashes += u32::from(attempt(number, longest.mul_f64(dice.f64())));
        if crashes == total.div_ceil(3) {
            return;
        }
    }
}

/// What the command had said by the time that it ended or was killed.
fn killed_after(fathom: &Fathom, arguments: &[&str], delay: Duration) -> Output {
    let mut child = fathom.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stderr).contains("error:"), "{output:?}");
    output
}

fn timed(work: impl FnOnce() -> Value) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn with_one_run() -> (Fathom, String) {
    let fathom = Fathom::new();
    fathom.json(&["import", &in_project("sample-traces/logs/lease_depth1.jsonl")]);
    let run = fathom.json(&["runs"])[0]["id"].as_str().unwrap().to_owned();
    (fathom, run)
}

fn notes(fathom: &Fathom) -> BTreeSet<String> {
    fathom.list(&["label", "list"]).iter().map(|label| label["note"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_killed_import_is_finished_by_the_next() {
    let traces = in_project("sample-traces");
    let import = ["import", &traces];
    let state = |fathom: &Fathom| {
        [&["runs"][..], &["search", "days", "--limit", "5000"]].map(|words| fathom.json(words))
    };
    // Every other study is new, so that its very creation is cut short too.
    let start = |is_new: bool| {
        let Some((fathom, run)) = (!is_new).then(with_one_run) else { return Fathom::new() };
        fathom.json(&["label", "add", &run, "stall", "--note", "kept"]);
        fathom
    };
    let mut longest = Duration::ZERO;
    let whole = [false, true].map(start).map(|fathom| {
        longest = timed(|| fathom.json(&import));
        state(&fathom)
    });
    crash_often(longest, |number, delay| {
        let fathom = start(number % 2 == 1);
        let output = killed_after(&fathom, &import, delay);
        assert!([0, 1, 81].contains(&fathom.list(&["runs"]).len()), "all of an import is kept, or none");
        fathom.json(&import);
        assert!(state(&fathom) == whole[number as usize % 2], "killed after {delay:?}");
        !output.status.success()
    });
}

#[test]
fn every_confirmed_label_outlasts_a_kill() {
    let (fathom, run) = with_one_run();
    let longest = timed(|| fathom.json(&["label", "add", &run, "stall", "--note", "first"]));
    let mut confirmed = BTreeSet::from(["first".to_owned()]);
    crash_often(longest.mul_f64(1.3), |number, delay| {
        let note = format!("note {number}");
        let output = killed_after(&fathom, &["label", "add", &run, "stall", "--note", &note], delay);
        confirmed.extend((!output.stdout.is_empty()).then_some(note));
        assert!(notes(&fathom).is_superset(&confirmed), "killed after {delay:?}");
        !output.status.success()
    });
}

#[test]
fn a_killed_rerun_keeps_each_step_that_the_model_saw_again() {
    const STEPS: usize = 6;
    let turns = |body: &Value| {
        body["messages"]
            .as_array()
            .map_or(0, |all| all.iter().filter(|it| it.to_string().contains("# turn")).count())
    };
    let server = Server::new(move |_, request| {
        std::thread::sleep(Duration::from_millis(60));
        let is_last = turns(&request.body) >= 2 * (STEPS - 1);
        let code =
            if is_last { "answer['content'] = 'done'\nanswer['ready'] = True" } else { "print('# turn')" };
        Reply::says(&format!("```repl\n{code}\n```"))
    });
    let (fathom, run) = with_one_run();
    fathom.json(&["label", "add", &run, "stall", "--note", "kept"]);
    let rerun = |model| ["rerun", &run, "--base-url", &server.url, "--max-steps", "9", "--model", model];
    // The first may have to compile the sandbox.
    assert_eq!(parsed(&fathom.command(&rerun("whole")).output().unwrap())[0]["step_count"], STEPS);
    let longest = timed(|| fathom.json(&rerun("whole")));
    crash_often(longest, |number, delay| {
        let model = format!("tiny-{number}-");
        let words: Vec<_> = rerun("").into_iter().take(7).chain([model.as_str()]).collect();
        let output = killed_after(&fathom, &words, delay);
        let asked = server.requests().into_iter().filter(|request| request.body["model"] == model);
        let seen_again = asked.count().saturating_sub(1) as u64;
        let kept = fathom.list(&["runs", &format!("model:{model}")]);
        assert!(kept.len() <= 1);
        assert!(kept.first().map_or(0, |run| run["step_count"].as_u64().unwrap()) >= seen_again);
        assert_eq!(notes(&fathom).len(), 1);
        !output.status.success()
    });
    let logs = fs::read_dir(fathom.study().join("reruns")).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(logs.filter(|path| path.extension().is_some_and(|it| it == "part")).count(), 0);
}
