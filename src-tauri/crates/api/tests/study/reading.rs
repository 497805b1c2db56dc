use fathom_api::ErrorCode;
use fathom_api::trace::StepPath;

use crate::support::{Bench, Log, cell, file_of, nesting_cell};

fn path(text: &str) -> StepPath {
    text.parse().unwrap()
}

/// The second run of its file, with a nested run.
fn bench() -> (Bench, String) {
    let nested = Log::new(2, 5, "part", "inner").steps([cell("print(2)", "Mast")]);
    let log = Log::new(2, 1, "ships", "Wren")
        .steps([cell("print(1)", &"mast ".repeat(3000)), nesting_cell(&nested)]);
    let bench = Bench::with(&[("log", file_of(&[Log::new(2, 0, "boats", "Lark"), log]))]);
    let id = bench.only("Wren").id;
    (bench, id)
}

#[test]
fn long_text_comes_in_slices_that_add_up() {
    let (bench, id) = bench();
    let step = bench.steps(&id, &[path("1")]).unwrap().remove(0);
    let first = step.cells[0].stdout.as_ref().unwrap();
    let rest = bench.text(&id, &first.place, first.text.len() as u32, u32::MAX).unwrap();
    assert!(first.text.len() < 15_000 && first.total == 15_000);
    assert_eq!(format!("{}{}", first.text, rest.text), "mast ".repeat(3000));
    assert_eq!(step.cells[0].prose.as_ref().unwrap().text, "Let me look.");
}

#[test]
fn a_nested_step_has_its_own_prompt_and_its_roots_record() {
    let (bench, id) = bench();
    let prompt = bench.full_prompt(&id, &path("2.2.2")).unwrap();
    assert_eq!(prompt.messages.last().unwrap().content, "Mast");
    let record = bench.raw_record(&id, Some(&path("2.2.2")), 0, u32::MAX).unwrap();
    assert_eq!(record.text, std::fs::read_to_string(bench.path("log")).unwrap().lines().nth(4).unwrap());
    assert_eq!(bench.steps(&id, &[path("9")]).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn find_counts_every_match_in_reading_order() {
    let (bench, id) = bench();
    let found = bench.find(&id[..6], "MAST", None).unwrap();
    assert_eq!((found.total, found.matches[1].span.start), (3001, 5));
    assert_eq!(found.matches[3000].span.place.step, Some(path("2.2.1")));
}
