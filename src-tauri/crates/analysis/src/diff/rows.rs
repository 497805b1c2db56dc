//! The rows of a diff.

use fathom_trace::{Run, Step, StepPath};

use super::moves::{Course, Move};
use super::{DiffRow, Relation, RowSide, align, evidence, nested};
use crate::first_mention::{Mention, Seeker, find_mention};

/// One column of a diff: a root run's steps, or those of a run nested in it.
pub(super) struct Side<'a> {
    pub root: &'a Run,
    pub course: Course<'a>,
    pub seeker: Option<Seeker<'a>>,
    /// Where the whole tree first held the expected answer.
    pub first_mention: Option<Mention<'a>>,
    /// How many steps a fork replayed.
    pub fork: Option<usize>,
    prefix: StepPath,
}

impl<'a> Side<'a> {
    /// `call` leads to the nested run; the empty path is the root.
    pub fn new(root: &'a Run, call: Option<&StepPath>, fork: Option<usize>) -> Self {
        let seeker = Seeker::new(root);
        Self {
            root,
            course: Course::forked(call.and_then(|call| root.nested(call)), fork),
            first_mention: seeker.as_ref().and_then(|seeker| find_mention(root, seeker)),
            seeker,
            fork,
            prefix: call.cloned().unwrap_or_default(),
        }
    }

    fn describe(&self, step: &Move) -> RowSide {
        let paths: Vec<StepPath> = step.indices.clone().map(|index| self.prefix.child(index)).collect();
        let seen_here = self.first_mention.as_ref().filter(|mention| match &mention.place.step {
            Some(seen) => paths.iter().any(|path| seen.numbers().starts_with(path.numbers())),
            None => self.prefix.is_empty() && step.first().answer.is_some(),
        });
        // A mention inside a nested run is quoted in that run's own rows.
        let to_quote =
            seen_here.filter(|seen| seen.place.step.as_ref().is_none_or(|seen| paths.contains(seen)));
        RowSide {
            path: paths[0].clone(),
            action: step.action.clone(),
            evidence: evidence::of(step, self.seeker.as_ref(), to_quote),
            remark: evidence::remark(step),
            expected_first_seen: seen_here.is_some(),
        }
    }
}

pub(super) fn of(a: &Side, b: &Side, parting: Option<usize>) -> Vec<DiffRow> {
    let row = |(i, j): align::Match| {
        let (move_a, move_b) = (i.map(|i| &a.course.moves[i]), j.map(|j| &b.course.moves[j]));
        let (side_a, side_b) = (move_a.map(|step| a.describe(step)), move_b.map(|step| b.describe(step)));
        DiffRow {
            a: move_a.map(Move::numbers).unwrap_or_default(),
            b: move_b.map(Move::numbers).unwrap_or_default(),
            relation: relation(move_a, move_b),
            nested: nested::pairs(
                side_a.as_ref().map(|side| &side.path).zip(move_a.map(Move::first)),
                side_b.as_ref().map(|side| &side.path).zip(move_b.map(Move::first)),
            ),
            side_a,
            side_b,
        }
    };
    align::matches(&a.course.moves, &b.course.moves, parting, a.fork.is_some()).into_iter().map(row).collect()
}

fn relation(a: Option<&Move>, b: Option<&Move>) -> Relation {
    let (Some(a), Some(b)) = (a, b) else {
        return if a.is_some() { Relation::OnlyA } else { Relation::OnlyB };
    };
    if !align::act_alike(a, b) {
        return Relation::Different;
    }
    let repeats = a.indices.len() == b.indices.len() && a.steps().iter().zip(b.steps()).all(is_repeat);
    if repeats { Relation::Same } else { Relation::Similar }
}

/// The same code with the same results; where no code ran, the same words.
fn is_repeat((a, b): (&Step, &Step)) -> bool {
    fn texts(step: &Step) -> impl Iterator<Item = &str> {
        let cells = step.cells.iter().flat_map(|cell| [&cell.code, &cell.stdout, &cell.stderr]);
        let replies = step.calls().map(|call| &call.response);
        let words = step.cells.is_empty().then_some(&step.message);
        cells.chain(replies).chain(words).chain(&step.feedback).chain(&step.answer).map(|text| text.trim())
    }
    texts(a).eq(texts(b))
}
