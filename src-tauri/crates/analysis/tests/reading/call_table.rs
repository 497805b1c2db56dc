use fathom_analysis::call_table::{CallRow, CallTable, call_table};
use fathom_trace::SubCall;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::build::call;

fn table(calls: impl IntoIterator<Item = SubCall>) -> (CallTable, Vec<CallRow>) {
    let calls = Vec::from_iter(calls);
    call_table(&Vec::from_iter(&calls))
}

fn sent<T: AsRef<str>>(prompts: impl IntoIterator<Item = T>) -> (Vec<String>, Vec<CallRow>) {
    let (table, rows) = table(prompts.into_iter().map(|prompt| call(prompt.as_ref(), "")));
    (table.prompts.iter().map(|prompt| prompt.in_short(200)).collect(), rows)
}

/// The groups, what they go by, and the places of the odd replies.
fn replied<T: AsRef<str>>(replies: &[T]) -> (String, Option<String>, Vec<usize>) {
    let calls = replies.iter().enumerate().map(|(at, it)| call(&format!("Read page {at}"), it.as_ref()));
    let (table, rows) = table(calls);
    let groups = Vec::from_iter(table.replies.iter().map(|it| format!("{} {}", it.calls, it.text)));
    (groups.join(", "), table.tallied_by, (0..rows.len()).filter(|at| rows[*at].odd.is_some()).collect())
}

/// Prose in which common words recur, as they do in any document.
fn prose(seed: u64, words: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let common = ["of the", "harbour", "in the", "and", "ferry"];
    let word = |at: usize| match at % 3 {
        1 => common[random.usize(..common.len())].to_owned(),
        _ => (0..6).map(|_| random.lowercase()).collect(),
    };
    Vec::from_iter((0..words).map(word)).join(" ")
}

#[test]
fn a_part_may_stand_anywhere_and_is_never_half_a_word() {
    let (shared, rows) = sent(["Is the tern a seabird? Be brief.", "Is the teal a seabird? Be brief."]);
    assert_eq!(
        (shared, rows[1].own_words()),
        (vec!["Is the […] a seabird? Be brief.".into()], "teal".into())
    );

    let (shared, rows) =
        sent((0..12).map(|at| format!("Page {at} of twelve:\n{}\nList its ships.", prose(at, 900))));
    assert_eq!(shared, ["Page […] of twelve: […] List its ships."]);
    assert!(rows[11].own_words().starts_with(&format!("11 · {}", prose(11, 4))));

    let between = "\nDoes the passage above contradict the passage below, or not?\n";
    let (shared, _) = sent((0..5).map(|at| format!("{}{between}{}", prose(at, 402), prose(at + 9, 402))));
    assert_eq!(shared, [format!("[…] {} […]", between.trim())]);

    assert_eq!(
        sent(["请总结下面这一段文字:天气很好", "请总结下面这一段文字:船已出港"]).0,
        ["请总结下面这一段文字: […]"]
    );
    assert_eq!(sent(["Say it again, in other words."; 3]).0, ["Say it again, in other words."]);
}

#[test]
fn prompts_of_several_kinds_are_kept_apart() {
    let ships =
        (0..9).map(|at| format!("Name every ship in this part of the log:\n{}\nBe brief.", prose(at, 300)));
    let ports =
        (9..15).map(|at| format!("{}\nWhich harbours does this entry mention? Be brief.", prose(at, 300)));
    let (shared, rows) = sent(ships.chain(ports).chain(["Combine these notes.".into(), String::new()]));
    assert_eq!(
        shared,
        [
            "Name every ship in this part of the log: […] Be brief.",
            "[…] Which harbours does this entry mention? Be brief."
        ]
    );
    assert_eq!(
        [0, 8, 9, 14, 15, 16].map(|at| rows[at].prompt),
        [Some(0), Some(0), Some(1), Some(1), None, None]
    );
    assert_eq!(rows[15].own_words(), "Combine these notes.");
    assert!(sent(["What is the tide?", "What colour is the buoy?"]).0.is_empty());
}

#[test]
fn a_last_call_that_repeats_much_of_the_others_does_not_spoil_their_prompt() {
    let task = "say which of the four ships named in the harbour master's report was the last to leave";
    let readers = (0..6).map(|at| format!("Read this and {task}:\n{}\nGive one name.", prose(at, 300)));
    let (shared, rows) = sent(readers.chain([format!("From the six notes, {task}. No reasons.")]));
    assert_eq!((shared, rows[6].prompt), (vec![format!("Read this and {task}: […] Give one name.")], None));
}

#[test]
fn replies_are_tallied_by_what_they_say() {
    let mut replies =
        vec!["NONE", "None.", "**none**", "<think>Hm.</think> NONE", "", "Error: rate limit", "-3", "3"];
    replies.extend(["NONE"; 4]);
    assert_eq!(replied(&replies), ("8 NONE, 1 -3, 1 3".into(), None, vec![6, 7]));

    let mut objects = Vec::from_iter((0..9).map(|at| format!(r#"{{"id": {at}, "found": {}}}"#, at < 4)));
    objects[0] = format!("```json\n{}\n```", objects[0]);
    objects.push("I cannot tell.".into());
    assert_eq!(replied(&objects), ("5 false, 4 true".into(), Some("the field “found”".into()), vec![9]));

    let reasoned = Vec::from_iter(
        (0..6).map(|at| format!("{}\nAnswer: {}", prose(at, 30), ["B", "C"][at as usize % 2])),
    );
    assert_eq!(
        replied(&reasoned),
        ("3 Answer: B, 3 Answer: C".into(), Some("their last line".into()), vec![])
    );

    let mut summaries = Vec::from_iter((0..10).map(|at| prose(at, 60)));
    summaries[7] = "A".into();
    assert_eq!(replied(&summaries), (String::new(), None, vec![7]));
    assert_eq!(replied(&["3", "5", "8", "3", "12"]).2, [0_usize; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(20), ..ProptestConfig::default() })]

    #[test]
    fn the_shared_texts_and_a_rows_parts_add_up_to_its_prompt(
        prompts in prop::collection::vec("(Read this page: |, then answer |tern|teal|天|夫|😀|é|è|[0-9 \n]){0,9}", 0..9),
    ) {
        let (table, rows) = table(prompts.iter().map(|prompt| call(prompt, prompt)));
        let squeezed = |text: &str| String::from_iter(text.split_whitespace());
        for (prompt, row) in prompts.iter().zip(&rows) {
            let rebuilt = row.prompt.map_or_else(|| row.parts.concat(), |at| {
                let parts = row.parts.iter().map(String::as_str).chain([""]);
                table.prompts[at as usize].texts.iter().zip(parts).map(|(text, part)| format!("{}{part}", text.start)).collect()
            });
            prop_assert_eq!(squeezed(&rebuilt), squeezed(prompt));
        }
        for (at, group) in table.replies.iter().enumerate() {
            prop_assert_eq!(rows.iter().filter(|row| row.reply_group == Some(at as u32)).count(), group.calls as usize);
        }
    }
}
