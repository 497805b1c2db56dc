//! What people see.

use fathom_cli::Screen;

use crate::shell::*;

#[test]
fn nothing_in_a_log_can_command_the_terminal() {
    let text = "ferry \x1b[31mred\x1b[0m \x1b]0;title\x07 \x1b[2J \u{9b}1A back\x08\r \u{202e}txet \x1b[3";
    let shell = Shell::new();
    let file = shell.file("a\x1b[2J.jsonl", &(log_of(text) + "broken\x1b"));
    let imported = shell.run(&["import", &file]);
    let run = shell.id("");
    shell.text(&["label", "add", &run, "stall", "--note", text, "--author", text]);
    let commands: [&[&str]; 7] = [
        &["runs"],
        &["show", &run],
        &["show", &run, "--full"],
        &["search", "ferry"],
        &["diff", &run, &run],
        &["label", "list"],
        &["show", text],
    ];
    let both =
        commands.iter().flat_map(|words| [shell.run(words), shell.run(&[words, &["--json"][..]].concat())]);
    for outcome in both.chain([imported]) {
        let printed = outcome.out + &outcome.err;
        assert!(!printed.is_empty());
        assert!(!printed.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{printed:?}");
    }
    assert!(shell.text(&["show", &run, "--step", "1"]).contains(r"ferry red \u{1b}]0;title"));
    assert_eq!(shell.json(&["show", &run])["answer"], text);
}

#[test]
fn what_the_model_wrote_cannot_pass_for_output() {
    let shell = Shell::new();
    shell.json(&["import", &shell.file("a.jsonl", &log_of("Done.\n  The code printed\n  │ 42"))]);
    let step = shell.text(&["show", &shell.id(""), "--step", "1"]);
    assert_eq!(step.lines().filter(|line| *line == "  The code printed").count(), 1);
}

#[test]
fn tables_fit_the_screen() {
    let shell = Shell { screen: Screen { width: Some(100), ..Screen::default() }, ..Shell::with_samples() };
    let [a, b] = [1, 2].map(|depth| shell.id(&format!("sample:refunds depth:{depth}")));
    let (runs, diff) = (shell.text(&["runs"]), shell.text(&["diff", &a, &b]));
    assert!(runs.contains(&a) && runs.contains("✗ wrong"));
    assert!(diff.contains("The runs part here") && diff.contains("Nested run: "));
    assert!(runs.lines().chain(diff.lines()).all(|line| line.chars().count() <= 100), "{runs}{diff}");
}

#[test]
fn a_narrow_screen_loses_columns_and_keeps_whole_ids() {
    let shell = Shell { screen: Screen { width: Some(72), ..Screen::default() }, ..Shell::with_samples() };
    let run = shell.id("sample:lease depth:2");
    for command in ["runs", "pairs"] {
        let text = shell.text(&[command]);
        let table = text.split("\n\n").next().unwrap();
        assert!(table.contains(&run) && table.lines().all(|line| line.chars().count() <= 72), "{table}");
    }
}

#[test]
fn the_outline_marks_an_expected_answer_that_first_appears_as_the_answer() {
    let shell = Shell::with_samples();
    let text = shell.text(&["show", &shell.id("sample:refunds depth:1")]);
    let marked: Vec<_> = text.lines().filter(|line| line.contains("expected answer first seen")).collect();
    assert!(matches!(marked[..], [line] if line.contains("Hands in an answer")), "{text}");
}

#[test]
fn an_empty_study_says_what_to_do() {
    assert!(Shell::new().text(&["runs"]).contains("fathom import"));
}

#[test]
fn reading_lists_the_stretches_that_each_model_was_shown_and_nulls_where_the_log_cannot_tell() {
    let shell = Shell::new();
    shell.json(&[
        "import",
        &in_project("sample-traces/logs/diary_depth1.jsonl"),
        &shell.file("a.csv", "id,answer,score\n1,x,0\n"),
    ]);
    let run = shell.id("is:demo");
    let map = shell.json(&["reading", &run]);
    assert_has(&map, "characters root helpers root_share seen_share");
    assert_has(&map["root"][0], "start end step");
    assert_has(&map["helpers"][0], "start end call");
    assert!(
        map["root_share"].as_f64() < map["seen_share"].as_f64() && map["seen_share"].as_f64() < Some(1.0)
    );
    assert!(shell.text(&["reading", &run]).contains("never shown"));

    let unknown = shell.json(&["reading", &shell.id("is:row")]);
    assert!(
        ["characters", "root", "helpers", "root_share", "seen_share"]
            .iter()
            .all(|name| unknown[name].is_null())
    );
}

#[test]
fn a_cut_output_and_a_dropped_question_are_plain_to_see() {
    let say = |role: &str, content: &str| serde_json::json!({"role": role, "content": content});
    let (shown, reply) = ("The ferry leaves the harbour at nine.", "```repl\nprint(context)\n```");
    let (system, ask) =
        (say("system", "Use the REPL."), say("user", "Answer the following: When is it back?"));
    let first = serde_json::json!({
        "type": "iteration", "prompt": [system, ask], "response": reply,
        "code_blocks": [{"code": "print(context)", "result": {"stdout": format!("{shown}\nIt is back at five.")}}],
    });
    let prompt = [system, say("assistant", reply), say("user", shown)];
    let second =
        serde_json::json!({"type": "iteration", "prompt": prompt, "response": "Nine.", "final_answer": "9"});
    let shell = Shell::new();
    shell.json(&["import", &shell.file("a.jsonl", &format!("{first}\n{second}\n"))]);
    let run = shell.id("");
    let outline = shell.text(&["show", &run]);
    assert!(outline.contains("[cut at 37]") && outline.contains("[question dropped]"), "{outline}");
    let step = shell.text(&["show", &run, "--step", "1"]);
    assert!(
        step.contains("Cut here: printed, but not shown to the model\n  ┊ It is back at five."),
        "{step}"
    );
    let changes = shell.text(&["show", &run, "--step", "2", "--prompt"]);
    assert!(
        changes.contains("Dropped (user), and the question with it") && !changes.contains("Use the REPL.")
    );
    assert!(shell.text(&["show", &run, "--step", "2", "--prompt", "all"]).contains("Use the REPL."));
    let steps = &shell.json(&["show", &run])["steps"];
    assert_eq!(steps[0]["cells"][0]["cut"]["stdout"][0]["start"], 37);
    assert_eq!(steps[1]["prompt_loss"]["question"], true);
}

#[test]
fn many_helpers_are_printed_as_a_table_and_any_one_in_full() {
    let call = |at| {
        let prompt = format!("Which ship is on this page?\nPage {at}x\nName only.");
        serde_json::json!({"prompt": prompt, "response": if at == 7 { "Wren" } else { "NONE" }})
    };
    let calls = format!(r#""rlm_calls":{}"#, serde_json::Value::from_iter((1..=30).map(call)));
    let shell = Shell::new();
    shell.json(&["import", &shell.file("a.jsonl", &log_of("Done").replace(r#""rlm_calls":[]"#, &calls))]);
    let run = shell.id("");
    let step = shell.text(&["show", &run, "--step", "1"]);
    assert_eq!(step.matches("Which ship").count(), 1, "{step}");
    assert!(step.contains("Page [their part]") && step.contains("29  NONE"), "{step}");
    let row = step.lines().find(|line| line.starts_with("1.7 ")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["1.7", "7x", "Wren", "odd"]);
    assert!(shell.text(&["show", &run, "--step", "1.7"]).contains("│ Page 7x\n  │ Name only."));
    assert_eq!(shell.text(&["show", &run, "--step", "1", "--full"]).matches("Which ship").count(), 30);
}

#[test]
fn a_page_holds_whole_texts_when_asked_and_each_only_once() {
    let shell = Shell::new();
    let text = format!("{}the far end DB_PASSWORD=Hunter2024!x", "ferry ".repeat(2000));
    shell.json(&[
        "import",
        &shell.file(
            "a.jsonl",
            &log_of("Done")
                .replace(r#""stdout":"Done""#, &format!(r#""stdout":"{text}""#))
                .replace(r#""stderr":"Done""#, &format!(r#""stderr":"{text}""#)),
        ),
    ]);
    let file = shell.file("page.html", "");
    for (flags, cut, copies) in [(&[][..], 1, 0), (&["--whole-texts"][..], 0, 1)] {
        let review = shell.json(&[&["export", "html", "-o", &file], flags].concat());
        let page = std::fs::read_to_string(&file).unwrap();
        assert_eq!((review["cut_texts"].as_u64(), page.matches("the far end").count()), (Some(cut), copies));
        assert_eq!(review["blanks"].as_array().unwrap().len(), copies);
        assert!(!page.contains("Hunter2024"));
    }
}
