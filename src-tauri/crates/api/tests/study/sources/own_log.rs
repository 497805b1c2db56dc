//! The example in the manual's page on writing a log.

use std::process::Command;

use fathom_api::trace::{Ending, TokenBasis};

use crate::support::Bench;

#[test]
fn the_manuals_example_is_read_in_full() {
    let page = include_str!("../../../../../../docs/reference/writing-logs.md");
    let (code, _) = page.split_once("\n```python\n").unwrap().1.split_once("\n```\n").unwrap();
    let bench = Bench::new();
    let python = std::env::var_os("FATHOM_PYTHON").unwrap_or("python3".into());
    let script = bench.write(".example.py", code);
    assert!(Command::new(python).arg(script).current_dir(bench.path("")).status().unwrap().success());
    assert_eq!(bench.add(&[bench.path("")]).problems, []);

    let run = bench.only("dataset:harbour model:my-model depth:2");
    assert_eq!((bench.rows(), run.logged_score), (vec!["ships-1|Wren|Wren|1".into()], Some(1.0)));
    assert_eq!((run.step_count, run.sub_call_count, run.nested_run_count), (2, 2, 1));
    assert_eq!((run.ending, run.seconds, run.flags), (Ending::Answered, Some(6.5), vec![]));
    assert_eq!(
        (run.input_tokens, run.output_tokens, run.token_basis),
        (Some(1100), Some(100), TokenBasis::Measured)
    );
    for query in [
        "sailed in:question",
        "dusk in:context",
        "helpers in:thinking",
        "Wren in:output",
        "harbour in:prompt",
    ] {
        assert_eq!(bench.only(query).id, run.id);
    }
    assert_eq!(bench.load(&run.id).unwrap().run.settings.value("temperature"), Some("0.2"));
}
