use super::*;

#[test]
fn hallucination_is_an_answer_that_the_context_does_not_hold() {
    let code_name = "hallucination";
    found(
        &row("The codes are:\n1. 1234\n2. 0000", "4417093", 0.0),
        code_name,
        "",
        "“1234”, “0000”, which are",
    );
    found(&row("Answer: raise_sail", "open_locker", 0.0), code_name, "", "“raise_sail”");
    let helper = nested(CONTEXT, vec![read(), answer("According to the text, the code is 9021.")]);
    found(&run(2, vec![calling("go(context)", vec![helper])]), code_name, "1.1.2", "“9021”");

    silent(&row("sound_horn", "open_locker", 0.0), code_name);
    silent(&row("4,417,093", "4417093", 0.0), code_name);
    let mut ranged = row("20", "4417093", 0.0);
    ranged.sample.context.as_mut().unwrap().text += " Gusts of 20-25 knots.";
    silent(&ranged, code_name);
    silent(&row("There are 1250.", "1300", 0.0), code_name);
    silent(&row("No code was found in 15,962 characters.", "4417093", 0.0), code_name);
    silent(&scored(run(1, vec![code("print(f(context))", "5521"), answer("5521")]), "4417093"), code_name);

    silent(&without_context(row("1234", "4417093", 0.0)), code_name);
    silent(&without_expected(row("1234", "4417093", 0.0)), code_name);
}

#[test]
fn format_collapse_is_something_other_than_an_answer() {
    for (answer, words) in [
        (" ", "empty"),
        ("FINAL(nine)", "inside its FINAL"),
        ("It is nine.\nFINAL(nine)", "holds a FINAL"),
        ("FINAL_VAR('hour')", "variable hour."),
        ("```repl\nprint(hour)\n```", "code"),
        ("final_var('hour')", "variable hour."),
        ("print(hour)", "code"),
        ("To find the hour, I will now inspect the log.", "announces"),
    ] {
        found(&row(answer, "nine", 0.0), "format-collapse", "", words);
    }
    found(&row("FINAL(nine)", "nine", 1.0), "format-collapse", "", "wrapper");
    let named = run(1, vec![setting("the_hour = find()", "the_hour", "nine"), answer("the_hour")]);
    found(&named, "format-collapse", "2", "“nine”");
    let planning = forced("First, I'll read the log. That should show the hour.");
    found(&run(1, vec![read(), planning]), "format-collapse", "2", "announces");
}

#[test]
fn an_odd_answer_is_still_an_answer() {
    for answer in ["None", "0", "false", "Let me check. The log says ten.", "Ten. Let me know if that helps."]
    {
        silent(&row(answer, "nine", 0.0), "format-collapse");
    }
    silent(&run(1, vec![read(), forced("Let me check the log. The hour is ten.")]), "format-collapse");
    silent(&row("[]", "[]", 1.0), "format-collapse");
    let counted = run(1, vec![setting("entity = count()", "entity", "3"), answer("entity")]);
    silent(&asked(counted, "Which label is commonest: place, entity, person?"), "format-collapse");

    silent(&row("[]", "nine", 0.0), "format-collapse");
    silent(&asked(row("[]", "['nine']", 0.0), "List the hours."), "format-collapse");
    found(&asked(row("[]", "['nine']", 0.0), "What is the hour?"), "format-collapse", "", "brackets");
    silent(&without_expected(row("```python\nprint(1)\n```", "nine", 0.0)), "format-collapse");
    silent(&run(1, vec![read()]), "format-collapse");
}

#[test]
fn a_lost_answer_was_held_and_scored_wrong() {
    let ending_on = |step, text| scored(run(1, vec![step, answer(text)]), "open_locker");
    let holding = || setting("tool = pick()", "tool", "open_locker");
    found(&ending_on(holding(), "sound_horn"), "lost-answer", "1", "variable “tool”");
    found(&ending_on(ask("It should call open_locker next."), "sound_horn"), "lost-answer", "1", "helper");
    found(&row("FINAL(7)", "7", 0.0), "lost-answer", "", "The answer contains");

    silent(&ending_on(holding(), "open_locker"), "lost-answer");
    silent(&ending_on(read(), "sound_horn"), "lost-answer");
    let labelling = calling("label(context)", vec![call("a", "place"), call("b", "person")]);
    silent(&scored(run(1, vec![labelling, answer("place")]), "person"), "lost-answer");

    found(&Run { score: None, ..ending_on(holding(), "sound_horn") }, "lost-answer", "1", "is wrong");
    silent(&Run { score: None, ..ending_on(holding(), "open_locker") }, "lost-answer");
}

#[test]
fn giving_up_needs_something_to_find() {
    for answer in ["I could not find the code.", "No locker code is mentioned in the text.", "None"] {
        found(&row(answer, "4417093", 0.0), "gave-up", "", "“4417093” was expected");
    }
    silent(&row("I could not find the code.", "Not stated", 0.0), "gave-up");
    silent(&row("There is no difference.", "more common", 0.0), "gave-up");
    silent(&row("I could not find a date, but the code is 4417093.", "4417093", 0.0), "gave-up");
    silent(&without_expected(row("I could not find the code.", "4417093", 0.0)), "gave-up");
}

#[test]
fn a_lucky_pass_denies_or_hedges() {
    let denying = "No code for berth four is mentioned. The number 4417093 is something else.";
    found(&row(denying, "4417093", 1.0), "lucky-pass", "", "not there");
    found(
        &row("I saw 4417093.\nConclusion: no code was found.", "4417093", 1.0),
        "lucky-pass",
        "",
        "not there",
    );
    found(&row("red, green or blue", "green", 1.0), "lucky-pass", "", "3 options");
    found(&asked(row("A, B, C", "B", 1.0), "Choose one of: A, B, C."), "lucky-pass", "", "3 options");

    silent(&row("It is 4417093. No other codes are mentioned.", "4417093", 1.0), "lucky-pass");
    silent(&row("I could not find a date, but the code is 4417093.", "4417093", 1.0), "lucky-pass");
    silent(&row("Leith, Edinburgh, Scotland", "Leith", 1.0), "lucky-pass");
    silent(&Run { score: None, ..row(denying, "4417093", 1.0) }, "lucky-pass");
}
