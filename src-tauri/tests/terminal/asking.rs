//! `fathom ask` as a user runs it: the real binary and sandbox, and a scripted provider on loopback.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Output;

use serde_json::{Value, json};

use crate::support::server::{Reply, Server};
use crate::support::{Fathom, parsed};

struct Terminal(Fathom);

impl Terminal {
    fn over(paths: &[PathBuf]) -> Self {
        let terminal = Self(Fathom::new());
        paths.iter().for_each(|path| drop(terminal.json(&["import", path.to_str().unwrap()])));
        terminal
    }

    /// One sample at two depths, and another sample.
    fn over_samples() -> Self {
        let logs = ["lease_depth1", "lease_depth2", "refunds_depth1"];
        Self::over(&logs.map(|name| root().join(format!("sample-traces/logs/{name}.jsonl"))))
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.0.for_people(arguments).output().unwrap()
    }

    fn json(&self, arguments: &[&str]) -> Value {
        self.0.json(arguments)
    }

    fn runs(&self, query: &str) -> Vec<Value> {
        serde_json::from_value(self.json(&["runs", query])).unwrap()
    }

    fn id(&self, query: &str) -> String {
        self.runs(query)[0]["id"].as_str().unwrap().to_owned()
    }

    fn asking(&self, server: &Server, more: &[&str]) -> Output {
        // With a window, the server is not asked for its models, and so gets only scripted requests.
        let window: &[&str] = if more.contains(&"--window") { &[] } else { &["--window", "16000"] };
        self.run(
            &[&["ask", "What went wrong?", "--base-url", &server.url, "--model", "tiny"], window, more]
                .concat(),
        )
    }

    fn ask(&self, server: &Server, more: &[&str]) -> Value {
        parsed(&self.asking(server, &[more, &["--json"]].concat()))
    }

    /// What the model's code makes of `expression`.
    fn evaluate(&self, query: &str, expression: &str) -> Value {
        let server = Server::playing([answers(&format!("__import__('json').dumps({expression})"))]);
        let output = self.asking(&server, &["--mode", "recursive", "--query", query, "--json"]);
        assert!(output.status.success(), "{}", told(&server, server.requests().len() - 1));
        serde_json::from_str(parsed(&output)["answer"].as_str().unwrap()).unwrap()
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn code(code: &str) -> Reply {
    Reply::says(&format!("```repl\n{code}\n```"))
}

fn answers(expression: &str) -> Reply {
    code(&format!("answer['content'] = {expression}\nanswer['ready'] = True"))
}

/// The last message of request `number`.
fn told(server: &Server, number: usize) -> String {
    let messages = &server.requests()[number].body["messages"];
    messages.as_array().unwrap().last().unwrap()["content"].as_str().unwrap().to_owned()
}

/// Every field of every run, and counts made from the steps themselves, are as `fathom runs` gives them.
fn assert_the_code_sees_what_runs_lists(terminal: &Terminal) {
    const FIELDS: &str = "id dataset sample model method depth deepest_level step_count sub_call_count \
        nested_run_count score ending input_tokens output_tokens source flags labels question answer expected";
    let queries = ["score:<1", "depth:2 score:1", "flag:any", "ending:forced", "FINAL_VAR in:message"];
    let seen = terminal.evaluate(
        "",
        &format!(
            "dict(rows=[[getattr(run, name) for name in '{FIELDS}'.split()] for run in runs],
            steps=sum(len(run.steps) for run in runs), calls=sum(len(run.calls) for run in runs),
            nested=sum(bool(call.steps) for run in runs for call in run.calls),
            wrong=sum(run.score is not None and run.score < 1 for run in runs),
            found=[len(find_runs(query)) for query in {queries:?}], hits=search('context').total,
            broke=sum(pair.change == 'broke' for pair in pairs()))"
        ),
    );
    let listed = terminal.runs("");
    assert_eq!(seen["rows"].as_array().unwrap().len(), listed.len());
    for (row, run) in seen["rows"].as_array().unwrap().iter().zip(&listed) {
        assert_eq!(*row, Value::from_iter(FIELDS.split_whitespace().map(|name| run[name].clone())));
    }
    for (counted, field) in
        [("steps", "step_count"), ("calls", "sub_call_count"), ("nested", "nested_run_count")]
    {
        assert_eq!(
            seen[counted],
            listed.iter().map(|run| run[field].as_u64().unwrap()).sum::<u64>(),
            "{counted}"
        );
    }
    assert_eq!(seen["wrong"], terminal.runs("score:<1").len());
    assert_eq!(seen["found"], json!(queries.map(|query| terminal.runs(query).len())));
    assert_eq!(seen["hits"], terminal.json(&["search", "context"])["total"]);
    assert_eq!(seen["broke"], terminal.runs("change:broke").len() / 2);
}

#[test]
fn the_code_sees_the_sample_traces_as_runs_lists_them() {
    assert_the_code_sees_what_runs_lists(&Terminal::over(&[root().join("sample-traces")]));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_code_sees_the_corpus_as_runs_lists_it() {
    let corpus = root().join("../shared/corpus");
    let terminal = Terminal::over(&["paper-results", "rlm-pairs"].map(|folder| corpus.join(folder)));
    assert_the_code_sees_what_runs_lists(&terminal);
}

#[test]
fn the_code_reads_only_the_runs_asked_about() {
    let terminal = Terminal::over_samples();
    let (lease, other) = (terminal.id("source:lease_depth1"), terminal.id("source:refunds"));
    terminal.json(&["label", "add", &lease, "stall", "--step", "1", "--note", "slow"]);
    let seen = terminal.evaluate(
        "-source:refunds",
        &format!(
            "[len(runs), len(find_runs('OR depth:1')), find_runs('run:{other}'), search('run:{other}').total,
            [[it.code, it.step, it.text] for it in get_run('{}').notes if it.kind == 'label'],
            runs[-1].settings['depth'], 'MILL LANE' in runs[0].context, [pair.a.id for pair in pairs()]]",
            &lease[..8]
        ),
    );
    assert_eq!(seen, json!([2, 1, [], 0, [["stall", "1", "slow"]], "2", true, [lease]]));
}

#[test]
fn only_a_quote_that_stands_where_it_is_cited_is_verified() {
    let terminal = Terminal::over_samples();
    let id = terminal.id("source:lease_depth1");
    let answer = format!(
        r#"It read [run {short} step 1: "MILL   LANE"], twice [run {short} step 1: "MILL   LANE"].
        [run {id}: "90 days"] [run {id} step 1: "the moon is cheese"] [run 0000000000000000 step 1: "MILL LANE"]
        [run {id} step 99: "MILL LANE"] [run {id} step 1: "answer["ready"] = True"] [run {id} step 1]"#,
        short = &id[..6]
    );
    let server = Server::playing([Reply::says(&answer), Reply::says(&answer)]);
    let found = terminal.ask(&server, &["--query", &format!("run:{id}"), "--queue"]);
    assert_eq!((&found["answer"], &found["cited_runs"]), (&json!(answer), &json!([id])));
    let citations = found["citations"].as_array().unwrap();
    let verdicts = Value::from_iter(citations.iter().map(|it| json!([it["verified"], it["problem"]])));
    let last = terminal.runs(&format!("run:{id}"))[0]["step_count"].clone();
    assert_eq!(
        verdicts,
        json!([
            [true, null],
            [true, null],
            [false, "These words are not in this run."],
            [false, "The study has no run with this id."],
            [false, "This run has no step 99."],
            [false, format!("These words are in step {last}, not in the step cited.")],
            [false, "There is no quote to check."],
        ])
    );
    assert_eq!((&citations[0]["run"], &citations[0]["step"]), (&json!(id), &json!("1")));
    assert_eq!(citations[0]["span"]["place"]["field"], "stdout");

    let printed =
        String::from_utf8(terminal.asking(&server, &["--query", &format!("run:{id}")]).stdout).unwrap();
    assert!(printed.contains("It read [1], twice [1].") && printed.contains("[3, unverified]"), "{printed}");
    assert!(
        printed.contains("2 of 7 citations verified") && printed.contains("Auto chose simple"),
        "{printed}"
    );
}

#[test]
fn auto_chooses_by_size_and_a_recursive_prompt_holds_no_trace() {
    let terminal = Terminal::over(&[root().join("sample-traces")]);
    let server = Server::playing([
        Reply::says("Nothing."),
        answers("next(s.cite(s.code) for r in runs for s in r.steps if s.code)"),
    ]);
    let small = terminal.ask(&server, &["--query", "source:lease_depth1.jsonl"]);
    assert_eq!(small["mode"], "simple");
    assert!(told(&server, 0).contains("MILL LANE") && told(&server, 0).ends_with("What went wrong?"));

    let large = terminal.ask(&server, &["--query", "is:log"]);
    assert_eq!((&large["mode"], &large["citations"][0]["verified"]), (&json!("recursive"), &json!(true)));
    assert!(large["mode_reason"].as_str().unwrap().starts_with("Auto chose recursive"));
    let prompt = server.requests()[1].body["messages"].to_string();
    assert!(
        prompt.len() < 4000 && prompt.contains("30 seconds, and you may make 20 helper calls"),
        "{prompt}"
    );
    for run in terminal.runs("is:log") {
        assert!(["id", "question", "model"].iter().all(|name| !prompt.contains(run[name].as_str().unwrap())));
    }

    for (arguments, refusal) in [
        (["--mode", "simple", "--window", "4000"], "too long for one pass"),
        (["--mode", "auto", "--query", "depth:99"], "No run matches"),
        (["--mode", "auto", "--window", "5"], "is too small"),
    ] {
        let output = terminal.asking(&server, &arguments);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(refusal), "{arguments:?}");
    }
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn the_window_is_the_one_that_the_server_lists() {
    let terminal = Terminal::over_samples();
    let models = json!({ "data": [{ "id": "tiny", "context_length": 50_000 }] });
    let server = Server::playing([Reply::json(200, models), Reply::says("Nothing.")]);
    let found = terminal.json(&["ask", "Why?", "--base-url", &server.url, "--model", "tiny"]);
    assert!(found["mode_reason"].as_str().unwrap().ends_with("fits a window of 50,000 tokens."), "{found}");
}

#[test]
fn an_investigation_opens_as_a_run_and_changes_nothing_else() {
    let terminal = Terminal::over_samples();
    let commands: [&[&str]; 7] = [
        &["runs"],
        &["conditions"],
        &["findings"],
        &["pairs"],
        &["search", "lease"],
        &["label", "list"],
        &["flag", "list"],
    ];
    let before = commands.map(|command| terminal.json(command));
    let server = Server::playing([
        code("runs[0].score = 1"),
        code("runs[0].steps[0].message = 'lease'"),
        code("runs[0].settings['depth'] = 9"),
        code("runs = []"),
        answers("f'{len(runs)} runs, one about a lease'"),
        Reply::says("Again."),
    ]);
    let found = terminal.ask(&server, &["--mode", "recursive"]);
    assert_eq!(found["answer"], "3 runs, one about a lease");
    assert!(
        told(&server, 1).contains("FrozenInstanceError") && told(&server, 2).contains("FrozenInstanceError")
    );
    assert!(told(&server, 3).contains("TypeError"));
    assert_eq!(terminal.ask(&server, &["--mode", "simple"])["run_count"], 3);

    assert_eq!(commands.map(|command| terminal.json(command)), before);
    let shown = terminal.json(&["show", found["run"].as_str().unwrap()]);
    assert_eq!((&shown["question"], &shown["step_count"]), (&json!("What went wrong?"), &json!(5)));
    let listed = terminal.runs("is:investigation");
    assert_eq!(BTreeSet::from_iter(listed.iter().map(|run| run["sample_key"].as_str())).len(), 2);
}

#[test]
fn the_twenty_first_helper_call_is_not_made_and_the_model_still_answers() {
    let terminal = Terminal::over_samples();
    let server = Server::new(|number, _| match number {
        0 => code("replies = [llm_query('Read this.') for _ in range(25)] + rlm_query_batched(['a', 'b'])"),
        1..=20 => Reply::says("Read."),
        _ => answers("f\"{replies.count('Read.')} {sum(it.startswith('Error:') for it in replies)}\""),
    });
    assert_eq!(terminal.ask(&server, &["--mode", "recursive"])["answer"], "20 7");
    assert_eq!(server.requests().len(), 22);
}

#[test]
#[ignore = "waits for the real limit of 30 seconds"]
fn a_cell_that_never_ends_is_stopped_and_the_runs_are_still_there() {
    let terminal = Terminal::over_samples();
    let server = Server::playing([code("while True: search('lease')"), answers("len(runs)")]);
    assert_eq!(terminal.ask(&server, &["--mode", "recursive"])["answer"], "3");
    assert!(told(&server, 1).contains("ran for more than 30 s"), "{}", told(&server, 1));
}

#[test]
fn a_model_that_fails_midway_leaves_its_work_and_the_reason() {
    let terminal = Terminal::over_samples();
    let server = Server::playing([code("print(len(runs)"), Reply::error(400, "No more")]);
    let output = terminal.asking(&server, &["--mode", "recursive", "--json"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(
        told(&server, 1).contains("SyntaxError")
            && String::from_utf8_lossy(&output.stderr).contains("No more")
    );
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&found["answer"], &found["citations"]), (&Value::Null, &json!([])));
    assert_eq!(found["run"], terminal.id("is:investigation ending:error"));
}

#[test]
fn a_quote_of_one_letter_or_of_scraps_is_not_verified() {
    let terminal = Terminal::over_samples();
    let run = terminal.id("source:lease_depth2");
    let quotes = ["r", "the", "Read ... the ... lease", "Read the lease in the context"];
    let answer = quotes.map(|quote| format!("[run {run} step 2: \"{quote}\"]")).join(" ");
    let asked =
        terminal.ask(&Server::playing([Reply::says(&answer)]), &["--mode", "simple", "--query", "depth:2"]);
    let verified = asked["citations"].as_array().unwrap().iter().map(|it| it["verified"].clone());
    assert_eq!(Value::from_iter(verified), json!([false, false, false, true]));
}

#[test]
fn no_credential_in_a_log_reaches_the_judge_or_an_investigation() {
    let (key, password) = (["sk-", "FAKEfakeFAKEfakeFAKEfake1234567890"].concat(), "Summer2024!");
    let output = format!("{} OPENAI_API_KEY={key} DB_PASSWORD={password} in /srv/ada/x", "word ".repeat(9));
    let cell = json!({"code": "print(env)", "result": {"stdout": output, "stderr": "", "locals": {}}});
    let step = json!({"type": "iteration", "iteration": 1, "prompt": [], "response": "```repl\nprint(env)\n```",
        "code_blocks": [cell], "final_answer": password});
    let terminal = Terminal(Fathom::new());
    std::fs::write(terminal.0.path("a.jsonl"), format!("{step}\n")).unwrap();
    terminal.json(&["import", &terminal.0.path("a.jsonl")]);
    let id = terminal.id("");
    terminal.json(&["label", "add", &id, "stall", "--step", "1", "--quote", &key[9..], "--note", password]);

    let server = Server::new(|_, _| Reply::says("[]"));
    terminal.run(&["judge", "--base-url", &server.url, "--model", "tiny"]);
    terminal.asking(&server, &[]);
    let sent = Vec::from_iter(server.requests().iter().map(|it| it.body.to_string())).concat();
    let looked_up = "[str(it) for it in [runs[0].answer, runs[0].steps[0].cells[0].stdout, runs[0].labels,
        runs[0].notes, [hit.snippet for hit in search('word')]]]";
    let seen = terminal.evaluate("", looked_up).to_string();
    for text in [sent, seen] {
        assert!(text.contains("DB_PASSWORD=[hidden] in /srv/ada/x"), "{text}");
        assert!(!text.contains("fakeFAKE") && !text.contains(password), "{text}");
    }
}
