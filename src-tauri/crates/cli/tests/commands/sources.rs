//! `sources`, `watch` and `import --mapping`.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::shell::{Shell, assert_has, log_of};

#[test]
fn an_unknown_table_leads_to_a_preview_a_mapping_file_and_an_import() {
    let shell = Shell::new();
    let (table, mapping) =
        (shell.file("odd.csv", "Case;Said;Marks\nq1;Wren;2,5\n"), shell.file("mapping.json", ""));
    let refused = shell.run(&["import", &table]);
    assert!(refused.code == 1 && refused.err.contains("fathom sources preview"), "{refused:?}");
    assert!(shell.text(&["sources", "preview", &table, "-o", &mapping]).contains("Wren"));

    let mut fields: Value = serde_json::from_str(&fs::read_to_string(&mapping).unwrap()).unwrap();
    (fields["id"], fields["answer"]) = (json!("Case"), json!("Said"));
    (fields["score"], fields["score_out_of"]) = (json!("Marks"), json!(5));
    fs::write(&mapping, fields.to_string()).unwrap();
    assert_eq!(shell.json(&["import", &table, "--mapping", &mapping])["runs_added"], 1);
    assert_eq!(shell.json(&["runs", "sample:q1"])[0]["score"], 0.5);
    shell.text(&["sources", "unmap", &table]);
    assert_eq!(shell.count(&["runs"]), 0);
}

#[test]
fn sources_are_listed_read_again_and_removed_with_a_yes() {
    let shell = Shell::new();
    let log = shell.file("log.jsonl", &log_of("Wren"));
    shell.json(&["import", &log]);
    shell.file("log.jsonl", &log_of("Heron"));
    assert_has(&shell.json(&["sources"])[0], "path format bytes versions runs labels problems on_disk");
    assert!(shell.text(&["sources"]).contains("changed"));
    assert!(shell.text(&["sources", "reread"]).contains("Kept 1 run"));
    assert_eq!(shell.count(&["runs"]), 2);
    assert!(shell.text(&["sources", "reread", "--yes"]).contains("with 1 run that nothing replaced"));
    assert_eq!(shell.id(""), shell.id("Heron"));

    shell.text(&["label", "add", &shell.id(""), "stall"]);
    let refused = shell.run(&["sources", "remove", &log]);
    assert!(refused.code == 1 && refused.err.contains("1 label") && refused.err.contains("--yes"));
    assert_eq!(shell.json(&["sources", "remove", &log, "--yes"])["runs"], 1);
    assert_eq!(shell.count(&["sources"]), 0);
    shell.json(&["import", &log]);
    assert_eq!(shell.count(&["label", "list"]), 1);
}

#[test]
fn watch_follows_a_folder_that_holds_the_study_until_it_is_interrupted() {
    let shell = Shell::new();
    let (folder, give_up) = (shell.folder.path().to_str().unwrap(), Instant::now() + Duration::from_secs(60));
    let told = std::thread::scope(|scope| {
        let watch = scope.spawn(|| shell.json(&["watch", folder]));
        for (count, name) in [(1, "Wren"), (2, "Lark")] {
            shell.file(name, &log_of(name));
            while shell.count(&["runs"]) < count && Instant::now() < give_up {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
        shell.cancel.cancel();
        watch.join().unwrap()
    });
    assert_eq!(told, json!({"files": 2, "runs_added": 2, "problems": []}));
}

#[test]
fn a_replaced_run_says_so_and_fields_are_listed_and_used() {
    let shell = Shell::new();
    let save = |rows: &str| shell.file("r.csv", &format!("id,prediction,score,tide,overlap\n{rows}"));
    shell.json(&["import", &save("1,a,0,low,0.5\n")]);
    let old = shell.id("");
    shell.json(&["import", &save("1,b,1,low,0.25\n2,c,1,high,0.75\n")]);
    assert!(shell.text(&["show", &old]).contains(&format!("replaced by run {}", shell.id("tide:low"))));
    assert!(shell.text(&["show", &shell.id("tide:high")]).contains("overlap: 0.75"));
    assert!(shell.text(&["fields"]).contains("high · low"));
    assert_eq!(
        shell.json(&["conditions", "--by", "tide"])["groups"][0]["conditions"].as_array().unwrap().len(),
        2
    );
    shell.json(&["correct", "score", "overlap"]);
    assert_eq!(shell.json(&["runs", "tide:high"])[0]["score"], 0.75);
}
