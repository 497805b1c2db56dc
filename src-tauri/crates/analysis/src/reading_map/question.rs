//! Where the question stands in the input.

use std::ops::Range;

use fathom_trace::{QuestionSource, Run};
use memchr::memmem;

use crate::text::pattern;

/// A task is set this near to an end of its input.
const END_BYTES: usize = 4000;
/// A heading that comes more often than this in a few pages is a part of the data.
const MOST_HEADINGS: usize = 6;
const SHORTEST: usize = 8;

pub(super) struct Question {
    pub bytes: Range<usize>,
    /// No file states this question. It was chosen for its place and its form.
    pub is_guess: bool,
}

pub(super) fn locate(run: &Run, input: &str) -> Option<Question> {
    let stated = run.sample.question.as_deref().map(str::trim);
    let stated = stated
        .filter(|it| run.sample.question_source != Some(QuestionSource::Input) && it.len() < input.len() / 2);
    let found = stated.filter(|it| it.len() >= SHORTEST).and_then(|question| {
        let start = memmem::rfind(input.as_bytes(), question.as_bytes())?;
        Some(start..with_options(input, start + question.len()))
    });
    let is_asked_apart = stated.is_some_and(|question| match &run.first_prompt {
        Some(prompt) => prompt.contains(question),
        None => run.sample.question_source.is_none(),
    });
    let guess = |bytes| Question { bytes, is_guess: true };
    match found {
        // A worked example has the task's own heading, and comes before it.
        Some(bytes) => Some(match headed(input) {
            Some((heading, last))
                if !is_asked_apart
                    && last.start > bytes.end
                    && input[..bytes.start].trim_end().ends_with(heading) =>
            {
                guess(last)
            }
            _ => Question { bytes, is_guess: false },
        }),
        None if is_asked_apart => None,
        None => headed(input).map(|(_, bytes)| bytes).or_else(|| unheaded(input)).map(guess),
    }
}

/// A heading such as "Question:" near either end, and its bytes with those of what stands under it.
fn headed(input: &str) -> Option<(&str, Range<usize>)> {
    let heading = pattern!(
        r"(?im)^[#* ]*((?:your |the |final )?(?:question|query|task|operation|problem)\**(?::\**|[ \t]*$))\s*"
    );
    let tail = input.ceil_char_boundary(input.len().saturating_sub(END_BYTES));
    let from = |at: usize| heading.captures_at(input, at);
    let in_tail = std::iter::successors(from(tail), |last| from(last.get_match().end()));
    let in_head = heading.captures_iter(&input[..input.floor_char_boundary(END_BYTES)]);
    let sections = in_head.chain(in_tail).filter_map(|found| {
        let (name, whole) = (found.get(1)?.as_str(), found.get_match());
        let end = paragraph_end(input, whole.end());
        let fits =
            is_rare(input, name, whole.start()) && (SHORTEST..END_BYTES).contains(&(end - whole.end()));
        fits.then(|| (name, whole.start()..with_options(input, end), end))
    });
    // Of those that are alike, the last: examples come first.
    let best = sections.max_by_key(|(_, bytes, end)| (bytes.end > *end, input[..*end].ends_with('?')));
    best.map(|(name, bytes, _)| (name, bytes))
}

/// A last or first paragraph that asks for something, set apart from a far longer body.
fn unheaded(input: &str) -> Option<Range<usize>> {
    let asks = pattern!(concat!(
        r"(?i)(?:^|[.,:] +)(?:(?:please |now )?(?:list|find|count|compute|calculate|determine|identify|return|summari[sz]e) ",
        r"|(?:what|which|who|when|where|why|how) [^.?\n]*\?)"
    ));
    let (body, lead) = (input.trim_end(), input.len() - input.trim_start().len());
    let last = body.rfind("\n\n").map(|gap| gap + 2..body.len());
    let is_task = |bytes: &Range<usize>| {
        let text = &input[bytes.clone()];
        text.len() < END_BYTES.min(input.len() / 2)
            && text.lines().count() <= 4
            && asks.is_match(text)
            && is_rare(input, &text[..text.floor_char_boundary(SHORTEST)], bytes.start)
    };
    last.into_iter().chain(Some(lead..paragraph_end(input, lead))).find(is_task)
}

/// Words that open a task at `at` do not open the records around it too.
fn is_rare(input: &str, words: &str, at: usize) -> bool {
    let near = at.saturating_sub(2 * END_BYTES)..input.len().min(at + 2 * END_BYTES);
    memmem::find_iter(&input.as_bytes()[near], words).nth(MOST_HEADINGS).is_none()
}

fn paragraph_end(input: &str, start: usize) -> usize {
    let end = pattern!(r"\n[ \t\r]*\n").find_at(input, start).map_or(input.len(), |gap| gap.start());
    start + input[start..end].trim_end().len()
}

pub(super) fn has_options(question: &str) -> bool {
    question.match_indices('\n').any(|(at, _)| with_options(question, at) > at)
}

/// The options of a multiple-choice question are a part of it.
fn with_options(input: &str, end: usize) -> usize {
    let options = pattern!(r"^\s*(?:(?i:choices|options)\W*\n\s*)?(?:\(?[A-J][.):] [^\n]*\s*){2,}");
    end + options.find(&input[end..]).map_or(0, |it| it.as_str().trim_end().len())
}
