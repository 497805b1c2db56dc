//! Queues of re-runs.

use std::sync::atomic::{AtomicUsize, Ordering};

use fathom_api::report::Look;
use fathom_api::{
    Address, App, Changes, FigureKind, FigureRequest, Page, RerunEvent, Sort, Sweep, SweepEvent, SweepPlan,
    SweepSource, SweepTotals,
};
use fathom_engine::Strategy;
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, RunSummary};

use crate::lab::{Lab, prompts, replying};
use crate::server::{Reply, Server};
use crate::strategies::reader;

pub fn plan(server: &Server, depths: &[u32], repeats: u32) -> SweepPlan {
    SweepPlan {
        from: SweepSource::Query { query: String::new() },
        demo: false,
        address: Address { provider: None, base_url: Some(server.url.clone()) },
        model: "tiny".into(),
        depths: depths.to_vec(),
        strategies: Vec::new(),
        repeats,
        design: Default::default(),
        pins_step: false,
        parallel: Some(1),
        max_steps: None,
        context_file: None,
        changes: Changes::default(),
        total_dollars: SweepPlan::USUAL_TOTAL_DOLLARS,
        total_dollars_are_given: false,
        total_tokens: None,
    }
}

pub fn work(app: &App, number: u32, total_dollars: Option<f64>) -> Sweep {
    let totals = SweepTotals { dollars: total_dollars, ..SweepTotals::default() };
    app.lab.run_sweep(number, None, totals, &PythonSandbox::new(), &|_| {}, &Cancel::default()).unwrap()
}

fn runs(app: &App, sweep: &Sweep) -> Vec<RunSummary> {
    app.study.runs(&sweep.query, Sort::default(), Page::ALL).unwrap().runs
}

#[test]
fn a_sweep_goes_on_after_its_process_died_and_makes_no_run_twice() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::says("FINAL(a)")]));
    let number = lab.app.lab.create_sweep(plan(&server, &[0, 1, 2], 2)).unwrap().number;
    let finished = AtomicUsize::new(0);
    let die = |event: SweepEvent| {
        let SweepEvent::Run { event } = event else { return };
        if matches!(*event, RerunEvent::Finished { .. }) && finished.fetch_add(1, Ordering::SeqCst) == 1 {
            assert!(lab.app.lab.sweep(number).unwrap().running);
            assert!(lab.app.lab.remove_sweep(number).unwrap_err().message.contains("is running"));
            std::panic::resume_unwind(Box::new("died"));
        }
    };
    let dying = || {
        lab.app.lab.run_sweep(
            number,
            None,
            SweepTotals::default(),
            &PythonSandbox::new(),
            &die,
            &Cancel::default(),
        )
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(dying)).unwrap_err();
    assert_eq!(finished.load(Ordering::SeqCst), 2);

    let app = App::open(lab.study.folder()).unwrap();
    let left = app.lab.sweeps().unwrap().remove(0);
    assert_eq!((left.total, left.done, left.running), (6, 1, false));
    let sweep = work(&app, number, None);
    assert_eq!((sweep.done, sweep.waiting, &sweep.paused_because, server.requests().len()), (6, 0, &None, 6));
    let groups = app.study.overview(&sweep.query).unwrap().groups;
    assert_eq!(groups.iter().map(|group| group.conditions.len()).sum::<usize>(), 3);
    app.lab.remove_sweep(number).unwrap();
    assert_eq!((app.lab.sweeps().unwrap().len(), runs(&app, &sweep).len()), (0, 6));
}

#[test]
fn a_sweep_pauses_for_an_outage_and_for_its_budget() {
    let lab = Lab::with_context();
    let down = Reply::error(401, "Who are you?");
    let server = Server::playing([down.clone(), down.clone(), down, Reply::says("a")]);
    lab.price("tiny", 100.0);
    let number = lab
        .app
        .lab
        .create_sweep(SweepPlan { total_dollars: 0.025, ..plan(&server, &[0], 5) })
        .unwrap()
        .number;
    let sweep = work(&lab, number, None);
    assert!(sweep.done == 0 && sweep.paused_because.unwrap().starts_with("3 runs in a row failed"));
    let sweep = work(&lab, number, None);
    assert!(sweep.done == 2 && sweep.paused_because.unwrap().contains("budget"));
    let sweep = work(&lab, number, Some(1.0));
    assert_eq!((sweep.done, runs(&lab, &sweep).len()), (5, 5));
    assert!((sweep.dollars.unwrap() - 0.05).abs() < 1e-9);
}

#[test]
fn what_cannot_run_is_said_before_the_sweep_and_a_secret_address_is_not_stored() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::says("a")]));
    let table = lab.folder.path().join("results.csv");
    std::fs::write(&table, "id,question,answer,score\n7,Why?,So,1\n").unwrap();
    lab.app.ingest.import(&[table], &|_| {}, &Cancel::default()).unwrap();
    let preview = lab.app.lab.preview_sweep(&plan(&server, &[0], 2)).unwrap();
    assert_eq!((preview.runs, preview.skipped[0].runs), (2, 2));
    let sweep = work(&lab, lab.app.lab.create_sweep(plan(&server, &[0], 2)).unwrap().number, None);
    assert_eq!((sweep.done, sweep.waiting, sweep.skipped), (2, 0, preview.skipped));

    let address = Address { provider: None, base_url: Some(format!("{}?key=secret", server.url)) };
    for (plan, reason) in [
        (SweepPlan { address, ..plan(&server, &[0], 1) }, "may not have a query"),
        (plan(&server, &[0, 1], 5000), "at most 10,000 runs"),
        (SweepPlan { strategies: vec![Strategy::Rag], ..plan(&server, &[1], 1) }, "Only the rlm"),
    ] {
        assert!(lab.app.lab.create_sweep(plan).unwrap_err().message.contains(reason), "{reason}");
    }
}

#[test]
fn one_sweep_over_all_strategies_fills_every_view_of_repeats() {
    let (lab, plain_calls) = (Lab::with_context(), AtomicUsize::new(0));
    let server = replying(move |prompt| {
        let is_plain = !["Answer:", "Turn 1/", "NOTHING", "Split"].iter().any(|sign| prompt.contains(sign));
        if is_plain && plain_calls.fetch_add(1, Ordering::SeqCst) % 3 == 0 {
            Reply::says("gamma")
        } else {
            reader(prompt)
        }
    });
    lab.price("tiny", 1.0);
    let request = lab.asking(&server, "Grain. The secret word is beta.", Changes::default());
    let plan = SweepPlan {
        from: SweepSource::NewQuestion,
        strategies: Strategy::ALL.to_vec(),
        context_file: request.context_file,
        changes: request.changes,
        ..plan(&server, &[], 9)
    };
    let sweep = work(&lab, lab.app.lab.create_sweep(plan).unwrap().number, None);
    assert_eq!((sweep.done, prompts(&server).len()), (63, 9 * (1 + 1 + 2 + 1 + 5 + 1 + 22)));

    let conditions = lab.study.repeats(&sweep.query, 0.1).unwrap();
    assert_eq!(conditions.len(), 7);
    for condition in conditions {
        let (repeats, is_plain) =
            (condition.repeats, condition.condition.label.to_lowercase().contains("plain"));
        assert_eq!((repeats.samples, repeats.runs), (1, 9));
        assert_eq!(
            repeats.failure.unwrap().count,
            if is_plain { 3 } else { 0 },
            "{}",
            condition.condition.label
        );
        let best_of_3 = if is_plain { 1.0 - (3.0 * 2.0 * 1.0) / (9.0 * 8.0 * 7.0) } else { 1.0 };
        assert!((repeats.by_k[2].pass - best_of_3).abs() < 1e-9);
    }
    for kind in [FigureKind::Spread, FigureKind::PassAtK, FigureKind::ScoreCost] {
        let request = FigureRequest { kind, query: sweep.query.clone(), look: Look::Paper, size: None };
        let svg = lab.app.publish.figure(&request).unwrap().drawing.svg.to_lowercase();
        assert!(Strategy::ALL[1..].iter().all(|strategy| svg.contains(strategy.name())), "{kind:?}");
    }
    // The scripted RLM answers at its first step, unseen.
    let is_flagged =
        |run: &fathom_trace::RunSummary| !run.flags.is_empty() && run.method.as_deref() != Some("rlm");
    let flagged = runs(&lab, &sweep).into_iter().filter(is_flagged);
    let made_up = (Some("gamma".to_owned()), vec!["hallucination".to_owned()]);
    assert_eq!(Vec::from_iter(flagged.map(|run| (run.answer, run.flags))), vec![made_up; 3]);
}

#[test]
fn a_run_that_the_total_cuts_short_is_no_failure() {
    let lab = Lab::with_context();
    let working = Reply::says("```repl\npass\n```");
    let server = Server::playing([working.clone(), working, Reply::says("FINAL(a)")]);
    lab.price("tiny", 100.0);
    let number = lab
        .app
        .lab
        .create_sweep(SweepPlan { total_dollars: 0.025, ..plan(&server, &[1], 1) })
        .unwrap()
        .number;
    let paused = work(&lab, number, None);
    assert!(paused.done == 0 && paused.paused_because.unwrap().contains("budget"));
    let sweep = work(&lab, number, Some(1.0));
    let mut endings = Vec::from_iter(runs(&lab, &sweep).iter().map(|run| run.ending.name()));
    endings.sort();
    assert_eq!((sweep.done, endings), (1, vec!["answered", "cancelled"]));
}
