//! Each strategy against a scripted provider: the calls that it makes, and its answer.

use std::sync::atomic::{AtomicUsize, Ordering};

use fathom_api::{Changes, OtherModel, RerunRequest};
use fathom_engine::{Budget, Strategy, tokens};
use fathom_trace::{ConfidenceBasis, Ending, Run};
use serde_json::json;

use crate::answers;
use crate::lab::{Lab, by, prompts, replying, text_of};
use crate::server::{Reply, Server};

const FACT: &str = "The secret word is beta.";

/// The fact, two thirds of the way through so many lines of other text.
fn haystack(lines: usize) -> String {
    let line = |n: usize| {
        if n == lines * 2 / 3 {
            format!("{FACT}\n")
        } else {
            format!("Ledger entry {n} records a shipment of plain grain.\n")
        }
    };
    (0..lines).map(line).collect()
}

/// One call at a time, so that the replies arrive in their order.
fn in_turn(strategy: Strategy) -> Changes {
    Changes { budget: Some(Budget { concurrency: 1, ..Budget::default() }), ..by(strategy) }
}

fn saying(replies: &[&str]) -> Server {
    Server::playing(Vec::from_iter(replies.iter().map(|text| Reply::says(text))))
}

fn notes(run: &Run) -> String {
    Vec::from_iter(run.steps.iter().filter_map(|step| step.note.as_deref())).join(" ")
}

/// Plays every strategy, and knows the answer only where it is shown the fact.
pub fn reader(prompt: &str) -> Reply {
    let knows = prompt.contains(FACT);
    match () {
        () if prompt.contains("Turn 1/") => answers("context.split('secret word is ')[1][:4]"),
        () if prompt.contains("the one word NOTHING") => Reply::says(if knows { FACT } else { "Nothing." }),
        () if prompt.contains("Split the problem") => {
            Reply::says(r#"[{"goal": "A?"}, {"goal": "B?"}, {"goal": "C?"}]"#)
        }
        () if !prompt.contains("Answer:") => Reply::says("beta"),
        () => Reply::says(if knows { "Answer: beta\nConfidence: 0.95" } else { "Answer: unknown" }),
    }
}

#[test]
fn chunking_asks_every_chunk_and_passes_on_what_mattered() {
    let lab = Lab::with_context();
    let server =
        replying(
            |prompt| if prompt.starts_with("Part 1 of") { Reply::error(400, "no") } else { reader(prompt) },
        );
    let (text, changes) = (haystack(100), Changes { chunk_chars: Some(1100), ..by(Strategy::Chunking) });
    let (summary, run) = lab.done(lab.asking(&server, &text, changes));
    let sent = prompts(&server);
    assert_eq!((summary.answer.as_deref(), summary.sub_call_count, sent.len()), (Some("beta"), 5, 6));
    assert_eq!((summary.lost, summary.score), (Some(fathom_trace::Loss::Outage), None));
    assert!(text.lines().all(|line| sent[..5].iter().any(|prompt| prompt.contains(line))));
    assert!(sent[5].contains("1 part could not be read") && !sent[5].contains("Nothing"), "{}", sent[5]);
    assert_eq!(notes(&run), "1 of 5 calls failed.");
}

#[test]
fn chunking_merges_in_rounds_when_the_notes_do_not_fit() {
    let server = replying(|prompt| match prompt.contains("Answer:") {
        true => reader(prompt),
        false => Reply::says(&format!(
            "{} {}",
            if prompt.contains(FACT) { FACT } else { "" },
            "More grain. ".repeat(40)
        )),
    });
    let (lab, changes) = (Lab::with_context(), Changes { window: Some(1200), ..by(Strategy::Chunking) });
    let (summary, run) = lab.done(lab.asking(&server, &haystack(600), changes));
    let merges = run.steps.iter().filter(|step| step.caption.as_ref().unwrap().starts_with("Merges")).count();
    assert!(summary.score == Some(1.0) && merges >= 2, "{merges} {summary:?}");
    assert!(prompts(&server).iter().all(|prompt| tokens::cautious(prompt) <= 1200));
}

#[test]
fn rag_answers_from_the_top_passages_and_shows_them() {
    let (lab, server) = (Lab::with_context(), replying(|_| Reply::says("beta")));
    let (summary, run) = lab.done(lab.asking(&server, &haystack(2000), by(Strategy::Rag)));
    let sent = prompts(&server);
    assert!(sent.len() == 1 && sent[0].contains(FACT) && sent[0].len() < 15_000);
    assert!(run.steps[0].cells[0].stdout.contains(FACT));
    assert_eq!(
        (summary.score, &*notes(&run)),
        (Some(1.0), "The reply has no answer line, and is taken whole.")
    );
}

#[test]
fn rag_ranks_by_embeddings_when_an_embedder_is_chosen() {
    let server = Server::new(|_, request| {
        let Some(texts) = request.body["input"].as_array() else { return reader(&text_of(request)) };
        let vector = |text: &str| if text.contains(FACT) || text == "Password?" { [1, 0] } else { [0, 1] };
        let item = |(index, text): (usize, &serde_json::Value)| json!({ "index": index, "embedding": vector(text.as_str().unwrap()) });
        Reply::json(200, json!({ "data": Vec::from_iter(texts.iter().enumerate().map(item)) }))
    });
    let embedder = Some(OtherModel { model: "vectors".into(), ..OtherModel::default() });
    let changes =
        Changes { embedder, passages: Some(1), question: Some("Password?".into()), ..by(Strategy::Rag) };
    let lab = Lab::with_context();
    assert_eq!(lab.done(lab.asking(&server, &haystack(500), changes)).0.score, Some(1.0));
    assert_eq!(prompts(&server)[0].matches("[Passage").count(), 1);
}

#[test]
fn a_vote_groups_equal_answers_and_owns_up_to_a_tie() {
    let lab = Lab::with_context();
    let cases = [
        (
            ["Answer: gamma", "Answer: beta", "**Answer:** BETA.", "", "beta"],
            "beta",
            0.6,
            "1 sample held no answer",
        ),
        (["Answer: x", "Answer: y", "Answer: y", "Answer: x", "Answer: z"], "x", 0.4, "2 answers tie"),
    ];
    for (replies, answer, share, note) in cases {
        let server = saying(&replies);
        let (summary, run) = lab.done(lab.asking(&server, FACT, in_turn(Strategy::Vote)));
        let confidence = run.steps[0].confidence.unwrap();
        assert_eq!((summary.answer.as_deref(), prompts(&server).len()), (Some(answer), 5));
        assert_eq!((confidence.value, confidence.basis), (share, ConfidenceBasis::Voted));
        assert!(notes(&run).contains(note), "{}", notes(&run));
    }
}

#[test]
fn refine_stops_when_confident_unchanged_or_out_of_rounds() {
    let lab = Lab::with_context();
    let cases: [(&[&str], _, _, _); 3] = [
        (&["Answer: a\nConfidence: 0.5", "Answer: b\nConfidence: 90%"], "b", Ending::Answered, "0.9 or more"),
        (&["Answer: a\nConfidence: high", "Answer: A"], "A", Ending::Answered, "did not change"),
        (&["Answer: a", "Answer: b", ""], "b", Ending::Forced, "holds no solution"),
    ];
    for (replies, answer, ending, note) in cases {
        let server = saying(replies);
        let (summary, run) =
            lab.done(RerunRequest { max_steps: Some(3), ..lab.asking(&server, FACT, by(Strategy::Refine)) });
        assert_eq!(
            (summary.answer.as_deref(), summary.ending, prompts(&server).len()),
            (Some(answer), ending, replies.len())
        );
        assert!(notes(&run).contains(note) && prompts(&server)[1].contains(replies[0]), "{}", notes(&run));
    }

    let server = saying(&["Answer: a", "Answer: b", "Answer: b", "Answer: c"]);
    let changes =
        Changes { votes: Some(3), confidence_by: Some(ConfidenceBasis::Voted), ..in_turn(Strategy::Refine) };
    let (summary, run) = lab.done(lab.asking(&server, FACT, changes));
    let sure =
        Vec::from_iter(run.steps.iter().map(|step| step.confidence.map(|it| (it.value, it.basis)).unwrap()));
    assert_eq!(sure, [(2.0 / 3.0, ConfidenceBasis::Voted), (1.0, ConfidenceBasis::Voted)]);
    assert_eq!((summary.answer.as_deref(), prompts(&server).len()), (Some("c"), 6));
}

#[test]
fn branch_mends_a_plan_verifies_a_doubt_and_passes_dead_ends_on() {
    let (lab, turn) = (Lab::with_context(), AtomicUsize::new(0));
    let plan = r#"[{"id": 1, "goal": "One?", "needs": [2]}, {"id": 2, "goal": "Two?", "needs": [3]}, {"id": 3, "goal": "Three?", "needs": [2]}]"#;
    let server = replying(move |prompt| {
        Reply::says(match () {
            () if prompt.contains("was not such a list") => plan,
            () if prompt.contains("Split the problem") => "First, think.",
            () if prompt.contains("to that part: blue") => "Verdict: correct",
            () if prompt.contains("to that part: red") => "Verdict: wrong",
            () if prompt.contains("to that part:") => "Hard to say.",
            () if prompt.contains("part of it: Two?") => {
                ["Answer: red", "Answer: red", "Answer: blue", "Answer: green", "Answer: grey"]
                    [turn.fetch_add(1, Ordering::SeqCst)]
            }
            () => "Answer: beta",
        })
    });
    let (summary, run) = lab.done(lab.asking(&server, FACT, in_turn(Strategy::Branch)));
    let captions = Vec::from_iter(run.steps.iter().map(|step| step.caption.as_deref().unwrap()));
    assert_eq!(
        captions,
        [
            "Splits the problem",
            "Splits the problem again",
            "Votes on subgoal 2: Two?",
            "Verifies 3 answers to subgoal 2",
            "Votes on subgoal 1: One?",
            "Votes on subgoal 3: Three?",
            "Assembles a solution",
            "Votes among 5 answers",
        ]
    );
    let sent = prompts(&server);
    assert_eq!((summary.score, sent.len()), (Some(1.0), 2 + 3 * 5 + 3 * 2 + 1 + 5));
    assert!(
        sent[13..]
            .iter()
            .all(|prompt| prompt.contains("Answer: blue") && prompt.contains("found wrong: red"))
    );
    assert!(
        notes(&run).contains("Subgoal 2 is part of a cycle")
            && notes(&run).contains("2 checks gave no verdict")
    );
    assert_eq!(summary.flags, [""; 0]);
}

#[test]
fn every_strategy_stops_at_its_budget() {
    let lab = Lab::with_context();
    let heavy = || {
        let usage = json!({ "choices": [], "usage": { "prompt_tokens": 9000, "completion_tokens": 9 } });
        replying(move |_| {
            Reply::chunks(&[crate::server::delta(json!({ "content": "Answer: a" })), usage.clone()]).done()
        })
    };
    let within = |strategy, tokens| {
        let budget = Some(Budget { tokens, concurrency: 1, ..Budget::default() });
        Changes { budget, chunk_chars: Some(200), ..by(strategy) }
    };
    for strategy in [Strategy::Chunking, Strategy::Vote, Strategy::Refine, Strategy::Branch] {
        let server = heavy();
        let (summary, run) = lab.done(lab.asking(&server, &haystack(10), within(strategy, 9050)));
        assert_eq!(
            (summary.ending, summary.input_tokens, prompts(&server).len()),
            (Ending::Budget, Some(9000), 1),
            "{strategy:?}"
        );
        assert!(run.ending_detail.as_ref().unwrap().contains("9,050 tokens"));
    }
    let server = heavy();
    let refusal = lab.rerun(lab.asking(&server, &haystack(10), within(Strategy::Rag, 10))).0.unwrap_err();
    assert!(refusal.message.contains("budget of 10 tokens") && prompts(&server).is_empty());
}

#[test]
fn a_fact_is_found_in_9_mb_within_the_stated_window_and_plain_refuses() {
    const WINDOW: u64 = 128_000;
    let (lab, text) = (Lab::with_context(), haystack(170_000));
    assert!(text.len() > 9_000_000);
    let server = Server::new(|_, request| match request.route() {
        "GET /v1/models" => Reply::json(200, json!({ "data": [{ "id": "tiny", "max_model_len": WINDOW }] })),
        _ => reader(&text_of(request)),
    });
    let refusal = lab.rerun(lab.asking(&server, &text, by(Strategy::Plain))).0.unwrap_err().message;
    assert!(
        refusal.contains("whole context")
            && refusal.contains("128,000 tokens")
            && prompts(&server).is_empty()
    );
    for strategy in [Strategy::Rlm, Strategy::Rag, Strategy::Chunking] {
        assert_eq!(
            lab.rerun(lab.asking(&server, &text, by(strategy))).0.unwrap().score,
            Some(1.0),
            "{strategy:?}"
        );
    }
    assert!(prompts(&server).iter().all(|prompt| tokens::cautious(prompt) <= WINDOW));
}

#[test]
fn a_chunk_with_an_empty_reply_counts_as_unread() {
    let server = replying(|prompt| match prompt.starts_with("Part 1 of") {
        true => Reply::says("<think>Let me"),
        false => reader(prompt),
    });
    let (lab, changes) = (Lab::with_context(), Changes { chunk_chars: Some(1100), ..by(Strategy::Chunking) });
    let (_, run) = lab.done(lab.asking(&server, &haystack(100), changes));
    assert!(prompts(&server)[5].contains("1 part could not be read"));
    assert_eq!(notes(&run), "1 chunk got an empty reply.");
}

#[test]
fn a_plain_answer_leaves_out_the_thoughts_before_it() {
    let (lab, server) = (Lab::with_context(), saying(&["<think>Alpha?</think>\nbeta"]));
    let (summary, run) = lab.done(lab.asking(&server, FACT, by(Strategy::Plain)));
    assert_eq!((summary.answer.as_deref(), run.steps[0].thinking.as_deref()), (Some("beta"), Some("Alpha?")));
}
