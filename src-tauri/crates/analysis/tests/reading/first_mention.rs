use fathom_analysis::first_mention::first_mention;
use fathom_trace::{Field, Step};

use crate::build::*;

fn first_seen(expected: &str, steps: Vec<Step>) -> Option<(String, Field)> {
    let place = first_mention(&scored(run(2, steps), expected))?.place;
    Some((place.step.map(|path| path.to_string()).unwrap_or_default(), place.field))
}

#[test]
fn the_context_and_its_echoes_do_not_count() {
    let echoes = vec![read(), code("print(context[40:90])", &CONTEXT[40..90]), ask("I cannot tell.")];
    assert_eq!(first_seen("4417093", echoes), None);
    assert_eq!(
        first_seen("4417093", vec![read(), ask("It must be 4417093, I think.")]),
        Some(("2".into(), Field::CallReply))
    );
}

#[test]
fn a_list_of_options_is_not_a_finding() {
    assert_eq!(first_seen("sound_horn", vec![talk("It is `drop_anchor` or `sound_horn`.")]), None);
}

#[test]
fn part_of_a_longer_number_or_name_is_not_the_answer() {
    assert_eq!(
        first_seen("4417093", vec![talk("Perhaps 44170931 or so."), talk("Say 4417093.5 then.")]),
        None
    );
}

#[test]
fn a_small_number_counts_only_where_it_is_called_the_answer() {
    let steps = vec![talk("I will try 3 searches."), setting("i = 3", "i", "3"), talk("The answer is 3.")];
    assert_eq!(first_seen("3", steps), Some(("3".into(), Field::Message)));
}

#[test]
fn a_nested_run_comes_before_its_reply() {
    let step = calling("go()", vec![nested("Find the code", vec![talk("Hm."), answer("4417093")])]);
    assert_eq!(first_seen("4417093", vec![step]), Some(("1.1.2".into(), Field::Message)));
}

#[test]
fn the_span_counts_utf16_units() {
    let span = first_mention(&scored(run(1, vec![talk("😀密码是4417093。")]), "4417093")).unwrap();
    assert_eq!((span.start, span.end), (5, 12));
}
