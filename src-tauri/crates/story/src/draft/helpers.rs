//! Who asked whom, and the layers of helpers that were allowed and never used.

use fathom_analysis::action::{CallChecks, Outcome, call_outcome};
use fathom_analysis::words::capitalised;
use fathom_trace::text::counted;
use fathom_trace::{Ending, Run, StepPath};

use super::story_run::{StoryRun, scripted, those};
use super::words::sentences;
use crate::{Helper, HelperTree, Presence, Slide, SlideBody};

/// Under the main model; each layer below has room for one fewer, down to two.
const MOST_BRANCHES: usize = 4;

/// None unless a run nested, or its log shows that it did not though it could have.
pub(super) fn slide(attempts: &[StoryRun]) -> Option<Slide> {
    let logged = Vec::from_iter(attempts.iter().filter(|attempt| attempt.run.known_level().is_some()));
    let heading = heading(attempts)?;
    let notes = logged.iter().map(|it| {
        let allowed = it.summary.depth.map_or("not logged".into(), |depth| depth.to_string());
        let (nested, calls) =
            (counted(it.run.nested_run_count(), "nested run"), counted(it.run.sub_call_count(), "sub-call"));
        Some(format!(
            "{}: depth allowed {allowed}, deepest call at level {}, {calls}, {nested}.",
            it.subject(),
            it.run.deepest_level()
        ))
    });
    Some(Slide {
        kicker: "Who asked whom".into(),
        heading,
        body: SlideBody::Helpers { trees: logged.iter().map(|attempt| tree(attempt)).collect() },
        small_print: sentences([Some("Each request counts as one helper.".into()), scripted(attempts)]),
        notes: sentences(notes),
        ..Slide::default()
    })
}

fn heading(attempts: &[StoryRun]) -> Option<String> {
    let is_idle = |it: &StoryRun| {
        it.run.known_level().is_some() && it.summary.depth >= Some(2) && it.run.nested_run_count() == 0
    };
    let told = |holds: &dyn Fn(&StoryRun) -> bool, words: &str| {
        let who = those(attempts, holds)?;
        Some(if attempts.len() == 1 {
            format!("{}.", capitalised(words))
        } else {
            format!("In {who}, {words}.")
        })
    };
    told(&|it| it.run.deepest_level() > 1, "work was passed on to helpers of helpers")
        .or_else(|| {
            told(&|it| it.run.nested_run_count() > 0, "work went to a helper that took turns of its own")
        })
        .or_else(|| told(&is_idle, "the extra depth was never used"))
}

fn tree(attempt: &StoryRun) -> HelperTree {
    let helpers = branches(attempt, &attempt.run, &StepPath::default());
    let (detail, source) = (counted(attempt.turns(), "turn"), attempt.source(None));
    let mut root = Helper { name: "Main model".into(), detail, presence: Presence::Worked, helpers, source };
    let (reached, allowed) = (attempt.run.deepest_level(), attempt.summary.depth.map(|depth| depth as usize));
    let is_whole = !attempt.run.omits_some_sub_calls();
    let unused = allowed.filter(|_| is_whole).unwrap_or(0).saturating_sub(reached);
    add_unused(&mut root, reached, unused.min(2));
    let remark = match (allowed, reached) {
        _ if !is_whole => {
            "Some helpers asked for helpers of their own, which the log does not hold.".to_owned()
        }
        (Some(0), 0) => "It was allowed no helpers.".to_owned(),
        (Some(allowed), _) if allowed >= reached => {
            let used = if reached == 0 { "none".to_owned() } else { reached.to_string() };
            format!("It was allowed {} of helpers, and used {used}.", counted(allowed, "layer"))
        }
        _ => format!("It used {} of helpers.", counted(reached, "layer")),
    };
    HelperTree { attempt: attempt.card.clone(), root, remark }
}

fn height(helper: &Helper) -> usize {
    helper.helpers.iter().map(|it| height(it) + 1).max().unwrap_or(0)
}

/// Hangs `layers` empty places under the deepest helper, which is on `level`.
fn add_unused(root: &mut Helper, level: usize, layers: usize) {
    let mut deepest = root;
    while let Some(at) = (0..deepest.helpers.len()).rev().max_by_key(|at| height(&deepest.helpers[*at])) {
        deepest = &mut deepest.helpers[at];
    }
    for level in level..level + layers {
        let name = if level == 0 { "Helpers" } else { "Helpers of helpers" }.into();
        let detail = "Allowed, never used".into();
        deepest.helpers.push(Helper {
            name,
            detail,
            presence: Presence::Unused,
            helpers: Vec::new(),
            source: None,
        });
        deepest = &mut deepest.helpers[0];
    }
}

/// Helpers that fared alike are drawn as one.
fn branches(attempt: &StoryRun, run: &Run, prefix: &StepPath) -> Vec<Helper> {
    let mut kinds: Vec<(Helper, usize)> = Vec::new();
    let checks = CallChecks::of(run);
    for (turn, step) in run.steps.iter().enumerate() {
        for (index, call) in step.calls().enumerate() {
            let path = prefix.child(turn).child(index);
            let (presence, detail) = match (attempt.upheld(call_outcome(&checks, call)), &call.nested) {
                (Outcome::Starved, _) => (Presence::Troubled, "Not sent the text".into()),
                (Outcome::Error, _) => (Presence::Troubled, "Failed".into()),
                (Outcome::Forced, _) => (Presence::Troubled, "Ran out of turns".into()),
                (Outcome::Empty, Some(nested)) if nested.ending == Ending::Incomplete => {
                    (Presence::Troubled, "Its log stops".into())
                }
                (Outcome::Empty, _) => (Presence::Troubled, "Gave no reply".into()),
                (_, Some(nested)) if !nested.steps.is_empty() => {
                    (Presence::Worked, counted(nested.logged_steps().count(), "turn"))
                }
                _ => (Presence::Worked, "Replied".into()),
            };
            let helpers = call.nested.as_ref().map_or(Vec::new(), |nested| branches(attempt, nested, &path));
            let helper = Helper {
                name: "Helper".into(),
                detail,
                presence,
                helpers,
                source: attempt.source(path.parent()),
            };
            // One with helpers of its own stays by itself, or their number would be in doubt.
            let is_alike = |it: &Helper| {
                it.detail == helper.detail && it.helpers.is_empty() && helper.helpers.is_empty()
            };
            match kinds.iter_mut().find(|(known, _)| is_alike(known)) {
                Some((_, count)) => *count += 1,
                None => kinds.push((helper, 1)),
            }
        }
    }
    let most = MOST_BRANCHES.saturating_sub(prefix.level()).max(2);
    if kinds.len() > most {
        kinds.sort_by_key(|(it, _)| (std::cmp::Reverse(height(it)), it.presence != Presence::Troubled));
        let count = kinds.drain(most - 1..).map(|(_, count)| count).sum();
        let rest = Helper {
            name: String::new(),
            detail: "Not drawn one by one".into(),
            presence: Presence::Worked,
            helpers: Vec::new(),
            source: None,
        };
        kinds.push((rest, count));
    }
    let named = |(helper, count): (Helper, usize)| {
        let each = if helper.detail.starts_with(|c: char| c.is_ascii_digit()) { " each" } else { "" };
        match count {
            1 => helper,
            _ => Helper { name: counted(count, "helper"), detail: helper.detail + each, ..helper },
        }
    };
    kinds.into_iter().map(named).collect()
}
