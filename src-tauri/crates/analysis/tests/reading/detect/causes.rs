use fathom_trace::{Basis, Context, Cut, PromptLoss, Step, settings};

use super::*;

const STOPS: &str = "Tram links, one on each line.\nExample:\nbirch -> cedar\nAnswer: [cedar]\nEnd of example.\n\n\
    elm -> oak\nfir -> oak\nash -> elm\nyew -> ash\nbay -> yew\nfig -> bay\nbox -> fig\nlime -> box\npine -> lime\n\
    plum -> pine\npear -> plum\npalm -> pear\nteak -> palm\nlarch -> teak\nmaple -> larch\nhazel -> maple\n\n\
    Question: Which stops lead directly to oak, and to no other stop?";
const SPLIT: &str = "links = [line.split(',') for line in context.splitlines() if ',,' in line]";

/// A scored run over `input`, whose first prompt does not hold the question.
fn over(input: &str, steps: Vec<Step>, expected: &str) -> Run {
    let mut run = scored(run(1, steps), expected);
    run.sample.context = Some(Context { text: input.into(), is_json: false });
    run.first_prompt = Some("Your context is a string.".into());
    run
}

fn on_stops(steps: Vec<Step>) -> Run {
    over(STOPS, steps, "[elm, fir]")
}

fn read_stops() -> Step {
    code("print(context)", STOPS)
}

fn handing_in(source: &str, text: &str) -> Step {
    Step { answer: Some(text.into()), ..code(source, "") }
}

/// The codes of its causes, the likeliest first.
fn causes(run: &Run) -> Vec<&'static str> {
    let mut flags = checked(run, &Known::default());
    flags.retain(|flag| flag.rank.is_some());
    flags.sort_by_key(|flag| flag.rank);
    flags.iter().map(|flag| flag.code).collect()
}

#[test]
fn a_right_answer_in_another_spelling_is_the_scorers_fault_whatever_else_happened() {
    found(&row("Result: ['fir', 'elm']", "[elm, fir]", 0.0), "scorer-mismatch", "", "“[elm, fir]”");
    found(&row("Answer: 1,250", "1250", 0.0), "scorer-mismatch", "", "scored wrong");
    silent(&row("['elm', 'fir']", "[elm, fir]", 1.0), "scorer-mismatch");
    silent(&row("['elm', 'fir', 'ash']", "[elm, fir]", 0.0), "scorer-mismatch");
    silent(&asked(row("[fir, elm]", "[elm, fir]", 0.0), "Sort the stops."), "scorer-mismatch");

    let late = on_stops(vec![talk("Soon."), talk("Soon."), talk("Soon."), forced("['fir', 'elm']")]);
    assert_eq!(causes(&late)[0], "scorer-mismatch");
}

#[test]
fn an_empty_list_is_wrong_only_where_there_was_something_to_list() {
    found(&row("Final answer: []", "[elm, fir]", 0.0), "empty-result", "", "“[elm, fir]” was expected");
    silent(&row("Final answer: []", "[]", 0.0), "empty-result");
    silent(&row("[ash]", "[elm, fir]", 0.0), "empty-result");
    silent(&without_expected(row("[]", "[elm, fir]", 0.0)), "empty-result");
}

#[test]
fn a_near_miss_has_the_shape_and_almost_all_the_items() {
    let grid = |ones: usize, width: usize| {
        let cells = Vec::from_iter((0..5 * width).map(|at| u8::from(at < ones)));
        format!("{:?}", Vec::from_iter(cells.chunks(width)))
    };
    found(&row(&grid(1, 8), &grid(0, 8), 0.0), "near-miss", "", "1 of 40 cells");
    silent(&row(&grid(3, 8), &grid(0, 8), 0.0), "near-miss");
    silent(&row(&grid(0, 9), &grid(0, 8), 0.0), "near-miss");
    found(&asked(row("Answer: 404", "400", 0.0), "How many trams?"), "near-miss", "", "“404”");
    silent(&asked(row("1998", "1999", 0.0), "In which year?"), "near-miss");
}

#[test]
fn second_guessing_replaces_a_result_that_was_right() {
    let result = |value| setting("result = walk(context)", "result", value);
    let doubting =
        on_stops(vec![read_stops(), result(r#"["fir", "elm"]"#), result(r#"["ash"]"#), answer("[ash]")]);
    found(&doubting, "second-guessing", "2", "step 3 goes on");
    assert_eq!(causes(&doubting), ["second-guessing", "lost-answer"]);

    // A list that starts empty is no result.
    let filling = over(STOPS, vec![read_stops(), result("[]"), result(r#"["ash"]"#), answer("[ash]")], "[]");
    silent(&filling, "second-guessing");
    silent(&on_stops(vec![read_stops(), result(r#"["fir", "elm"]"#), answer("result")]), "second-guessing");
}

#[test]
fn the_question_must_have_been_shown_and_not_only_printed() {
    let opening = || code("print(context[:200])", &STOPS[..200]);
    let unread = on_stops(vec![opening(), answer("[ash]")]);
    found(&unread, "task-not-read", "2", "Which stops lead directly to oak");
    assert_eq!(causes(&unread)[0], "task-not-read");

    let mut cut = read_stops();
    cut.cells[0].cut = Some(Cut { stdout: Vec::from_iter(Some(200..STOPS.len())), ..Cut::default() });
    found(
        &on_stops(vec![cut, answer("[ash]")]),
        "task-not-read",
        "2",
        "step 1 printed it in a part that was cut",
    );

    silent(&on_stops(vec![read_stops(), answer("[ash]")]), "task-not-read");
    let short = format!("{CONTEXT}\n\nQuestion:\nWhich berth has a locker?");
    let escaped = code("print(repr(context))", &format!("{short:?}"));
    silent(&over(&short, vec![escaped, answer("two")], "four"), "task-not-read");
    silent(&Run { first_prompt: None, ..unread }, "task-not-read");
    let delegated = calling("r = llm_query(context)", vec![call(STOPS, "[ash]")]);
    silent(&on_stops(vec![delegated, answer("[ash]")]), "task-not-read");
}

#[test]
fn a_last_prompt_without_the_question_ranks_after_what_used_up_the_steps() {
    let lost = || Step { prompt_loss: Some(PromptLoss { steps: 0..0, question: true }), ..forced("[ash]") };
    assert_eq!(causes(&on_stops(vec![read_stops(), lost()])), ["task-not-read", "out-of-steps"]);
    let idle = on_stops(vec![read_stops(), talk("Soon."), talk("Soon."), talk("Soon."), lost()]);
    assert_eq!(causes(&idle), ["stall", "task-not-read", "out-of-steps"]);
}

#[test]
fn a_small_share_is_too_little_unless_code_went_through_the_whole() {
    let end = || code("print(context[-70:])", &STOPS[STOPS.len() - 70..]);
    found(
        &on_stops(vec![end(), answer("[ash]")]),
        "barely-read",
        "2",
        "no result of a search through the rest",
    );
    found(&on_stops(vec![end(), code(SPLIT, ""), answer("[ash]")]), "barely-read", "3", "were shown");
    let counting = code(&format!("{SPLIT}\nprint(len(links))"), "16");
    silent(&on_stops(vec![end(), counting, answer("[ash]")]), "barely-read");
    silent(&on_stops(vec![end(), answer("[elm, fir]")]), "barely-read");

    let most = code("print(context[80:])", &CONTEXT[80..]);
    found(
        &over(CONTEXT, vec![most, answer("nine")], "4417093"),
        "barely-read",
        "2",
        "“4417093” at character 71",
    );
}

#[test]
fn an_answer_from_the_worked_example_outranks_the_unread_question() {
    let solved = on_stops(vec![code("print(context[:200])", &STOPS[..200]), answer("['cedar']")]);
    found(&solved, "example-as-task", "2", "“Answer: [cedar]”");
    assert_eq!(causes(&solved)[..2], ["example-as-task", "task-not-read"]);
    let reused = over(&format!("{STOPS}\ncedar -> oak"), vec![read_stops(), answer("['cedar']")], "[elm]");
    silent(&reused, "example-as-task");
}

#[test]
fn a_bad_parse_stays_empty_or_takes_the_wrong_field() {
    let parsing = |value| setting(SPLIT, "links", value);
    let empty = on_stops(vec![read_stops(), parsing("[]"), answer("[]")]);
    found(&empty, "bad-parse", "2", "“links”");
    assert_eq!(causes(&empty), ["bad-parse", "empty-result"]);
    silent(&on_stops(vec![read_stops(), parsing("[]"), parsing(r#"["elm"]"#), answer("[]")]), "bad-parse");
    found(&on_stops(vec![code(SPLIT, "Found 0 links"), answer("[]")]), "bad-parse", "1", "“Found 0 links”");

    let steps = vec![parsing(r#"["May", "June"]"#), answer("(May, June)")];
    found(&over("May 3 user 301\nJune 9 user 417", steps, "[(301, 417)]"), "bad-parse", "1", "like “301”");
}

#[test]
fn keyword_lists_are_a_shortcut_unless_a_helper_is_asked_after_them() {
    let sorting = || {
        let test =
            |words| format!("    if any(word in line for word in {words}):\n        kinds.append(1)\n");
        let tests =
            ["['who', 'whom', 'name']", "['where', 'city', 'port']", "['when', 'year', 'hour']"].map(test);
        code(&format!("for line in context.splitlines():\n{}", tests.concat()), "")
    };
    found(&run(1, vec![sorting(), answer("3")]), "keyword-shortcut", "1", "9 keywords");
    silent(&run(1, vec![sorting(), ask("3"), answer("3")]), "keyword-shortcut");
    silent(&run(1, vec![code(SPLIT, ""), answer("3")]), "keyword-shortcut");
}

#[test]
fn answering_unseen_is_a_cause_only_if_helpers_had_yet_to_reply() {
    let at_once = on_stops(vec![read_stops(), handing_in(&format!("{SPLIT}\nFINAL(links)"), "[ash]")]);
    found(&at_once, "blind-submit", "2", "no look at the result");
    assert_eq!(causes(&at_once), [""; 0]);
    silent(&on_stops(vec![code(SPLIT, "[ash]"), handing_in("FINAL(links)", "[ash]")]), "blind-submit");

    let mut hasty = Step { answer: Some("nine".into()), ..ask("ten") };
    hasty.message += "\nFINAL(nine)";
    assert_eq!(causes(&run(1, vec![read(), hasty])), ["blind-submit"]);
}

#[test]
fn a_deadline_guess_is_late_and_known_to_be_unsound() {
    let ending = |steps: usize, check: &str| {
        let work = (2..steps).map(|number| code("print(context[n])", &number.to_string()));
        let mut run = on_stops([read_stops()].into_iter().chain(work).chain([answer("[ash]")]).collect());
        run.steps[steps - 2] = code("check(rule)", check);
        run.settings.offer(settings::MAX_STEPS, "10", Basis::Log);
        run
    };
    found(&ending(10, "Case 1: PASS\nCase 2: FAIL"), "deadline-guess", "10", "step 9 prints “Case 2: FAIL”");
    silent(&ending(10, "Case 1: PASS\nCase 2: PASS"), "deadline-guess");
    silent(&ending(6, "Case 2: FAIL"), "deadline-guess");
}

#[test]
fn a_loop_is_a_cause_only_if_it_used_up_the_steps() {
    let again = || vec![read(), code("# Again\nprint(n)", "3"), code("print(n)", "3"), code("print(n)", "3")];
    let ending = |last| run(1, again().into_iter().chain([last]).collect());
    found(&ending(answer("3")), "repeat-loop", "3", "3 steps run the same code");
    assert_eq!(causes(&ending(answer("3"))), [""; 0]);
    assert_eq!(causes(&ending(forced("3"))), ["repeat-loop", "out-of-steps"]);
    silent(&run(1, ["a", "b", "c"].map(|name| code(&format!("print({name})"), "3")).into()), "repeat-loop");

    let waiting = || code("print('Waiting for the log.')", "Waiting for the log.");
    found(&run(1, vec![read(), waiting(), talk("Soon."), waiting()]), "stall", "2", "their own words");
}

#[test]
fn a_helper_that_must_choose_needs_the_options() {
    let input = format!(
        "Question: Which tool is on board?\nA. a locker opener\nB. a rope ladder\n\n{CONTEXT} {CONTEXT}"
    );
    let asking = |parts: [&str; 2]| {
        let calls = parts.map(|part| call(&format!("Which option holds? Excerpt:\n{part}"), "B"));
        over(&input, vec![calling("rs = llm_query_batched(ps)", calls.into()), answer("B")], "A")
    };
    found(&asking([&input[..150], &input[150..]]), "starved-helper", "1", "1 of the 2 helpers");
    silent(&asking([&input, &input]), "starved-helper");
}

#[test]
fn a_slip_that_was_put_right_or_made_by_an_unused_helper_is_no_cause() {
    let wrong = |steps| scored(run(2, steps), "open_locker");
    assert_eq!(causes(&wrong(vec![read(), starving_ask(), answer("sound_horn")])), ["starved-helper"]);
    assert_eq!(
        causes(&wrong(vec![starving_ask(), ask("sound_horn"), answer("sound_horn")])),
        ["trusted-helper"]
    );

    let hasty = |reply| calling("r = rlm_query(context)", vec![nested(CONTEXT, vec![answer(reply)])]);
    assert_eq!(causes(&wrong(vec![read(), hasty("drop_anchor"), answer("sound_horn")])), [""; 0]);
    assert_eq!(causes(&wrong(vec![read(), hasty("sound_horn"), answer("sound_horn")]))[0], "never-read");
}
