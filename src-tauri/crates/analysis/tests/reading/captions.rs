use fathom_analysis::action::{ActionKind::*, CallChecks, Outcome, action, outcome};
use fathom_analysis::outline::outline;
use fathom_trace::{Context, Cut, Run, Step, SubCall};

use crate::build::*;

fn caption(step: Step) -> String {
    captions(vec![step]).remove(0)
}

/// Of steps that another turn follows, so that the model is shown their output.
fn captions(steps: Vec<Step>) -> Vec<String> {
    captions_of(run(1, steps))
}

fn captions_of(mut run: Run) -> Vec<String> {
    let count = run.steps.len();
    run.steps.push(answer("done"));
    outline(&run).iter().take(count).map(|row| row.action.caption.to_string()).collect()
}

/// Sixty lines of 20 characters each, with its line break.
fn ledger() -> String {
    (1..=60).map(|day| format!("Day {day:02}: {:03} ferries\n", day * 7)).collect()
}

fn on(context: Option<Context>, steps: Vec<Step>) -> Vec<String> {
    let mut run = run(1, steps);
    run.sample.context = context;
    captions_of(run)
}

fn on_ledger(steps: Vec<Step>) -> Vec<String> {
    on(Some(Context { text: ledger(), is_json: false }), steps)
}

#[test]
fn each_kind_of_step_is_named_for_what_it_did() {
    let failed = SubCall { error: Some("HTTP 500".into()), ..call("Say hello.", "") };
    let cases = [
        (talk("I will look."), Talk, Outcome::Ok, "Talks, runs no code"),
        (talk(""), Talk, Outcome::Empty, "Replies with nothing"),
        (talk("```python\nprint(context)\n```"), Talk, Outcome::Ok, "Writes code that is not run"),
        (read(), Read, Outcome::Ok, "Reads the context"),
        (code("print(context[:12])", "Harbour log."), Read, Outcome::Ok, "Reads characters 0 to 12"),
        (code("print(len(context))", "170"), Read, Outcome::Ok, "Checks the context’s size or type"),
        (code("context[:50]", ""), Read, Outcome::Empty, "Looks at characters 0 to 50, but prints nothing"),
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
    for (step, kind, result, caption) in cases {
        let run = run(1, vec![step, talk("Next.")]);
        assert_eq!(outcome(&run, &run.steps[0]), result);
        let action = action(&run, &run.steps[0]);
        assert_eq!(
            (action.kind, action.outcome, action.caption.to_string().as_str()),
            (kind, result, caption)
        );
    }
}

#[test]
fn words_in_comments_and_strings_are_not_actions() {
    assert_eq!(caption(code("# llm_query(context)\nprint('context')", "context")), "Prints its own words");
    let quoting = failing("hint = 'use llm_query(p)'\n1 / 0", "ZeroDivisionError: division by zero");
    assert_eq!(caption(quoting), "Runs code that fails with ZeroDivisionError");
    assert_eq!(caption(code("print(chr(65))", "A")), "Runs code");
}

#[test]
fn the_stretch_that_is_read_is_named_through_any_alias() {
    let text = ledger();
    let steps = vec![
        code("doc = context\nsize = 200\nprint(doc[:500])", &text[..500]),
        code("print(f'End: {doc[-size:]!r}')", &format!("End: {:?}", &text[1000..])),
        code("print(doc[len(doc) // 2:len(doc) * 2])", &text[600..]),
        code("print(doc[:40] + '…' + doc[100:140])", &format!("{}…{}", &text[..40], &text[100..140])),
        code("rows = doc.split('\\n')\nfor row in rows[2:5]:\n    print(row)", &text[40..100]),
        code("for i in range(58, 60):\n    print(i, rows[i])", &text[1160..]),
        code("print('\\n'.join(rows[:100]))", &text),
        code("const head = doc.slice(100, 400);\nconsole.log(head.slice(0, 100));", &text[100..200]),
    ];
    let expected = [
        "Reads characters 0 to 500",
        "Reads the last 200 characters",
        "Reads characters 600 to 1,200",
        "Reads characters 0 to 40 and 100 to 140",
        "Reads lines 3 to 5",
        "Reads lines 59 to 60",
        "Reads the context",
        "Reads characters 100 to 200",
    ];
    assert_eq!(on_ledger(steps), expected);
}

#[test]
fn a_stretch_is_named_only_if_the_output_bears_it_out() {
    let text = ledger();
    let steps = vec![
        code("print(context[:900])", &text[..300]),
        code(
            "if len(context) > 5000:\n    print(context[:500])\nelse:\n    print(context[-60:])",
            &text[1140..],
        ),
        code("context = 'a new text'\nprint(context[:5])", "a new"),
    ];
    let captions = on_ledger(steps);
    assert_eq!(captions[..2], ["Reads part of the context", "Reads the last 60 characters"]);
    assert!(!captions[2].starts_with("Reads"), "{}", captions[2]);
    let unlogged = vec![code("print(context[:500])", &text[..500]), code("print(context[:5000])", &text)];
    assert_eq!(on(None, unlogged), ["Reads characters 0 to 500", "Reads from the context"]);
}

#[test]
fn a_list_is_read_by_items_and_a_dict_by_fields() {
    let json = |text: &str| Some(Context { text: text.into(), is_json: true });
    let steps = vec![code("print(context[:2])", "['ab', 'cd']"), code("print(context[-1])", "ef")];
    assert_eq!(on(json(r#"["ab","cd","ef"]"#), steps), ["Reads items 1 to 2", "Reads the last item"]);
    let steps = vec![code("print(context['query'])", "Who?")];
    assert_eq!(on(json(r#"{"query":"Who?","text":"Ann"}"#), steps), ["Reads the context’s “query”"]);
}

#[test]
fn output_that_the_model_never_got_is_printed_and_not_read() {
    let mut cut = read();
    let stdout = Vec::from_iter(Some(40..CONTEXT.len()));
    cut.cells[0].cut = Some(Cut { stdout, ..Cut::default() });
    assert_eq!(caption(cut), "Prints the context");
    assert_eq!(
        caption(code("print(context)", "Harbour log. The ferry left [140 chars omitted]")),
        "Prints the context"
    );
    let unfinished = run(1, vec![read()]);
    assert_eq!(action(&unfinished, &unfinished.steps[0]).caption.to_string(), "Prints the context");
}

#[test]
fn a_caption_names_the_main_work_and_not_an_incidental_line() {
    let text = ledger();
    let steps = vec![
        code(
            "size = len(context)\nprint('vars:', SHOW_VARS())\nprint('size', size)\nprint(context[:600])",
            &format!("vars: context\nsize 1200\n{}", &text[..600]),
        ),
        code(
            "print(context[:600])\nasks = 'Day' in context\nprint(asks)",
            &format!("{}\nTrue", &text[..600]),
        ),
        failing(
            "import re\nprint(context.keys())\nm = re.search(r'Day (\\d+)', context)",
            "AttributeError: 'str' object has no attribute 'keys'",
        ),
        code("for row in context.splitlines():\n    if 'Day 02' in row:\n        print(row)", &text[20..40]),
        code("body = context[context.find('Day 09'):]\nprint(body.count('Day 1'))", "10"),
        code("print(re.findall(r'(\\d+) ferries', context)[:2])", "['007', '014']"),
        code("parts = [context[i:i + 400] for i in range(0, len(context), 400)]\nprint(len(parts))", "3"),
    ];
    let expected = [
        "Reads characters 0 to 600",
        "Reads characters 0 to 600",
        "Runs code that fails with AttributeError",
        "Searches for “Day 02”",
        "Searches for “Day 1” and more",
        "Searches for the pattern “(\\d+) ferries”",
        "Splits the context into parts",
    ];
    assert_eq!(on_ledger(steps), expected);
}

#[test]
fn the_tasks_own_tools_are_named() {
    let steps = vec![
        code("path = 'tides.txt'\nprint(read_file(path))", "High at six"),
        code("for name in list_files():\n    print(read_file(name))", "High at six"),
        failing("book_ferry('north')", "NameError: name 'book_ferry' is not defined"),
        code("def tally(x):\n    return x.count('a')\nprint(tally(name))", "2"),
    ];
    let expected = [
        "Calls read_file: “tides.txt”",
        "Calls list_files and read_file",
        "Calls book_ferry, which is not defined",
        "Defines and runs tally",
    ];
    assert_eq!(captions(steps), expected);
}

#[test]
fn a_tool_call_is_quoted_by_its_first_text() {
    let mut step = code("shell(\n    limit=3,\n    command=\"\"\"cat \"a\"\nls\"\"\",\n)", "ok");
    step.cells[0].tool = Some("shell".into());
    assert_eq!(caption(step), "Calls shell: “cat \"a\" ls”");
}

#[test]
fn other_code_is_described_in_the_models_own_marked_words() {
    let source = "// Hmm. Let me think again. Let me compare the two\n// grids row by row.\nlet same = 0;\n\
        for (const row of grids) same += row.length;\nconsole.log(same);";
    assert_eq!(caption(code(source, "4")), "Its comment: “Let me compare the two grids row by row”");
    assert_eq!(caption(code("# (1, 2) -> (3, 4)\nmoved = shift + 2\nprint(moved)", "4")), "Computes moved");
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
    assert_eq!(
        CallChecks::of(&run).starvation(&call(&format!("Fill in {{context}} from: {CONTEXT}"), "")),
        None
    );
    assert_eq!(
        CallChecks::of(&run).starvation(&call("Sum up the following text. A gull flew by.", "")),
        None
    );
    assert_eq!(
        CallChecks::of(&run).starvation(&call("What is a berth in the context of shipping?", "")),
        None
    );
    assert!(CallChecks::of(&run).starvation(&call("Find the berth in the context.", "")).is_some());
    assert!(
        CallChecks::of(&run)
            .starvation(&call("Who left in the given text? Reply with a name.", ""))
            .is_some()
    );
    assert_eq!(CallChecks::of(&run).starvation(&call("Reply as {name}: {age}", "")), None);
    assert_eq!(
        CallChecks::of(&run).starvation(&call("Sum up the text above.", "")).unwrap(),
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
