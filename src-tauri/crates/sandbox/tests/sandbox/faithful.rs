//! A re-run sends what its original's harness sent.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use fathom_api::{Changes, ForkAt, RerunRequest};
use fathom_trace::{Cancel, Message, Run, StepPath, settings};
use serde_json::{Value, json};

use crate::lab::{Lab, model_at};
use crate::server::{Reply, Server};

/// For the root, and for nested runs: several blocks, no code, an error, a cut and a silent block.
fn replies() -> [[&'static str; 6]; 2] {
    [
        [
            "<think>Look.</think>\n```repl\nn = len(context)\nprint(n)\n```\n```repl\nprint(llm_query('a'))\n```",
            "I am only talking.",
            "```repl\nprint('before')\n1 / 0\n```",
            "```repl\nprint(' '.join(f'w{i}' for i in range(9000)))\n```",
            "```repl\ninner = rlm_query('deeper ' + context[:40]) if n else ''\nprint(inner)\n```",
            "```repl\nquiet = 1\n```",
        ],
        [
            "```repl\nprint(context[:6])\n```",
            "Hmm.",
            "```repl\nm = 2\n```",
            "```repl\nprint(m)\n```",
            "So.",
            "Well.",
        ],
    ]
}

fn import(lab: &Lab, log: &Path) -> Vec<String> {
    lab.ingest.import(&[log.to_owned()], &|_| {}, &Cancel::default()).unwrap();
    lab.study.runs_in(log).unwrap().into_iter().map(|run| run.id).collect()
}

/// Each request that the original made, with its reply.
fn exchanges(lab: &Lab, id: &str) -> Vec<(Value, String)> {
    let run = lab.study.load(id).unwrap().run.clone();
    let prompt = |path: &StepPath| lab.study.full_prompt(id, path).unwrap().messages;
    let mut all = Vec::new();
    for (path, step) in run.walk() {
        // The next prompt has the reply with its thinking.
        let next = path.parent().unwrap().child(path.last_index().unwrap() + 1);
        let later: Vec<Message> = run.step(&next).map(|_| prompt(&next)).unwrap_or_default();
        let whole =
            later.iter().rev().find(|it| it.role == "assistant" && it.content.contains(&step.message));
        all.push((json!(prompt(&path)), whole.map_or(step.message.clone(), |it| it.content.clone())));
        let plain = step.calls().filter(|call| call.nested.is_none());
        all.extend(
            plain.map(|call| (json!([{ "role": "user", "content": call.prompt }]), call.response.clone())),
        );
    }
    all
}

/// Re-runs with a server that knows only the logged requests. Gives the warnings, or the first request that is not one.
fn replay(lab: &Lab, id: &str, changes: Changes) -> Result<Vec<String>, String> {
    let logged = exchanges(lab, id);
    let known = logged.clone();
    let server = Server::new(move |_, request| {
        let found = known.iter().find(|(prompt, _)| *prompt == request.body["messages"]);
        found.map_or(Reply::error(400, "Not in the log."), |(_, reply)| Reply::says(reply))
    });
    let is_fork = changes.fork.is_some();
    let model = lab.study.load(id).unwrap().summary.model.clone().unwrap();
    let request =
        RerunRequest { run: id.into(), model: model_at(&server.url, &model), changes, ..Default::default() };
    let warnings = lab.rerun(request).1;
    let sent = Vec::from_iter(server.requests().into_iter().map(|request| request.body["messages"].clone()));
    if let Some(stray) =
        sent.iter().find(|it| logged.iter().all(|(prompt, _)| prompt != *it)).map(Value::to_string)
    {
        let shared = |other: &String| stray.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let closest = logged.iter().map(|(prompt, _)| prompt.to_string()).max_by_key(shared).unwrap();
        let around =
            |text: &str| String::from_iter(text.chars().skip(shared(&closest).saturating_sub(80)).take(240));
        return Err(format!("sent   {}\nlogged {}\n{warnings:?}", around(&stray), around(&closest)));
    }
    match (sent.len() == logged.len()) || (is_fork && !sent.is_empty()) {
        true => Ok(warnings),
        false => Err(format!("{} requests for {} in the log. {warnings:?}", sent.len(), logged.len())),
    }
}

fn logged_by_harness(lab: &Lab, style: &str, depth: u32) -> String {
    let [script, log] =
        ["replies.json", &format!("{style}{depth}.jsonl")].map(|name| lab.folder.path().join(name));
    fs::write(&script, json!(replies()).to_string()).unwrap();
    let mut python = Command::new(env::var("FATHOM_PYTHON").unwrap_or("python3".into()));
    python.args(["-c", include_str!("harness.py"), style, &depth.to_string(), "6"]).args([&script, &log]);
    assert!(python.status().unwrap().success());
    import(lab, &log).remove(0)
}

#[test]
fn any_harnesss_words_are_learnt_through_the_forced_turn() {
    for (style, depth) in
        ["tagged", "reminding", "merged", "closing"].into_iter().flat_map(|style| [(style, 1), (style, 2)])
    {
        let lab = Lab::with_context();
        let id = logged_by_harness(&lab, style, depth);
        let warnings =
            replay(&lab, &id, Changes::default()).unwrap_or_else(|it| panic!("{style} {depth}\n{it}"));
        assert_eq!(warnings, [""; 0], "{style} {depth}");
    }
}

#[test]
fn a_fork_replays_the_history_as_it_was_logged_up_to_the_forced_turn() {
    let lab = Lab::with_context();
    let id = logged_by_harness(&lab, "reminding", 1);
    for step in [3, 7] {
        let fork = Some(ForkAt { step, ..ForkAt::default() });
        replay(&lab, &id, Changes { fork, ..Changes::default() }).unwrap_or_else(|it| panic!("{step}\n{it}"));
    }
}

fn last_request(server: &Server) -> Vec<String> {
    let body = server.requests().pop().unwrap().body;
    body["messages"].as_array().unwrap().iter().map(|it| it["content"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_learnt_words_serve_for_other_replies_and_another_cap() {
    let lab = Lab::with_context();
    let run = logged_by_harness(&lab, "merged", 1);
    let three = "```repl\nprint('a')\n```\n```repl\nprint('b')\n```\n```repl\nprint('c')\n```";
    let server = Server::playing([Reply::says(three), Reply::says("Hm."), Reply::says("Done.")]);
    let (_, made) = lab.done(RerunRequest { run: run.clone(), max_steps: Some(2), ..lab.request(&server) });
    let expected = [
        "Q: Which word?\nSize: 1650\n\n[round 1 of 2]",
        three,
        "Cell 1 says\na\n\n\nCell 2 says\nb\n\n\nCell 3 says\nc\n\n\n[round 2 of 2]",
        "Hm.",
        "Time is up. Say what you have.",
    ];
    assert_eq!(last_request(&server)[1..], expected);
    assert_eq!(made.settings.value(settings::NOT_KEPT), None);

    let own = Changes { own_wording: true, ..Changes::default() };
    let (_, made) = lab.done(RerunRequest { run, max_steps: Some(1), ..lab.changed(&server, own) });
    assert!(last_request(&server)[1].ends_with("Turn 1/1:"));
    assert_eq!(made.settings.value(settings::WORDING), Some("Fathom's"));
}

#[test]
fn a_filled_in_system_prompt_and_a_warning_at_the_last_turn_follow_the_changes() {
    let lab = Lab::with_context();
    let run = logged_by_harness(&lab, "closing", 1);
    let two = "```repl\nx = 1\n```\n```repl\nprint('b' * 400)\n```";
    let server = Server::playing([Reply::says(two), Reply::says("Hm."), Reply::says("Done.")]);
    let changes = Changes { question: Some("How many words?".into()), ..Changes::default() };
    // The log does not mark its question, but one that is given can be found in it.
    let first = Changes { question: Some("Which word?".into()), ..Changes::default() };
    let (_, warnings) =
        lab.rerun(RerunRequest { run: run.clone(), max_steps: Some(1), ..lab.changed(&server, changes) });
    assert!(warnings[0].starts_with("Fathom does not know which words"), "{warnings:?}");

    let server = Server::playing([Reply::says(two), Reply::says("Hm."), Reply::says("Done.")]);
    lab.done(RerunRequest { run, max_steps: Some(2), ..lab.changed(&server, first) });
    let sent = last_request(&server);
    assert!(sent[0].ends_with("You get 2 turns for 1650 characters. Find out: Which word?"), "{}", sent[0]);
    let cut = format!("<out>{}[cut]</out>", "b".repeat(300));
    assert_eq!(sent[4..7], ["<out>(nothing)</out>", &cut, "[round 2 of 2] Last one!"]);
}

/// A log of one step in the shape of `rlms` 0.1.3.
fn one_step(lab: &Lab, metadata: Value, result: Value, code: &str) -> String {
    let how = if code.starts_with("FINAL") { "End with FINAL(text)." } else { "Set answer[\"ready\"]." };
    let prompt = json!([
        { "role": "system", "content": format!("Use llm_query. {how}") },
        { "role": "user", "content": "Answer the following: Which word?\n\nYour context is a str of 5 total characters." },
        { "role": "user", "content": "Tip: read twice." },
        { "role": "user", "content": "Turn 1/3:" },
    ]);
    let mut head = json!({ "type": "metadata", "root_model": "tiny", "max_depth": 1, "max_iterations": 3 });
    head.as_object_mut().unwrap().extend(metadata.as_object().unwrap().clone());
    let mut result = result;
    result["locals"] = json!({ "context": "alpha" });
    let step = json!({
        "type": "iteration", "iteration": 1, "timestamp": "2026-03-04T05:06:07", "prompt": prompt, "final_answer": "a",
        "response": format!("```repl\n{code}\n```"), "code_blocks": [{ "code": code, "result": result }],
    });
    let log = lab.folder.path().join("one.jsonl");
    fs::write(&log, format!("{head}\n{step}\n")).unwrap();
    import(lab, &log).remove(0)
}

#[test]
fn sampling_the_prologue_and_the_helper_are_kept() {
    let lab = Lab::with_context();
    let sampling = json!({ "temperature": 0.3, "top_p": 0.9, "max_tokens": 256, "reasoning_effort": "low" });
    let metadata = json!({ "backend_kwargs": { "sampling_args": sampling }, "other_backends": ["openai"] });
    let call = json!({ "root_model": "small", "prompt": "q", "response": "r" });
    let run = one_step(&lab, metadata, json!({ "rlm_calls": [call] }), "llm_query('q')");
    let listed = "[{'role': 'system', 'content': 'Be brief.'}, {'role': 'user', 'content': 'q'}]";
    let server = Server::playing([crate::answers(&format!("llm_query({listed})")), Reply::says("r")]);
    let (summary, _) = lab.done(RerunRequest { run, ..lab.request(&server) });
    let [root, helper] = [0, 1].map(|number| server.requests()[number].body.clone());
    for (name, value) in sampling.as_object().unwrap() {
        assert_eq!((&root[name], &helper[name]), (value, &Value::Null), "{name}");
    }
    assert_eq!(
        (&root["messages"][2]["content"], &helper["model"]),
        (&json!("Tip: read twice."), &json!("small"))
    );
    assert_eq!((&helper["messages"][0]["role"], summary.answer.as_deref()), (&json!("system"), Some("r")));
}

#[test]
fn what_cannot_be_kept_is_told_before_the_run_to_the_model_and_in_the_diff() {
    let lab = Lab::with_context();
    let run = one_step(&lab, json!({}), json!({}), "import numpy as np, re\nweb_search(np.pi)");
    let server = Server::playing([crate::answers("1")]);
    let request = RerunRequest { run: run.clone(), ..lab.request(&server) };
    let warnings = lab.app.lab.preview_rerun(&request, 1).unwrap().warnings.join("\n");
    assert!(
        ["imported numpy,", "called web_search,", "forced last turn"].iter().all(|it| warnings.contains(it)),
        "{warnings}"
    );
    let (_, made) = lab.done(request);
    assert!(last_request(&server)[0].ends_with("It lacks numpy."));
    let original = lab.study.load(&run).unwrap().run.clone();
    let differences = fathom_api::analysis::diff::diff(&original, &made, true).settings;
    let stated = |name| differences.iter().find(|it| it.name == name).map(|it| it.b.clone().unwrap().value);
    assert!(stated(settings::NOT_KEPT).unwrap().starts_with("numpy; web_search; the wording of"));
    assert_eq!((stated(settings::WORDING), stated(settings::PROLOGUE)), (None, None));
}

#[test]
fn a_function_that_the_original_lacked_is_not_supplied() {
    for (code, error) in [
        ("SHOW_VARS()", "NameError: name 'SHOW_VARS' is not defined"),
        ("help(len)", "NameError: name 'help' is not defined"),
        ("print(locals())", "TypeError: 'NoneType' object is not callable"),
    ] {
        let lab = Lab::with_context();
        let run = one_step(&lab, json!({}), json!({ "stderr": error }), code);
        let server = Server::playing([crate::code(code), crate::answers("len('a')")]);
        let (summary, made) = lab.done(RerunRequest { run, ..lab.request(&server) });
        assert_eq!((made.steps[0].cells[0].stderr.trim(), summary.answer.as_deref()), (error, Some("1")));
    }
}

#[test]
fn a_tag_in_code_is_read_as_the_library_reads_it_unless_the_wording_is_fathoms() {
    let (lab, server) = (Lab::with_context(), Server::playing([crate::code("word = 'beta'\nFINAL(word)")]));
    let run =
        one_step(&lab, json!({}), json!({ "stderr": "NameError: name 'FINAL' is not defined" }), "FINAL(a)");
    for (own_wording, answer) in [(false, "word"), (true, "beta")] {
        let changes = Changes { own_wording, ..Changes::default() };
        let (summary, _) = lab.done(RerunRequest { run: run.clone(), ..lab.changed(&server, changes) });
        assert_eq!(summary.answer.as_deref(), Some(answer));
    }
}

#[test]
fn with_no_helpers_code_runs_and_calls_no_model() {
    let lab = Lab::with_context();
    let server =
        Server::playing([crate::code("print(len(context))\nllm_query('q')"), Reply::says("FINAL(a)")]);
    let alone = Changes { no_helpers: Some(true), ..Changes::default() };
    let (summary, run): (_, std::sync::Arc<Run>) = lab.done(lab.changed(&server, alone.clone()));
    assert_eq!((&*run.steps[0].cells[0].stdout, server.requests().len()), ("13\n", 2));
    assert!(
        run.steps[0].cells[0].stderr.contains("NameError")
            && last_request(&server)[0].contains("no other models")
    );
    let (_, again) = lab.done(RerunRequest { run: summary.id, ..lab.request(&server) });
    assert_eq!(again.settings.value(settings::HELPERS), Some("none"));
    let both = RerunRequest { depth: Some(0), ..lab.changed(&server, alone) };
    assert!(lab.rerun(both).0.unwrap_err().message.contains("takes no depth"));
}

#[test]
fn the_list_of_modules_is_what_the_sandbox_has() {
    let names = "{name.split('.')[0] for name in [*sys.modules, *sys.builtin_module_names]}";
    let public = format!("import sys\nprint(*sorted(n for n in {names} if n in sys.stdlib_module_names))");
    let listed = Vec::from_iter(fathom_engine::MODULES.split_whitespace()).join(" ");
    crate::Python::new().prints(&public, &listed);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_reference_librarys_scripted_logs_are_sent_again_word_for_word() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus/rlm-scripted");
    let names = "iteration_cap python_exception same_sample_depth1 same_sample_depth2 llm_query_batched v0_1_0_final \
        v0_1_1_depth2_final_var";
    for name in names.split_whitespace() {
        let lab = Lab::with_context();
        let id = import(&lab, &folder.join(format!("{name}.jsonl"))).remove(0);
        replay(&lab, &id, Changes::default()).unwrap_or_else(|it| panic!("{name}\n{it}"));
    }
}

mod opt_in {
    use super::*;

    const LIBRARY: &str = "
import sys
from rlm import RLM
from rlm.logger import RLMLogger
url, folder, depth = sys.argv[1:]
model = {'model_name': 'tiny', 'base_url': url, 'api_key': 'none'}
rlm = RLM(backend_kwargs=model, max_depth=int(depth), max_iterations=6, logger=RLMLogger(log_dir=folder))
rlm.completion('alpha beta ' * 150, root_prompt='Which word?')
";

    #[test]
    #[ignore = "needs FATHOM_RLMS_PYTHON, and FATHOM_RLMS_VERSIONS: a folder with a folder for each version of rlms"]
    fn each_version_of_the_reference_library_is_sent_again_word_for_word() {
        let versions =
            fs::read_dir(env::var("FATHOM_RLMS_VERSIONS").unwrap()).unwrap().map(|it| it.unwrap().path());
        for (version, depth) in
            versions.filter(|it| it.join("rlm").is_dir()).flat_map(|it| [(it.clone(), 1), (it, 2)])
        {
            let server = Server::new(|_, request| {
                let (messages, all) =
                    (request.body["messages"].as_array().unwrap(), crate::lab::text_of(request));
                let script = replies()[usize::from(!all.contains(" 1650 total"))];
                let turn =
                    script.iter().filter(|reply| messages.iter().any(|it| it["content"] == **reply)).count();
                let text = match messages.len() {
                    1 => format!("heard {all}"),
                    _ => script.get(turn).map_or("My best guess.", |it| it).to_owned(),
                };
                let choice = json!({ "index": 0, "message": { "role": "assistant", "content": text }, "finish_reason": "stop" });
                let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110 });
                Reply::json(200, json!({ "choices": [choice], "usage": usage }))
            });
            let (lab, folder) = (Lab::with_context(), tempfile::tempdir().unwrap());
            let mut python = Command::new(env::var("FATHOM_RLMS_PYTHON").unwrap());
            python.env("PYTHONPATH", &version).args(["-c", LIBRARY, &server.url]).arg(folder.path());
            assert!(python.arg(depth.to_string()).status().unwrap().success());
            let id =
                import(&lab, &fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path()).remove(0);
            let warnings = replay(&lab, &id, Changes::default())
                .unwrap_or_else(|it| panic!("{version:?} {depth}\n{it}"));
            println!(
                "{version:?} at depth {depth}: {} requests alike. {warnings:?}",
                server.requests().len()
            );
        }
    }
}
