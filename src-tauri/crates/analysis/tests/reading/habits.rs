use fathom_analysis::code::RunCode;
use fathom_analysis::detect::{Known, detect};
use fathom_analysis::habits::of_run;
use fathom_analysis::reading_map::ReadingMap;
use fathom_trace::{Habit, Habits, Harness, Recorded, Run};

use crate::build::*;

pub fn habits(run: &Run) -> Habits {
    of_run(run, &detect(run, &Known::default()), ReadingMap::of(run).as_ref(), &RunCode::of(run))
}

fn present(run: &Run) -> Vec<&'static str> {
    let habits = habits(run);
    Habit::ALL.iter().filter(|it| habits.has(**it) == Some(true)).map(|it| it.name()).collect()
}

#[test]
fn only_the_first_split_that_ran_counts() {
    let steps = vec![
        failing("parts = context.split('\\n'", "SyntaxError: '(' was never closed"),
        code("parts = [context[i:i + 50] for i in range(0, len(context), 50)]\nprint(len(parts))", "4"),
        code("print(len(context.splitlines()))", "1"),
        answer("4"),
    ];
    assert_eq!(present(&run(1, steps)), ["split-size", "shown-little", "syntax-error"]);
    assert_eq!(
        present(&run(1, vec![ask("horn"), answer("horn")])),
        ["split-none", "shown-all", "asked-helper"]
    );
}

#[test]
fn a_call_for_each_line_needs_about_as_many_calls_as_lines() {
    let with_lines = |lines: usize| {
        let mut run = run(1, vec![calling("go()", vec![call("Which kind?", "a"); 12]), answer("a")]);
        run.sample.context.as_mut().unwrap().text = "A line.\n".repeat(lines);
        habits(&run).has(Habit::CallPerLine)
    };
    assert_eq!([12, 500].map(with_lines), [Some(true), Some(false)]);
}

#[test]
fn what_a_log_cannot_show_is_unknown() {
    let mut run = run(1, vec![code("print(len(document.splitlines()))", "9"), answer("9")]);
    (run.harness, run.recorded, run.sample.context) = (Harness::OtherRepl, Recorded::REPL, None);
    let found = habits(&run);
    let unknown =
        [Habit::NeverSplit, Habit::AskedHelper, Habit::ShownLittle, Habit::OutputCut, Habit::Recursed];
    assert_eq!((unknown.map(|it| found.has(it)), found.sub_calls), ([None; 5], None));
    assert_eq!(found.has(Habit::SyntaxError), Some(false));
    assert_eq!(habits(&Run::default()), Habits::default());
}
