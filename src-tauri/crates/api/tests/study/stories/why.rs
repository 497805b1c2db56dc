//! A story's key beat is its run's likeliest cause.

use fathom_api::story::{Beat, SlideBody};
use fathom_api::{CodeDraft, CodebookChange, NewLabel};

use super::*;

/// Of the last run.
fn key_beats(story: &Story) -> Vec<Beat> {
    let SlideBody::Course { lanes } = &slide(story, "Turn by turn").body else { panic!("{story:#?}") };
    lanes.last().unwrap().beats.iter().filter(|beat| beat.is_key).cloned().collect()
}

fn slip() -> Value {
    let mut slip = cell("found = work()", "");
    slip["result"]["stderr"] = json!("NameError: name 'work' is not defined");
    slip
}

/// It slips twice, recovers, and then takes the `last` step.
fn slipping_pair(last: Value) -> (Bench, [String; 2]) {
    let log =
        Log::new(2, 0, DOCUMENT, "Petrel").steps([slip(), slip(), cell("print(context)", DOCUMENT), last]);
    pair_of([fed().text(), log.text()], [ANSWER, "Petrel"])
}

#[test]
fn the_key_beat_is_the_cause_and_not_an_earlier_slip() {
    let (bench, ids) = slipping_pair(asking("Name the ship: {context}", "Which text?"));
    for story in [draft(&bench, &ids), draft_alone(&bench, &ids[1])] {
        let [key] = &key_beats(&story)[..] else { panic!("{story:#?}") };
        assert_eq!(key.turns, "Turn 4");
        assert!(key.text.ends_with("Likeliest cause: “Helper lacked what it needed”"), "{}", key.text);
        assert_eq!(story.slides[2].kicker, "The likeliest cause: a suggestion, not yet confirmed");
        assert!(text_of(&story.slides[2]).contains(r#"{context}","marked":true}"#));
    }
}

#[test]
fn with_no_cause_it_says_so_and_marks_no_turn() {
    let (bench, ids) = slipping_pair(cell("print(len(context))", "80"));
    let (pair, alone) = (draft(&bench, &ids), draft_alone(&bench, &ids[1]));
    assert_says(&pair, "No cause was found for the second attempt.");
    assert_says(&alone, "No cause was found.");
    assert_eq!([key_beats(&pair), key_beats(&alone)], [[], []]);
    assert!(!text_of(&draft_alone(&bench, &ids[0])).contains("cause"));
}

#[test]
fn a_users_own_code_outranks_a_flag_and_is_told_in_their_words() {
    let (bench, [_, run]) = slipping_pair(asking("Name the ship: {context}", "Which text?"));
    let [name, title, definition] =
        ["wrong-day", "Wrong day", "It mixes up two days."].map(|it| Some(it.into()));
    let draft = CodeDraft { name, title, definition, ..CodeDraft::default() };
    bench.change_codebook(&CodebookChange::Add { draft }).unwrap();
    let (step, note) = ("3".parse().ok(), Some("It took Monday for Tuesday.".into()));
    bench
        .add_label(NewLabel { run: run.clone(), code: "wrong-day".into(), step, note, ..NewLabel::default() })
        .unwrap();

    let story = draft_alone(&bench, &run);
    assert_eq!(key_beats(&story)[0].turns, "Turn 3");
    let why = slide(&story, "Why it went wrong, as a reviewer confirms");
    assert_eq!([&why.heading, &why.text], ["The attempt is a case of “Wrong day”.", "It mixes up two days."]);
    assert!(
        !serde_json::json!(story).to_string().contains("It took Monday") && !text_of(why).contains("suggest")
    );
    assert!(slide(&story, "What else").small_print.contains("a suggestion"));
}
