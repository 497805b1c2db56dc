use fathom_analysis::action::{ActionKind::*, Outcome, action, starvation};
use fathom_analysis::outline::outline;
use fathom_trace::{Step, SubCall};

use crate::build::*;

fn caption(step: Step) -> String {
    let run = run(1, vec![step]);
    action(&run, &run.steps[0]).caption.to_string()
}

#[test]
fn each_kind_of_step_is_named_for_what_it_did() {
    let failed = SubCall { error: Some("HTTP 500".into()), ..call("Say hello.", "") };
    let cases = [
        (talk("I will look."), Talk, Outcome::Ok, "Talks, runs no code"),
        (talk(""), Talk, Outcome::Empty, "Replies with nothing"),
        (talk("```python\nprint(context)\n```"), Talk, Outcome::Ok, "Writes code that is not run"),
        (read(), Read, Outcome::Ok, "Reads the context"),
        (code("print(context[:12])", "Harbour log."), Read, Outcome::Ok, "Reads part of the context"),
        (code("print(len(context))", "170"), Read, Outcome::Ok, "Checks the context’s size or type"),
        (code("context[:500]", ""), Read, Outcome::Empty, "Looks at the context, but prints nothing"),
        (code("print(context.find('locker'))", "41"), Read, Outcome::Ok, "Searches for “locker”"),
        (ask("open_locker"), Ask, Outcome::Ok, "Asks a helper"),
        (ask(""), Ask, Outcome::Empty, "Asks a helper and gets nothing back"),
        (starving_ask(), Ask, Outcome::Starved, "Asks a helper without sending the text"),
        (calling("llm_query(p)", vec![failed]), Ask, Outcome::Error, "Asks a helper, but the call fails"),
        (failing("llm_query(f'a", "SyntaxError: unterminated"), Ask, Outcome::Error, "Tries to ask a helper"),
        (failing("x = y", "NameError: no y"), Compute, Outcome::Error, "Runs code that fails with NameError"),
        (setting("total = 2 + 2", "total", "4"), Compute, Outcome::Ok, "Computes total"),
        (answer("0"), Answer, Outcome::Ok, "Hands in an answer"),
        (answer(""), Answer, Outcome::Empty, "Hands in an empty answer"),
        (forced("x"), Answer, Outcome::Forced, "Out of steps: forced to answer"),
    ];
    for (step, kind, outcome, caption) in cases {
        let run = run(1, vec![step]);
        let action = action(&run, &run.steps[0]);
        assert_eq!(
            (action.kind, action.outcome, action.caption.to_string().as_str()),
            (kind, outcome, caption)
        );
    }
}

#[test]
fn words_in_comments_and_strings_are_not_actions() {
    assert_eq!(caption(code("# llm_query(context)\nprint('context')", "context")), "Prints its own words");
    assert_eq!(caption(code("print(chr(65))", "A")), "Runs code");
}

#[test]
fn a_warning_is_not_a_failure() {
    let mut step = read();
    step.cells[0].stderr = "<string>:1: SyntaxWarning: invalid escape sequence".into();
    assert_eq!(caption(step), "Reads the context");
}

#[test]
fn a_failure_is_seen_through_colour_codes_and_without_an_exception() {
    assert_eq!(
        caption(failing("x", "\x1b[31mValueError\x1b[0m: no")),
        "Runs code that fails with ValueError"
    );
    assert_eq!(caption(failing("x", "the sandbox is gone")), "Runs code that fails");
}

#[test]
fn a_helper_that_was_sent_the_text_is_not_starved_by_a_stray_placeholder() {
    let run = run(1, vec![]);
    assert_eq!(starvation(&run, &call(&format!("Fill in {{context}} from: {CONTEXT}"), "")), None);
    assert_eq!(starvation(&run, &call("Sum up the following text. A gull flew by.", "")), None);
    assert_eq!(starvation(&run, &call("What is a berth in the context of shipping?", "")), None);
    assert!(starvation(&run, &call("Find the berth in the context.", "")).is_some());
    assert!(starvation(&run, &call("Who left in the given text? Reply with a name.", "")).is_some());
    assert_eq!(starvation(&run, &call("Reply as {name}: {age}", "")), None);
    assert_eq!(
        starvation(&run, &call("Sum up the text above.", "")).unwrap(),
        "The prompt (22 characters) says “the text above”, but no such text was sent."
    );
}

#[test]
fn the_outline_lists_nested_runs_under_their_step() {
    let calls =
        vec![call("Say hello.", "hello"), nested("Count the ferries", vec![talk("Hm."), answer("1")])];
    let rows = outline(&run(2, vec![calling("go()", calls), answer("1")]));
    let rows: Vec<_> =
        rows.iter().map(|row| format!("{} L{} {}", row.path, row.level, row.action.caption)).collect();
    let expected = [
        "1 L0 Starts a nested run and asks a helper",
        "1.2 L1 Nested run: “Count the ferries”",
        "1.2.1 L1 Talks, runs no code",
        "1.2.2 L1 Hands in an answer",
        "2 L0 Hands in an answer",
    ];
    assert_eq!(rows, expected);
}
