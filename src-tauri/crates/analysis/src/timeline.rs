//! When each step and sub-call ran.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fathom_trace::{Cell, Run, Step, StepPath, SubCall};
use serde::Serialize;
use specta::Type;

use crate::action::{CallChecks, Outcome, call_outcome, outcome};

/// Logged times are rounded, so bars that overlap by less than this follow one another.
const SLACK_SECONDS: f64 = 0.002;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Timeline {
    pub seconds: f64,
    pub bars: Vec<Bar>,
    /// Some starts were not logged, and are placed by order and duration.
    pub has_estimates: bool,
}

/// A step, or a plain sub-call.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Bar {
    pub path: StepPath,
    pub level: u32,
    /// Bars that overlap on one level get lanes of their own, from 0.
    pub lane: u32,
    pub start: f64,
    pub seconds: f64,
    pub outcome: Outcome,
    pub estimated: bool,
}

/// None if the log has no times.
pub fn timeline(run: &Run) -> Option<Timeline> {
    let mut layout = Layout::default();
    layout.add_run(run, &StepPath::default(), None);
    let mut bars = layout.into_bars();
    let origin = bars.iter().map(|bar| bar.start).min_by(f64::total_cmp)?;
    bars.iter_mut().for_each(|bar| bar.start -= origin);
    bars.sort_by(|a, b| a.path.cmp(&b.path));
    let seconds = bars.iter().map(Bar::end).fold(0.0, f64::max);
    let has_estimates = bars.iter().any(|bar| bar.estimated);
    Some(Timeline { seconds, bars, has_estimates }).filter(|_| seconds > 0.0 && seconds.is_finite())
}

impl Bar {
    fn end(&self) -> f64 {
        self.start + self.seconds
    }
}

#[derive(Default)]
struct Layout {
    /// Bars that share a lane: one run's steps, or one plain call.
    groups: Vec<Vec<Bar>>,
}

impl Layout {
    /// Returns when the run ends. `begins` is a guess, for a run with no clock of its own.
    fn add_run(&mut self, run: &Run, prefix: &StepPath, begins: Option<f64>) -> Option<f64> {
        let (mut bars, checks) = (Vec::<Bar>::new(), CallChecks::of(run));
        let begins = start_by_clock(run).or(begins).unwrap_or(0.0);
        for (index, step) in run.steps.iter().enumerate() {
            let previous_end = bars.last().map(Bar::end);
            let placed = place(step, previous_end, begins);
            let (start, seconds, estimated) = placed.unwrap_or((previous_end.unwrap_or(begins), 0.0, true));
            let (path, outcome) = (prefix.child(index), outcome(run, step));
            let mut bar =
                Bar { level: path.level() as u32, path, lane: 0, start, seconds, outcome, estimated };
            let first_group = self.groups.len();
            self.add_calls(&checks, step, &bar, placed.is_some());
            if placed.is_none() {
                // A step with no times of its own lasted at least as long as what it started.
                let calls = || self.groups[first_group..].iter().flatten();
                let Some(end) = calls().map(Bar::end).reduce(f64::max) else { continue };
                let earliest = calls().map(|it| it.start).fold(end, f64::min);
                bar.start = previous_end.unwrap_or(earliest).min(earliest);
                bar.seconds = end - bar.start;
            }
            bars.push(bar);
        }
        let end = bars.last().map(Bar::end);
        self.groups.push(bars);
        end
    }

    /// Code runs after the model has replied, so the cells fill the end of their step.
    fn add_calls(&mut self, checks: &CallChecks, step: &Step, within: &Bar, is_timed: bool) {
        let mut cell_start =
            within.start.max(within.end() - step.cells.iter().map(cell_seconds).sum::<f64>());
        let mut number = 0;
        for cell in &step.cells {
            let overlap = call_seconds(cell) > cell_seconds(cell) * 1.05 + SLACK_SECONDS;
            let mut next = cell_start;
            let mut calls = cell.calls.as_slice();
            while let Some(first) = calls.first() {
                let size = first.batch_of.map_or(1, |size| (size as usize).clamp(1, calls.len()));
                let guess = if overlap {
                    cell_start
                } else if is_timed {
                    next.min(within.end())
                } else {
                    next
                };
                for call in &calls[..size] {
                    let end = self.add_call(checks, call, within.path.child(number), guess);
                    next = end.map_or(next, |end| end.max(next));
                    number += 1;
                }
                calls = &calls[size..];
            }
            cell_start += cell_seconds(cell);
        }
    }

    fn add_call(&mut self, checks: &CallChecks, call: &SubCall, path: StepPath, guess: f64) -> Option<f64> {
        let started = call.started.filter(|start| start.is_finite());
        let start = started.unwrap_or(guess);
        if let Some(end) = call.nested.as_ref().and_then(|nested| self.add_run(nested, &path, Some(start))) {
            return Some(end);
        }
        // Each call of a batch is logged with an equal share of the batch's time.
        let seconds = duration(call.seconds)? * f64::from(call.batch_of.unwrap_or(1));
        let estimated = started.is_none() || call.batch_of.is_some();
        let (level, outcome) = (path.level() as u32, call_outcome(checks, call));
        self.groups.push(vec![Bar { path, level, lane: 0, start, seconds, outcome, estimated }]);
        Some(start + seconds)
    }

    fn into_bars(mut self) -> Vec<Bar> {
        self.groups.retain(|group| !group.is_empty());
        self.groups.sort_by(|a, b| a[0].level.cmp(&b[0].level).then(a[0].start.total_cmp(&b[0].start)));
        for level in self.groups.chunk_by_mut(|a, b| a[0].level == b[0].level) {
            let lanes = lanes(&Vec::from_iter(level.iter().map(|it| it[0].start..it[it.len() - 1].end())));
            for (group, lane) in level.iter_mut().zip(lanes) {
                group.iter_mut().for_each(|bar| bar.lane = lane);
            }
        }
        self.groups.into_iter().flatten().collect()
    }
}

/// For spans in the order of their starts, the lowest lane that is free when each begins.
fn lanes(spans: &[Range<f64>]) -> Vec<u32> {
    let mut by_end = Vec::from_iter(0..spans.len());
    by_end.sort_by(|a, b| spans[*a].end.total_cmp(&spans[*b].end));
    // Floats have no order for a map, so a lane in use is kept under the rank of its end.
    let mut ranks = vec![0; spans.len()];
    by_end.iter().enumerate().for_each(|(rank, span)| ranks[*span] = rank);
    let (mut busy, mut free) = (BTreeMap::new(), BTreeSet::new());
    let place = |(span, rank): (&Range<f64>, usize)| {
        let has_ended = |rank: usize| spans[by_end[rank]].end <= span.start + SLACK_SECONDS;
        while let Some(ended) = busy.first_entry().filter(|it| has_ended(*it.key())) {
            free.insert(ended.remove());
        }
        let lane = free.pop_first().unwrap_or(busy.len() as u32);
        busy.insert(rank, lane);
        lane
    };
    spans.iter().zip(ranks).map(place).collect()
}

/// A step's start and length, and whether they are a guess. None if the log tells neither.
fn place(step: &Step, previous_end: Option<f64>, run_start: f64) -> Option<(f64, f64, bool)> {
    let earliest = previous_end.unwrap_or(run_start);
    // A clock that runs backwards says nothing.
    let end = step.clock.filter(|end| end.is_finite() && *end >= earliest - SLACK_SECONDS);
    match (end, duration(step.seconds)) {
        (Some(end), Some(seconds)) => {
            let start = earliest.max(end - seconds);
            Some((start, seconds, start - (end - seconds) > 0.05 * seconds + 0.05))
        }
        (None, Some(seconds)) => Some((earliest, seconds, true)),
        (Some(end), None) if previous_end.is_some() => Some((earliest, (end - earliest).max(0.0), true)),
        _ => None,
    }
}

/// The first logged end, less the time of the steps up to it.
fn start_by_clock(run: &Run) -> Option<f64> {
    let first = run.steps.iter().position(|step| step.clock.is_some_and(f64::is_finite))?;
    Some(
        run.steps[first].clock?
            - run.steps[..=first].iter().filter_map(|step| duration(step.seconds)).sum::<f64>(),
    )
}

fn cell_seconds(cell: &Cell) -> f64 {
    duration(cell.seconds).unwrap_or_else(|| call_seconds(cell))
}

fn call_seconds(cell: &Cell) -> f64 {
    cell.calls.iter().filter_map(|call| duration(call.seconds)).sum()
}

fn duration(seconds: Option<f64>) -> Option<f64> {
    seconds.filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
}
