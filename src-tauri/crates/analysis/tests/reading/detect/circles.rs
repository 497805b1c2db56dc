use fathom_trace::{Basis, Step, Usage, settings};

use super::*;

#[test]
fn a_stall_is_three_idle_steps_in_a_row() {
    let idle = || talk("I will look at the log.");
    found(
        &run(1, vec![idle(), read(), idle(), idle(), idle(), answer("nine")]),
        "stall",
        "3",
        "Steps 3 to 5",
    );
    found(&run(1, vec![talk("```python\nx\n```"); 3]), "stall", "1", "none of it is run");
    found(&run(1, vec![talk(""); 3]), "stall", "1", "run no code");
    silent(&run(1, vec![idle(), idle(), read(), idle(), idle(), forced("nine")]), "stall");
    silent(&row("I will look at the log.", "nine", 0.0), "stall");
}

#[test]
fn endless_verification_gets_the_same_answer_again() {
    let asking = |source, reply| calling(source, vec![call(CONTEXT, reply)]);
    let ending_on_nine = |later: [Step; 2]| run(1, [&[ask("nine")][..], &later, &[answer("nine")]].concat());
    let checks = [asking("confirm(a)", "Yes, nine."), asking("verify(a)", "nine")];
    found(&ending_on_nine(checks.clone()), "endless-verification", "2", "2 later steps");
    found(&ending_on_nine([ask("nine"), ask("nine")]), "endless-verification", "2", "Step 1 already");

    silent(&ending_on_nine([checks[0].clone(), read()]), "endless-verification");
    silent(
        &ending_on_nine([asking("f(part_2)", "nine"), asking("f(part_3)", "nine")]),
        "endless-verification",
    );
    silent(&Run { answer: None, ..ending_on_nine(checks) }, "endless-verification");
}

#[test]
fn a_derivation_in_place_of_the_answer_is_endless_verification() {
    let working: String = (1..60).map(|line| format!("{line}. This entry is a ferry.\n")).collect();
    let mut long = row(&format!("Let me go through them.\n{working}Answer: 59"), "59", 1.0);
    silent(&long, "endless-verification");
    long.settings.offer(settings::METHOD, "rlm", Basis::Path);
    found(&long, "endless-verification", "", "step-by-step");
    silent(&row(&working, "59", 1.0), "endless-verification");
    silent(&without_expected(long.clone()), "endless-verification");
    long.settings.offer(settings::METHOD, "plain", Basis::Results);
    silent(&long, "endless-verification");
}

#[test]
fn an_error_loop_is_one_error_three_times_running() {
    let broken = |line| failing("f(", &format!("Traceback\nSyntaxError: never closed (line {line})"));
    found(
        &run(1, vec![read(), broken(1), talk("Oh."), broken(2), broken(13)]),
        "error-loop",
        "2",
        "3 code steps",
    );
    silent(&run(1, vec![broken(1), broken(1), read(), broken(1)]), "error-loop");
    silent(&run(1, vec![broken(1), broken(1), failing("d[k]", "KeyError: 'k'")]), "error-loop");
    silent(&row("SyntaxError", "nine", 0.0), "error-loop");
}

#[test]
fn context_growth_is_a_long_steep_climb() {
    let taking = |inputs: [u64; 5]| {
        run(1, inputs.map(|input| Step { usage: Some(Usage { input, output: 9 }), ..read() }).into())
    };
    found(&taking([2000, 7000, 12_000, 17_000, 22_000]), "context-growth", "5", "22,000 tokens at step 5");
    let calls = (1..=5).map(|size| call(&"log ".repeat(size * 5000), "More.")).collect();
    found(&run(1, vec![calling("go()", calls)]), "context-growth", "1", "100,000 characters");

    silent(&taking([200, 700, 1200, 1700, 2200]), "context-growth");
    silent(&taking([2000, 2100, 2200, 2300, 50_000]), "context-growth");
    silent(&taking([2000, 9000, 3000, 17_000, 22_000]), "context-growth");
    silent(&run(1, vec![read(); 9]), "context-growth");
}
