//! One thing changed, and the rest kept.

use std::fs;
use std::path::Path;

use fathom_api::report::Look;
use fathom_api::{
    Address, App, Changes, ExportFormat, ExportRequest, FigureKind, FigureRequest, History, ModelRole,
    OtherModel, RerunRequest, Study,
};
use fathom_engine::{Compaction, Strategy};
use fathom_trace::settings;
use serde_json::json;

use crate::key_store::MemoryKeys;
use crate::lab::{Lab, OLD_PROMPT, by, prompts, replying, text_of};
use crate::server::{Reply, Server, delta};
use crate::{answers, code};

#[test]
fn a_change_is_sent_and_logged_and_the_next_rerun_keeps_it() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::says("FINAL(a)")]));
    let changes = Changes { temperature: Some(0.25), max_output_tokens: Some(77), ..Changes::default() };
    let (first, warnings) = lab.rerun(RerunRequest {
        model: crate::lab::model_at(&server.url, "successor"),
        ..lab.changed(&server, changes)
    });
    assert_eq!(warnings, ["successor stands in for tiny, so a difference may be the model's."]);
    let (_, run) = lab.done(RerunRequest {
        run: first.unwrap().id,
        model: crate::lab::model_at(&server.url, "third"),
        ..lab.request(&server)
    });
    let logged = [settings::TEMPERATURE, settings::MAX_TOKENS, settings::SUBSTITUTE_FOR]
        .map(|it| run.settings.value(it));
    assert_eq!(logged, [Some("0.25"), Some("77"), Some("tiny")]);
    for request in server.requests() {
        assert_eq!((&request.body["temperature"], &request.body["max_tokens"]), (&json!(0.25), &json!(77)));
        assert_eq!(request.body["messages"][0]["content"], OLD_PROMPT);
    }
}

#[test]
fn another_prompt_brings_its_own_way_of_answering() {
    let (lab, server) = (Lab::with_context(), Server::playing([answers("'b'")]));
    for prompt in ["Set answer['ready'] when done.", ""] {
        let changes = Changes { system_prompt: Some(prompt.into()), ..Changes::default() };
        let (summary, run) = lab.done(lab.changed(&server, changes));
        let own = lab.app.lab.rerun_plan("").unwrap().own_system_prompt;
        assert_eq!(run.system_prompt.as_deref(), Some(if prompt.is_empty() { &own } else { prompt }));
        assert_eq!((summary.answer.as_deref(), summary.step_count), (Some("b"), 1));
    }
}

#[test]
fn a_new_question_is_scored_and_a_changed_one_is_not_held_to_the_old_answer() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::says("beta")]));
    let (first, _) = lab.done(lab.asking(&server, "The word is beta.", by(Strategy::Plain)));
    assert_eq!(
        (first.score, first.parent.as_ref(), first.dataset.as_deref()),
        (Some(1.0), None, Some("new-questions"))
    );
    let (same, _) = lab.done(RerunRequest { run: first.id.clone(), ..lab.request(&server) });
    assert_eq!(
        (same.score, same.method.as_deref(), &same.sample_key),
        (Some(1.0), Some("plain"), &first.sample_key)
    );

    let changes = Changes { question: Some("How many words?".into()), ..Changes::default() };
    let (other, warnings) = lab.rerun(RerunRequest { run: first.id, ..lab.changed(&server, changes) });
    assert!(warnings[0].contains("no expected answer") && prompts(&server)[2].ends_with("How many words?"));
    let other = other.unwrap();
    assert_eq!((other.score, other.expected), (None, None));
}

#[test]
fn helpers_go_to_their_own_model_and_never_get_the_roots_key() {
    let (lab, helper) = (Lab::with_context(), Server::playing([Reply::says("from the helper")]));
    let root = Server::playing([Reply::says("```repl\nFINAL(llm_query(context))\n```")]);
    let address = Some(Address { provider: None, base_url: Some(helper.url.clone()) });
    let changes = Changes {
        helper: Some(OtherModel { address, model: "small".into(), window: None }),
        ..Changes::default()
    };
    let request = lab.changed(&root, changes);

    lab.price("tiny", 1.0);
    let preview = lab.app.lab.preview_rerun(&request, 3).unwrap();
    let sent = Vec::from_iter(
        preview.sendings.iter().map(|it| (it.role, &*it.model, it.local, it.dollars.is_some())),
    );
    assert_eq!(sent, [(ModelRole::Root, "tiny", true, true), (ModelRole::Helper, "small", true, false)]);
    assert_eq!((preview.runs, preview.dollars, root.requests().len()), (3, None, 0));

    let (summary, run) = lab.done(request);
    assert_eq!(
        (summary.answer.as_deref(), run.settings.value(settings::SUB_MODEL)),
        (Some("from the helper"), Some("small"))
    );
    assert_eq!(root.requests()[0].header("authorization"), Some("Bearer none"));
    assert_eq!(
        (helper.requests()[0].header("authorization"), &helper.requests()[0].body["model"]),
        (None, &json!("small"))
    );
}

#[test]
fn input_climbs_over_25_steps_and_levels_off_with_compaction() {
    let lab = Lab::with_context();
    let inputs = |history, lost_steps: Option<std::ops::Range<usize>>| {
        let server = Server::new(|number, request| {
            let text = if number < 24 { "```repl\nprint('x' * 2000)\n```" } else { "FINAL(done)" };
            let usage = json!({ "prompt_tokens": text_of(request).len() / 4, "completion_tokens": 9 });
            Reply::chunks(&[delta(json!({ "content": text })), json!({ "choices": [], "usage": usage })])
                .done()
        });
        let changes = Changes { history: Some(history), ..Changes::default() };
        let (summary, _) = lab.done(RerunRequest { max_steps: Some(25), ..lab.changed(&server, changes) });
        let run = lab.study.load(&summary.id).unwrap().run.clone();
        let lost = run.steps[24].prompt_loss.clone().map(|loss| (loss.steps, loss.question));
        assert_eq!((lost, run.has_cut_output()), (lost_steps.map(|steps| (steps, false)), Some(false)));
        Vec::from_iter(
            lab.study.spending(&summary.id).unwrap().steps.iter().map(|step| step.input_tokens.unwrap()),
        )
    };
    let whole = inputs(History::Whole, None);
    let compacted = inputs(History::Compacted { compaction: Compaction::default() }, Some(0..18));
    assert_eq!((whole.len(), compacted.len(), &whole[..7]), (25, 25, &compacted[..7]));
    assert!(whole.windows(2).all(|pair| pair[1] > pair[0] + 500), "{whole:?}");
    assert!(compacted[7..].iter().all(|input| input.abs_diff(compacted[7]) < 10), "{compacted:?}");

    let request = FigureRequest {
        kind: FigureKind::Growth,
        query: "source:reruns".into(),
        look: Look::Paper,
        size: None,
    };
    let figure = lab.app.publish.figure(&request).unwrap();
    assert_eq!(figure.queries.len(), 2);
    assert!(figure.drawing.svg.contains("6 turns"), "the lines are told apart by their setting");
}

#[test]
fn no_key_is_in_the_study_its_logs_an_export_or_a_message() {
    const KEY: &str = "sk-secret-4f9a8b7c6d5e";
    let (lab, mut messages) = (Lab::with_context(), Vec::new());
    let refusal = Reply::error(401, &format!("Incorrect key: {KEY}"));
    let snooping = code("import os\nprint(os.environ, llm_query('a'), llm_query('b'))");
    let server = Server::playing([snooping, Reply::says(KEY), refusal]);
    for _ in 0..2 {
        let mut request = lab.request(&server);
        request.model.api_key = Some(KEY.into());
        messages.push(format!("{request:?} {:?}", lab.app.lab.preview_rerun(&request, 1)));
        messages.push(format!("{:?}", lab.rerun(request)));
    }
    assert!(
        server.requests().iter().all(|request| request.head.contains(KEY) && !text_of(request).contains(KEY))
    );
    assert!(messages[1].contains("[hidden]") && messages[3].contains("Err("), "{messages:?}");
    for format in [ExportFormat::Csv, ExportFormat::Jsonl] {
        let request = ExportRequest {
            format,
            content: None,
            query: String::new(),
            author: None,
            examples: None,
            table: Default::default(),
        };
        lab.app.publish.export(&request, &lab.folder.path().join(format!("{format:?}"))).unwrap();
    }
    let stored = files_in(lab.folder.path());
    assert!(stored.iter().any(|text| text.contains("[hidden]")));
    assert!(stored.iter().chain(&messages).all(|text| !text.contains(KEY)));
    assert!(
        lab.study
            .runs(&format!("\"{KEY}\""), Default::default(), fathom_api::Page::ALL)
            .unwrap()
            .runs
            .is_empty()
    );
}

fn files_in(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => vec![String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()],
    }
}

#[test]
fn the_general_key_goes_to_the_root_and_not_to_a_helper_elsewhere() {
    let (mut lab, helper) = (Lab::with_context(), Server::playing([Reply::says("from the helper")]));
    lab.app = App::new(
        Study::open(lab.study.folder()).unwrap(),
        MemoryKeys::new(&[("FATHOM_API_KEY", "general-key-1234")]),
    );
    let root = Server::playing([Reply::says("```repl\nFINAL(llm_query(context))\n```")]);
    let address = Some(Address { provider: None, base_url: Some(helper.url.clone()) });
    let changes = Changes {
        helper: Some(OtherModel { address, model: "small".into(), window: None }),
        ..Changes::default()
    };
    let mut request = lab.changed(&root, changes.clone());
    request.model.api_key = None;
    let (_, warnings) = lab.rerun(request);
    assert_eq!(root.requests()[0].header("authorization"), Some("Bearer general-key-1234"));
    assert_eq!(helper.requests()[0].header("authorization"), None);
    assert!(warnings.iter().any(|warning| warning.contains("host alone")), "{warnings:?}");

    lab.done(lab.changed(&root, changes));
    assert_eq!(helper.requests()[1].header("authorization"), Some("Bearer general-key-1234"));
}

#[test]
fn a_logged_temperature_can_be_taken_off() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::says("FINAL(a)")]));
    let (warm, _) = lab.done(lab.changed(&server, Changes { temperature: Some(0.25), ..Changes::default() }));
    let changes = Changes { default_temperature: true, ..Changes::default() };
    let (_, run) = lab.done(RerunRequest { run: warm.id, ..lab.changed(&server, changes) });
    assert_eq!(
        (server.requests()[1].body.get("temperature"), run.settings.get(settings::TEMPERATURE)),
        (None, None)
    );
}

#[test]
fn reruns_over_another_text_or_cut_another_way_are_no_repeats() {
    let (lab, server) = (Lab::with_context(), replying(|_| Reply::says("Answer: a")));
    let other_text = lab.asking(&server, "Another text.", by(Strategy::Rag)).context_file;
    for (chunk_chars, window, context_file) in [
        (None, None, None),
        (None, None, None),
        (Some(500), None, None),
        (None, Some(9000), None),
        (None, None, other_text),
    ] {
        let changes = Changes { chunk_chars, window, ..by(Strategy::Rag) };
        lab.done(RerunRequest { context_file, ..lab.changed(&server, changes) });
    }
    let groups = lab.study.overview("is:rerun").unwrap().groups;
    let mut runs = Vec::from_iter(groups.iter().flat_map(|it| &it.conditions).map(|it| it.totals.runs));
    runs.sort();
    assert_eq!(runs, [1, 1, 1, 2]);
}
