//! A change beside its control, and the search for a decisive step.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fathom_api::analysis::diff::diff;
use fathom_api::{
    App, Changes, Design, ForkAt, Page, RerunRequest, Sort, StorySubject, SweepPlan, SweepSource, SweepTotals,
};
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Field};
use serde_json::json;

use crate::code;
use crate::lab::{Lab, replying};
use crate::server::{Reply, Server};
use crate::sweeps::{plan, work};

/// Ten steps that end wrong. Step 6 sets `word` to the wrong one.
fn wrong_run(lab: &Lab) -> String {
    let step = |number: usize| match number {
        6 => code("word = 'alpha'\nprint('chose', word)"),
        10 => Reply::says("FINAL_VAR(word)"),
        _ => code(&format!("print('step', {number})")),
    };
    let server = Server::playing(Vec::from_iter((1..=10).map(step)));
    let changes = Changes { expected: Some("beta".into()), ..Changes::default() };
    lab.done(RerunRequest { max_steps: Some(12), ..lab.changed(&server, changes) }).0.id
}

/// Right four times in five unless the history holds the wrong choice, and then one time in twenty.
fn chancy() -> Server {
    let counts = [AtomicUsize::new(0), AtomicUsize::new(0)];
    replying(move |prompt| {
        let is_misled = prompt.contains("chose alpha");
        let number = counts[usize::from(is_misled)].fetch_add(1, Ordering::Relaxed);
        let is_right = if is_misled { number % 20 == 9 } else { number % 5 != 2 };
        Reply::says(if is_right { "FINAL(beta)" } else { "FINAL(alpha)" })
    })
}

fn of_run(server: &Server, run: &str, design: Design, repeats: u32) -> SweepPlan {
    SweepPlan {
        from: SweepSource::Run { run: run.into() },
        design,
        parallel: None,
        ..plan(server, &[], repeats)
    }
}

fn run_sweep(app: &App, plan: SweepPlan) -> fathom_api::Sweep {
    work(app, app.lab.create_sweep(plan).unwrap().number, None)
}

#[test]
fn a_bisection_names_the_step_once_it_has_forks_enough_and_a_story_cites_it() {
    let (lab, server) = (Lab::with_context(), chancy());
    let run = wrong_run(&lab);
    let plan = SweepPlan { pins_step: true, ..of_run(&server, &run, Design::Bisection, 5) };
    let changes =
        Changes { question: Some("Another?".into()), expected: Some("b".into()), ..Changes::default() };
    let refusal = lab.app.lab.create_sweep(SweepPlan { changes, ..plan.clone() }).unwrap_err();
    assert!(refusal.message.contains("keeps the run's question"));
    let sweep = run_sweep(&lab, plan);
    let early = sweep.bisection.unwrap();
    assert!(
        early.decisive_step.is_none() && early.sentence.starts_with("No step is named"),
        "{}",
        early.sentence
    );
    assert!(lab.app.lab.pin_decisive_step(sweep.number).is_err());

    let more = SweepTotals { more_forks: Some(35), ..SweepTotals::default() };
    let sweep =
        lab.app.lab.run_sweep(sweep.number, None, more, &PythonSandbox::new(), &|_| {}, &Cancel::default());
    let sweep = sweep.unwrap();
    assert_eq!((sweep.done, sweep.paused_because, sweep.losses), (40, None, None));
    let found = sweep.bisection.unwrap();
    assert_eq!(found.caveats, [""; 0]);
    assert!(found.sentence.starts_with("Step 6 is decisive"), "{}", found.sentence);
    assert_eq!((found.steps.iter().map(|it| it.forks.tries).sum::<u32>(), server.requests().len()), (40, 40));

    let story = json!(lab.publish.draft_story(&StorySubject::Run { run }).unwrap()).to_string();
    assert!(
        story.contains("A test puts the turning point") && story.contains("tries ended right"),
        "{story}"
    );
}

#[test]
fn an_edit_is_tested_against_unedited_forks_and_its_diff_parts_at_the_edit() {
    let lab = Lab::with_context();
    let run = wrong_run(&lab);
    let controls = AtomicUsize::new(0);
    let server = replying(move |prompt| {
        let is_right = prompt.contains("chose beta") || controls.fetch_add(1, Ordering::Relaxed) < 2;
        Reply::says(if is_right { "FINAL(beta)" } else { "FINAL(alpha)" })
    });
    let unchanged = of_run(&server, &run, Design::Controlled, 10);
    assert!(
        lab.app.lab.create_sweep(unchanged.clone()).unwrap_err().message.starts_with("Nothing is changed")
    );
    let fork =
        ForkAt { step: 6, code: Some(vec!["word = 'beta'\nprint('chose', word)".into()]), message: None };
    let changes = Changes { fork: Some(fork), ..Changes::default() };
    let effect = run_sweep(&lab, SweepPlan { changes, ..unchanged }).effects.remove(0);
    assert_eq!(effect.sentence, "With this edit 10 of 10 were right, without it 2 of 10 (p < 0.001).");

    let load = |id: &str| lab.study.load(id).unwrap().run.clone();
    for other in [&run, &effect.control.runs[0].id] {
        let diff = diff(&load(other), &load(&effect.changed.runs[0].id), true);
        assert_eq!((diff.first_difference.b, diff.parting_row), (Some(6), Some(5)));
        let edit = &diff.rows[5].side_b.as_ref().unwrap().evidence[0];
        assert!(edit.field == Field::Code && edit.segments.iter().any(|it| it.text.contains("beta")));
    }
}

#[test]
fn a_changed_setting_is_tested_against_the_originals_and_never_against_the_run_that_failed() {
    let lab = Lab::with_context();
    let server = Server::new(|_, request| {
        Reply::says(if request.body["temperature"] == 0.5 { "FINAL(beta)" } else { "FINAL(a)" })
    });
    let changes = Changes { temperature: Some(0.5), expected: Some("beta".into()), ..Changes::default() };
    let sweep =
        run_sweep(&lab, SweepPlan { changes, ..of_run(&server, &lab.original.id, Design::Controlled, 4) });
    assert_eq!(
        sweep.effects[0].sentence,
        "With this change 4 of 4 were right, without it 0 of 4 (p = 0.029)."
    );
}

#[test]
fn the_demo_suggests_an_edit_and_tests_it_with_no_key() {
    let folder = tempfile::tempdir().unwrap();
    let app = App::open(folder.path()).unwrap();
    app.ingest.import_samples(&|_| {}).unwrap();
    let run =
        app.study.runs("source:refunds_depth2.jsonl", Sort::default(), Page::ALL).unwrap().runs.remove(0).id;
    let fork = ForkAt { step: 3, code: app.lab.step_source(&run, 3).unwrap().suggested_code, message: None };
    let unused = Server::playing([Reply::error(400, "unused")]);
    let changes = Changes { fork: Some(fork), ..Changes::default() };
    let sweep =
        run_sweep(&app, SweepPlan { demo: true, changes, ..of_run(&unused, &run, Design::Controlled, 4) });
    assert_eq!(sweep.effects[0].sentence, "With this edit 4 of 4 were right, without it 0 of 4 (p = 0.029).");

    let [selection] = app.study.select([""]).unwrap();
    let of =
        |ids: &[&String]| Vec::from_iter(selection.trials().into_iter().filter(|it| ids.contains(&&it.id)));
    let reruns = Vec::from_iter(sweep.effects[0].changed.runs.iter().map(|it| &it.id));
    let compared = selection.experiment.comparison([&of(&[&run]), &of(&reruns)], ["a", "b"]);
    assert_eq!((compared.fixed, compared.p_value, compared.test), (1, None, None));
    assert!(compared.summary.contains("There is no test"));
}

#[test]
fn runs_go_several_at_a_time_and_together_keep_to_the_total() {
    let lab = Lab::with_context();
    let (now, most) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let server = Server::new(move |number, _| {
        seen.fetch_max(now.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        // After the first, which goes alone, a request is held until three are open.
        for _ in (0..3000).take_while(|_| number > 0 && seen.load(Ordering::SeqCst) < 3) {
            std::thread::sleep(Duration::from_millis(10));
        }
        now.fetch_sub(1, Ordering::SeqCst);
        Reply::says("a")
    });
    let sweep = run_sweep(&lab, SweepPlan { parallel: Some(3), ..plan(&server, &[0], 8) });
    assert_eq!((sweep.done, sweep.tokens, most.load(Ordering::SeqCst)), (8, 8 * 110, 3));

    lab.price("tiny", 100.0);
    let sweep =
        run_sweep(&lab, SweepPlan { parallel: Some(4), total_dollars: 0.255, ..plan(&server, &[0], 40) });
    assert!(sweep.done == 25 && sweep.dollars.unwrap() <= 0.255, "{} for {:?}", sweep.done, sweep.dollars);
}
