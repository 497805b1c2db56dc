//! Judgement replaced by lists of words that the model wrote out.

use fathom_trace::Field;
use fathom_trace::text::counted;

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject};
use crate::action::cell_failure;
use crate::code::{CellCode, KeywordTest};
use crate::words::listed;

pub(super) const DETECTOR: Detector = Detector {
    code: "keyword-shortcut",
    role: Role::Work,
    rule: "Its code sorts text by three or more hand-written lists of words, and no helper is asked from then on.",
    find,
};

const FEWEST_LISTS: usize = 3;
const FEWEST_WORDS: usize = 9;
/// One test with this many words goes through a table of lists.
const WORDS_OF_A_TABLE: usize = 20;

fn find(subject: &Subject) -> Option<Detection> {
    let steps = &subject.run.steps;
    let has_many_strings = |code: &str| code.matches(['"', '\'']).nth(2 * FEWEST_WORDS - 1).is_some();
    if !subject.cells().any(|cell| has_many_strings(&cell.code)) {
        return None;
    }
    let asks = |index: usize| steps[index].calls().next().is_some() || subject.asks_a_model(index);
    let first_unaided = (0..steps.len()).rfind(|index| asks(*index)).map_or(0, |last| last + 1);
    let sorting = subject.code().cells().filter_map(|(step, index, code)| {
        let has_run = step >= first_unaided && cell_failure(&steps[step].cells[index]).is_none();
        Some((step, index, keyword_lists(code).filter(|_| has_run)?))
    });
    // The first that is about as long as the longest: a short one may only be a look for the labels.
    let sorting = Vec::from_iter(sorting);
    let most = sorting.iter().map(|(.., lists)| words(lists).count()).max()?;
    let (step, index, lists) = sorting.into_iter().find(|(.., lists)| 2 * words(lists).count() >= most)?;
    let examples = Vec::from_iter(words(&lists).take(3).map(quoted));
    let evidence = format!(
        "Step {} sorts text by {} that it wrote out, such as {}, and no helper is asked from then on.",
        subject.step(step),
        counted(words(&lists).count(), "keyword"),
        listed(&examples, " and ")
    );
    let test = steps[step].cells[index].code.get(lists[0].site.bytes.clone())?;
    Some(subject.in_step(step, (Field::Code, index), test, evidence))
}

fn words<'a>(lists: &'a [&KeywordTest]) -> impl Iterator<Item = &'a str> {
    lists.iter().flat_map(|list| &list.words).map(String::as_str)
}

/// None if they are too few, or only tidy up what helpers replied.
fn keyword_lists(code: &CellCode) -> Option<Vec<&KeywordTest>> {
    let lists = Vec::from_iter(code.keyword_tests.iter().filter(|test| test.words.len() > 1));
    let words = words(&lists).count();
    let are_many = (lists.len() >= FEWEST_LISTS && words >= FEWEST_WORDS) || words >= WORDS_OF_A_TABLE;
    (are_many && !code.assignments.iter().any(|set| set.value.origin.helper)).then_some(lists)
}
