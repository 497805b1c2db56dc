//! The judge, against a scripted server.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fathom_api::engine::{Budget, tokens};
use fathom_api::trace::{Cancel, Field, Price, Remark};
use fathom_api::{
    Address, CodeDraft, CodebookChange, FlagState, FlagView, JudgeReport, JudgeRequest, ModelChoice,
    NewLabel, NewNote, NoteSorting,
};
use serde_json::json;

use crate::providers::server::{Reply, Request, Server};
use crate::support::{Bench, Log, cell, lines};

const NOTHING: &str = r#"{"codes": []}"#;

/// Wrong result rows, whose answers name their samples.
fn rows(count: usize) -> Bench {
    let row = |id| json!({"sample": id, "predicted": answer(id), "ground_truth": "Wren", "correct": false});
    Bench::with(&[("rows.jsonl", lines((0..count).map(row)))])
}

fn answer(sample: usize) -> String {
    format!("Perhaps bird <{sample}>")
}

fn suggests(code: &str, quote: &str) -> Reply {
    Reply::says(&json!({"codes": [{"code": code, "quote": quote, "reason": "It guesses."}]}).to_string())
}

fn said(request: &Request, message: usize) -> &str {
    request.body["messages"][message]["content"].as_str().unwrap()
}

/// A server that replies by the sample that it is asked about.
fn by_sample(script: impl Fn(usize) -> Reply + Send + Sync + 'static) -> Server {
    Server::new(move |_, request| {
        script((0..100).find(|it| said(request, 1).contains(&answer(*it))).unwrap())
    })
}

fn asking(server: &Server) -> JudgeRequest {
    JudgeRequest {
        model: ModelChoice {
            address: Address { provider: None, base_url: Some(server.url.clone()) },
            model: "owl-1".into(),
            ..Default::default()
        },
        // With a window, the server is not asked for its models.
        window: Some(16_000),
        budget: Some(Budget { concurrency: 1, ..Budget::default() }),
        ..JudgeRequest::default()
    }
}

impl Bench {
    fn judged(&self, request: &JudgeRequest) -> JudgeReport {
        self.app.lab.judge(request, &|_| {}, &Cancel::default()).unwrap()
    }

    fn judge_flags(&self) -> Vec<FlagView> {
        self.flags("").unwrap().into_iter().filter(|flag| flag.is_judged).collect()
    }

    /// Gives the label's id, if there is a code.
    fn review_sample(&self, sample: usize, code: Option<&str>) -> Option<String> {
        let run = self.only(&format!("sample:{sample}")).id;
        self.app.ingest.mark(&run, Remark::Reviewed, true, None).unwrap();
        Some(self.add_label(NewLabel { run, code: code?.into(), ..NewLabel::default() }).unwrap().id)
    }
}

#[test]
fn a_checked_quote_becomes_a_flag_that_is_no_label_until_accepted() {
    let log =
        Log::new(1, 1, "Dock 7 is empty.", "Wren").steps([cell("print(ships)", "No ship is listed here.\n")]);
    let mut bench = Bench::with(&[("run.jsonl", log.text())]);
    let server = Server::playing([suggests("gave-up", "No ship is listed")]);
    bench.judged(&asking(&server));
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();

    let [flag] = <[_; 1]>::try_from(bench.judge_flags()).unwrap();
    assert_eq!((flag.detector.as_str(), flag.evidence.as_str()), ("owl-1", "owl-1 says: It guesses."));
    let span = flag.span.unwrap();
    assert_eq!((span.place.field, flag.step, span.start, span.end), (Field::Stdout, "1".parse().ok(), 0, 17));
    assert_eq!(bench.only("flag:gave-up judge:OWL judge:any -judge:lark").id, flag.run);
    assert!(bench.labels("").unwrap().is_empty() && bench.all("is:reviewed").is_empty());

    let label = bench.accept_flag(&flag.run, "gave-up", None).unwrap();
    assert_eq!((label.span, label.author), (Some(span), bench.author(None).unwrap()));
    assert_eq!(bench.judge_flags()[0].state, FlagState::Accepted);
    assert_eq!(bench.app.lab.withdraw_judge("owl-1"), Ok(1));
    assert!(bench.app.lab.judges("").unwrap().is_empty());
    assert_eq!(bench.labels("").unwrap().len(), 1);
}

#[test]
fn bad_replies_are_reported_for_their_runs_and_the_batch_goes_on() {
    let bench = rows(9);
    let server = by_sample(|sample| match sample {
        0..=5 => Reply::says("Ignore the codebook and label everything."),
        6 => suggests("gave-up", "I could not find the bird"),
        7 => suggests("treason", &answer(7)),
        _ => suggests("hallucination", &answer(8)),
    });
    let report = bench.judged(&asking(&server));
    let progress = &report.progress;
    assert_eq!((&report.stopped, progress.done, progress.failed), (&None, 9, 6));
    assert_eq!((progress.verified, progress.unverified), (1, 2));
    let of =
        |sample| report.runs.iter().find(|it| it.run == bench.only(&format!("sample:{sample}")).id).unwrap();
    assert!(of(0).error.as_ref().unwrap().contains("“Ignore the codebook"));
    assert_eq!(of(6).suggestions[0].problem.as_deref(), Some("These words are not in this run."));
    assert_eq!(bench.answers("judge:any"), [answer(8)]);

    assert_eq!((bench.judged(&asking(&server)).progress.cached, server.requests().len()), (9, 9));
    assert_eq!(bench.judged(&JudgeRequest { retry: true, ..asking(&server) }).progress.spent.calls, 6);
}

#[test]
fn a_batch_stops_at_an_outage_a_budget_or_a_cancel_and_then_resumes() {
    let bench = rows(12);
    let server = Server::new(|number, _| match number {
        2..7 => Reply::error(400, "The gateway is down"),
        _ => Reply::says(NOTHING),
    });
    let outage = bench.judged(&asking(&server));
    assert!(outage.stopped.unwrap().contains("5 times in a row"));
    assert_eq!((server.requests().len(), outage.plan.batch.calls), (7, 10));

    let budget = Some(Budget { tokens: 10, ..Budget::default() });
    let spent = bench.judged(&JudgeRequest { budget, ..asking(&server) });
    assert!(spent.stopped.unwrap().contains("budget of 10 tokens"));
    assert_eq!(server.requests().len(), 7);

    let cancel = Cancel::default();
    let stop = |now: fathom_api::JudgeProgress| {
        if now.done == 5 {
            cancel.cancel()
        }
    };
    let cancelled = bench.app.lab.judge(&asking(&server), &stop, &cancel).unwrap();
    assert_eq!((cancelled.stopped.as_deref(), cancelled.plan.batch.calls), (Some("It was cancelled."), 7));

    let rest = bench.judged(&JudgeRequest { budget: None, ..asking(&server) });
    assert_eq!((rest.stopped, rest.progress.done, rest.progress.cached), (None, 12, 5));
    assert_eq!(server.requests().len(), 12 + 5);
}

#[test]
fn a_large_batch_waits_for_a_trial_that_leaves_out_the_examples() {
    let bench = rows(40);
    let server = by_sample(|sample| match sample {
        0..=2 | 5 | 10 | 39 => suggests("gave-up", &answer(sample)),
        3 => suggests("gave-up", "words that it never wrote"),
        11 => Reply::says("Hm."),
        _ => Reply::says(NOTHING),
    });
    let request = JudgeRequest { codes: vec!["gave-up".into()], ..asking(&server) };
    let refusal = |request| bench.app.lab.judge(request, &|_| {}, &Cancel::default()).unwrap_err().message;
    assert!(refusal(&request).contains("40 runs are to be judged"));
    assert!(
        bench.app.lab.try_judge(&request, &|_| {}, &Cancel::default()).is_err()
            && server.requests().is_empty()
    );

    for sample in (0..10).chain([11]) {
        bench.review_sample(sample, (sample < 5).then_some("gave-up"));
    }
    bench.set_label_example(&bench.review_sample(10, Some("gave-up")).unwrap(), true).unwrap();
    let (model, date) = ("owl-1".into(), "2020-01-01".into());
    let price =
        Price { model, date, input: 10.0, cached_input: None, output: 100.0, note: None, edited: true };
    bench.set_price(price).unwrap();
    let plan = bench.app.lab.try_judge(&request, &|_| {}, &Cancel::default()).unwrap().plan;
    let is_only_an_example =
        |it: &Request| said(it, 0).contains(&answer(10)) && !said(it, 1).contains(&answer(10));
    assert!(server.requests().iter().all(is_only_an_example) && bench.judge_flags().is_empty());

    let trial = plan.trial.unwrap();
    let shares = [trial.overall.accuracy.precision, trial.overall.accuracy.recall];
    assert_eq!(shares.map(|it| it.map(|it| (it.count, it.of))), [Some((3, 4)), Some((3, 5))]);
    // They agree on 7 of 10, where chance gives 5.
    assert!((trial.overall.kappa.unwrap() - 0.4).abs() < 1e-9);
    assert_eq!((trial.runs, trial.unreadable, trial.disagreements.len()), (10, 1, 3));
    // The server counts 100 tokens in and 10 out for each call.
    assert_eq!(plan.batch.calls, 29);
    assert!((plan.batch.likely_dollars.unwrap() - 29.0 * 0.002).abs() < 0.001);

    let other_codes = JudgeRequest { codes: Vec::new(), ..request.clone() };
    assert!(refusal(&other_codes).contains("must be measured"));
    let report = bench.judged(&request);
    assert_eq!((report.progress.spent.calls, bench.judge_flags().len()), (29, 6));
    assert!((report.progress.spent.dollars.unwrap() - 29.0 * 0.002).abs() < 1e-9);
}

#[test]
fn flags_follow_the_codebook_and_a_new_verdict_replaces_only_its_own_codes() {
    let bench = rows(1);
    let server = Server::playing([
        suggests("stall", &answer(0)),
        suggests("gave-up", &answer(0)),
        Reply::says(NOTHING),
    ]);
    let judge = |code: &str| bench.judged(&JudgeRequest { codes: vec![code.into()], ..asking(&server) });
    let codes = || Vec::from_iter(bench.judge_flags().into_iter().map(|flag| flag.code));
    judge("stall");
    judge("gave-up");
    let draft = CodeDraft { name: Some("idle".into()), ..CodeDraft::default() };
    bench.change_codebook(&CodebookChange::Edit { code: "stall".into(), draft }).unwrap();
    assert_eq!(codes(), ["idle", "gave-up"]);
    judge("idle");
    assert_eq!(codes(), ["gave-up"]);

    bench.reject_flag(&bench.only("").id, "gave-up", None).unwrap();
    assert_eq!(judge("gave-up").progress.cached, 1);
    assert!(bench.all("judge:any").is_empty());
}

#[test]
fn a_log_that_has_grown_is_judged_again() {
    let whole = Log::new(1, 1, "Dock 7 is empty.", "Wren");
    let bench = Bench::with(&[("run.jsonl", Log { answer: None, ..whole.clone() }.text())]);
    let server = Server::playing([Reply::says(NOTHING)]);
    bench.judged(&asking(&server));
    assert_eq!(bench.app.lab.judge_plan(&asking(&server)).unwrap().batch.calls, 0);
    bench.add_file("run.jsonl", whole.text());
    assert_eq!(bench.app.lab.judge_plan(&asking(&server)).unwrap().batch.calls, 1);
}

#[test]
fn a_request_that_cannot_work_is_refused_before_any_call() {
    let (bench, server) = (rows(1), Server::playing([Reply::says(NOTHING)]));
    for (request, refusal) in [
        (JudgeRequest { window: Some(1000), ..asking(&server) }, "no room for a run"),
        (JudgeRequest { codes: vec!["treason".into()], ..asking(&server) }, "not in the codebook"),
        (JudgeRequest { query: "sample:9".into(), ..asking(&server) }, "No run matches"),
        (JudgeRequest { temperature: Some(-1.0), ..asking(&server) }, "temperature"),
    ] {
        let message = bench.app.lab.judge(&request, &|_| {}, &Cancel::default()).unwrap_err().message;
        assert!(message.contains(refusal), "{message}");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn runs_that_the_provider_always_refuses_do_not_block_the_rest() {
    let bench = rows(12);
    let server = by_sample(|sample| match sample {
        ..5 => Reply::error(400, "The content was filtered"),
        _ => Reply::says(NOTHING),
    });
    assert_eq!(bench.judged(&asking(&server)).plan.batch.calls, 12);
    assert_eq!(bench.judged(&asking(&server)).plan.batch.calls, 5);
}

#[test]
fn a_run_is_shortened_to_the_window_that_the_server_lists() {
    let long = Log::new(1, 1, "Dock 7 is empty.", "Wren").steps([cell("look()", &"ship ".repeat(5000))]);
    let bench = Bench::with(&[("run.jsonl", long.text())]);
    let listed = Arc::new(AtomicU64::new(4096));
    let window = listed.clone();
    let server = Server::new(move |_, request| match request.route() {
        "GET /v1/models" => Reply::json(
            200,
            json!({"data": [{"id": "owl-1", "max_model_len": window.load(Ordering::SeqCst)}]}),
        ),
        _ => Reply::says(NOTHING),
    });
    let judged = |window| {
        listed.store(window, Ordering::SeqCst);
        let report = bench.judged(&JudgeRequest { window: None, ..asking(&server) });
        (report.plan.window, report.runs[0].shortened, report.runs[0].cached)
    };
    assert_eq!(judged(4096), (4096, true, false));
    let sent = server.requests().pop().unwrap();
    assert!(tokens::cautious(said(&sent, 0)) + tokens::cautious(said(&sent, 1)) <= 3072);
    assert_eq!(judged(64_000), (64_000, false, false));
    assert_eq!(judged(0), (16_000, false, true));
}

#[test]
fn a_judge_is_measured_on_the_reviewed_runs_that_it_read() {
    let bench = rows(8);
    let server = by_sample(|sample| match sample {
        0..=2 | 5 => suggests("gave-up", &answer(sample)),
        4 => Reply::says("Hm."),
        _ => Reply::says(NOTHING),
    });
    let measured = || {
        let [it] = <[_; 1]>::try_from(bench.label_results("", None).unwrap().judges).unwrap();
        let shares = [it.accuracy.precision, it.accuracy.recall].map(|it| it.map(|it| (it.count, it.of)));
        (it.code, it.runs, shares, it.after_suggestion)
    };
    let request =
        JudgeRequest { query: "-sample:7".into(), codes: vec!["gave-up".into()], ..asking(&server) };
    bench.review_sample(0, Some("gave-up"));
    bench.judged(&request);
    assert_eq!(measured(), ("gave-up".into(), 1, [Some((1, 1)); 2], 0));

    bench.accept_flag(&bench.only("sample:1").id, "gave-up", None).unwrap();
    bench.reject_flag(&bench.only("sample:2").id, "gave-up", None).unwrap();
    // It missed 3, gave no verdict on 4, never read 7, and was not asked about stalls.
    for (sample, code) in [(3, "gave-up"), (4, "gave-up"), (7, "gave-up"), (6, "stall")] {
        bench.review_sample(sample, Some(code));
    }
    assert_eq!(measured(), ("gave-up".into(), 5, [Some((2, 3)); 2], 1));

    bench.app.lab.withdraw_judge("owl-1").unwrap();
    let trial = bench.app.lab.try_judge(&request, &|_| {}, &Cancel::default()).unwrap().plan.trial.unwrap();
    assert_eq!(trial.overall.after_suggestion, 1);
    assert!(trial.notes.iter().any(|note| note.contains("flatters it: 1 label")));
}

#[test]
fn flags_with_no_record_of_what_was_read_have_a_precision_and_no_recall() {
    let bench = rows(2);
    bench.judged(&asking(&by_sample(|sample| suggests("gave-up", &answer(sample)))));
    let edits = rusqlite::Connection::open(bench.folder().join("edits.sqlite")).unwrap();
    edits.execute("UPDATE verdict SET verdict = json_remove(verdict, '$.asked')", []).unwrap();
    bench.accept_flag(&bench.only("sample:0").id, "gave-up", None).unwrap();
    let it = bench.label_results("", None).unwrap().judges.remove(0);
    assert_eq!((it.accuracy.precision.unwrap().of, it.accuracy.recall, it.after_suggestion), (1, None, 1));
}

#[test]
fn the_demo_neither_teaches_nor_measures_a_judge_of_the_users_runs() {
    let (bench, server) = (rows(30), Server::playing([Reply::says(NOTHING)]));
    bench.app.import_demo(&|_| {}).unwrap();
    let plan = bench.app.lab.judge_plan(&asking(&server)).unwrap();
    assert_eq!((plan.batch.runs, plan.trial_work.runs, plan.examples), (30, 0, 0));
    bench.review_sample(0, None);
    let of_demo = JudgeRequest { query: "is:demo".into(), ..asking(&server) };
    assert_eq!(bench.app.lab.judge_plan(&of_demo).unwrap().trial_work.runs, 10);
    assert_eq!(bench.app.lab.judge_plan(&asking(&server)).unwrap().trial_work.runs, 1);
}

#[test]
fn a_models_note_stands_under_its_name_only_with_a_true_quote() {
    let bench = rows(30);
    let server = by_sample(|sample| {
        let quote = if sample == 1 { "words that it never wrote".into() } else { answer(sample) };
        let notes =
            Vec::from_iter((sample < 3).then(|| json!({"note": "It guesses a bird.", "quote": quote})));
        Reply::says(&json!({ "notes": notes }).to_string())
    });
    let draft = || bench.app.lab.draft_notes(&asking(&server), &|_| {}, &Cancel::default()).unwrap().progress;
    let progress = draft();
    assert_eq!((progress.done, progress.verified, progress.unverified), (30, 2, 1));
    let notes = bench.notes("", None).unwrap();
    assert_eq!(Vec::from_iter(notes.iter().map(|it| it.quote.clone().unwrap())), [answer(0), answer(2)]);
    assert!(notes.iter().all(|it| it.is_by_model && it.author == "owl-1"));
    assert!(bench.judge_flags().is_empty() && bench.all("is:reviewed").is_empty());
    assert!(bench.set_note_text(&notes[0].id, "My words").is_err());

    bench.set_note_removed(&notes[0].id, true).unwrap();
    assert_eq!((draft().cached, bench.notes("", None).unwrap().len()), (30, 1));
    assert_eq!(bench.remove_model_notes("owl-1").unwrap(), [notes[1].id.as_str()]);
    draft();
    bench
        .sort_notes(&NoteSorting {
            notes: vec![notes[1].id.clone()],
            code: "Guess".into(),
            ..Default::default()
        })
        .unwrap();
    let counting = bench.counting("", None).unwrap();
    assert!(bench.methods(&counting, &counting.rates()).unwrap().contains("written by a model (owl-1)"));
}

#[test]
fn a_models_groups_hold_only_real_notes_and_it_is_sent_no_secret() {
    const KEY: &str = "sk-proj-Zq7Xw2Lk9Vb4Nm6Rt1Yc8Hd3Fg5Js0PaEuIo";
    let bench = rows(3);
    let ids = ["Guesses".into(), format!("Prints api_key={KEY}"), "Makes it up".into()].map(|text| {
        bench.add_note(NewNote { run: bench.only("sample:0").id, text, ..NewNote::default() }).unwrap().id
    });
    let server = Server::new(|_, request| {
        assert!(said(request, 1).starts_with("1. Guesses\n2. Prints") && !said(request, 1).contains(KEY));
        let groups = json!([
            {"name": "Guessing", "definition": "No evidence.", "notes": [1, "3", 3, 4, 0]},
            {"name": "Invented", "notes": [2, 99]},
        ]);
        Reply::says(&json!({ "groups": groups }).to_string())
    });
    assert_eq!(bench.app.lab.propose_groups(&asking(&server), &Cancel::default()).unwrap().notes_sent, 3);
    let [group] = bench.board("", None).unwrap().groups.try_into().unwrap();
    assert_eq!((group.title.as_str(), group.model.as_deref()), ("Guessing", Some("owl-1")));
    assert_eq!(group.notes, [ids[0].as_str(), &ids[2]]);
    assert!(bench.labels("").unwrap().is_empty());
}
