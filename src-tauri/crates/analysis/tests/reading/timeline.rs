use fathom_analysis::timeline::timeline;
use fathom_trace::{Run, Step, SubCall};

use crate::build::*;

fn timed(step: Step, end: f64, seconds: f64) -> Step {
    Step { clock: Some(end), seconds: Some(seconds), ..step }
}

/// Path, level, lane, start and length.
fn bars(run: &Run) -> Vec<String> {
    let bars = timeline(run).unwrap().bars;
    bars.iter()
        .map(|bar| format!("{} L{} #{} {}+{}", bar.path, bar.level, bar.lane, bar.start, bar.seconds))
        .collect()
}

#[test]
fn a_log_with_no_times_has_no_timeline() {
    assert_eq!(timeline(&run(1, vec![read(), answer("1")])), None);
}

#[test]
fn parallel_nested_runs_get_lanes_of_their_own() {
    let child = |end, seconds| nested("Count", vec![timed(answer("1"), end, seconds)]);
    let step = timed(calling("go()", vec![child(106.0, 3.0), child(108.0, 5.0)]), 108.0, 6.0);
    let run = run(2, vec![timed(read(), 102.0, 2.0), step]);
    assert_eq!(bars(&run), ["1 L0 #0 0+2", "2 L0 #0 2+6", "2.1.1 L1 #0 3+3", "2.2.1 L1 #1 3+5"]);
    assert!(!timeline(&run).unwrap().has_estimates);
}

#[test]
fn calls_with_no_start_fill_the_end_of_their_step_and_say_that_it_is_a_guess() {
    let lasting = |seconds| SubCall { seconds: Some(seconds), ..call("Say hello.", "hello") };
    let run = run(1, vec![timed(calling("go()", vec![lasting(1.0), lasting(2.0)]), 10.0, 10.0)]);
    assert_eq!(bars(&run), ["1 L0 #0 0+10", "1.1 L1 #0 7+1", "1.2 L1 #0 8+2"]);
    assert!(timeline(&run).unwrap().has_estimates);
}

#[test]
fn a_clock_that_runs_backwards_is_ignored() {
    let run = run(1, vec![timed(read(), 100.0, 2.0), timed(answer("1"), 40.0, 1.0)]);
    assert_eq!(bars(&run), ["1 L0 #0 0+2", "2 L0 #0 2+1"]);
}
