//! What `import` says, and `questions`.

use std::fs;

use serde_json::json;

use crate::shell::{Shell, assert_has};

/// Two arms of four samples, in which `exact_match` and `f1` could both be the score.
fn write_arms(shell: &Shell, folder: &str) -> String {
    let path = shell.folder.path().join(folder);
    fs::create_dir(&path).unwrap();
    for (arm, right) in [("direct", 1), ("recursive", 3)] {
        let row = |at: u32| {
            let (answer, exact, f1) = if at < right { (20 + at, 1, 1.0) } else { (7, 0, 0.5) };
            json!({
                "task_id": format!("shed-{at}"), "prediction": format!("{answer} lanterns"),
                "expected": format!("{} lanterns", 20 + at), "exact_match": exact, "f1": f1,
            })
        };
        let results = json!({"results": Vec::from_iter((0..4).map(row))});
        shell.file(&format!("{folder}/{arm}.json"), &results.to_string());
    }
    path.to_str().unwrap().to_owned()
}

fn scores(shell: &Shell) -> Vec<f64> {
    let overview = shell.json(&["conditions"]);
    let conditions = overview["groups"][0]["conditions"].as_array().unwrap();
    conditions.iter().map(|it| it["totals"]["mean_score"].as_f64().unwrap()).collect()
}

#[test]
fn an_import_says_what_it_found_in_a_screenful() {
    let shell = Shell::new();
    let folder = write_arms(&shell, "sheds");
    shell.file("sheds/summary.json", r#"{"accuracy": 0.5, "total": 8, "correct": 4}"#);
    for number in 0..60 {
        shell.file(&format!("sheds/note_{number}.md"), "Count the lanterns.");
    }
    let outcome = shell.run(&["import", &folder]);
    assert_eq!((outcome.code, outcome.err.as_str()), (0, ""));
    assert!(outcome.out.starts_with("Found 8 runs: 4 samples under 2 conditions."), "{}", outcome.out);
    for part in ["recursive", "answer = prediction", "summary.json: Totals", "60 other files", "Question: "] {
        assert!(outcome.out.contains(part), "no {part} in {}", outcome.out);
    }
    assert!(outcome.out.lines().count() <= 24, "{}", outcome.out);
}

#[test]
fn an_import_tells_only_of_its_own_folder() {
    let shell = Shell::new();
    shell.json(&["import", &write_arms(&shell, "sheds")]);
    let other = shell.file("other.csv", "id,prediction,score\n1,Wren,1\n");
    let told = shell.text(&["import", &other]);
    assert!(told.starts_with("Found 1 run:") && !told.contains("Question"), "{told}");
    assert_eq!(shell.count(&["questions"]), 1);
}

#[test]
fn an_answer_changes_the_figures_and_a_saved_mapping_carries_it_to_another_study() {
    let shell = Shell::new();
    let folder = write_arms(&shell, "sheds");
    let questions = shell.json(&["import", &folder])["questions"].clone();
    assert_has(&questions[0], "id text choices");
    assert_eq!(questions, shell.json(&["questions"]));
    let id = questions[0]["id"].as_str().unwrap();
    let refused = shell.run(&["questions", "answer", id, "9"]);
    assert!(refused.code == 1 && refused.err.contains("(f1)"), "{refused:?}");
    shell.text(&["questions", "answer", id, "f1"]);
    assert_eq!((scores(&shell), shell.count(&["questions"])), (vec![0.625, 0.875], 0));
    assert_eq!(shell.run(&["questions", "answer", id, "1"]).code, 1);

    shell.text(&["sources", "save-mapping", &folder]);
    let colleague = Shell::new();
    assert_eq!(colleague.json(&["import", &folder])["questions"], json!([]));
    assert_eq!(scores(&colleague), [0.625, 0.875]);
}

#[test]
fn conditions_can_be_called_repeats_and_parted_again() {
    let shell = Shell::new();
    shell.json(&["import", &write_arms(&shell, "sheds")]);
    let refused = shell.run(&["conditions", "--repeats", "flie"]);
    assert!(refused.code == 1 && refused.err.contains("file"), "{refused:?}");
    shell.text(&["conditions", "--repeats", "file"]);
    assert_eq!(scores(&shell).len(), 1);
    shell.text(&["conditions", "--not-repeats", "file"]);
    assert_eq!(scores(&shell).len(), 2);
}

#[test]
fn an_import_fails_with_no_runs_and_no_samples() {
    let shell = Shell::new();
    let header = shell
        .file("log.jsonl", r#"{"type": "metadata", "root_model": "m", "max_depth": 1, "max_iterations": 5}"#);
    let outcome = shell.run(&["import", &header]);
    assert!(outcome.code == 1 && outcome.err.contains("no runs and no samples"), "{outcome:?}");
    let dataset = shell.file("tasks.csv", "id,question,context,expected\n1,Which bird?,A wren sang.,Wren\n");
    assert!(shell.text(&["import", &dataset]).starts_with("Found 1 sample, and no runs."));
}

#[test]
fn an_answer_keeps_the_arms_that_stand_side_by_side() {
    let shell = Shell::new();
    let row = |at: u32| {
        let [direct, recursive] = [1, 3].map(|right| if at < right { "Wren,1,1" } else { "A lark,0,0.5" });
        format!("q{at},Wren,{direct},{recursive}\n")
    };
    let head = "id,expected,direct_answer,direct_em,direct_f1,recursive_answer,recursive_em,recursive_f1\n";
    let table = shell.file("wide.csv", &(head.to_owned() + &String::from_iter((0..4).map(row))));
    let report = shell.json(&["import", &table]);
    shell.text(&["questions", "answer", report["questions"][0]["id"].as_str().unwrap(), "f1"]);
    assert_eq!(scores(&shell), [0.625, 0.875]);
}
