//! Finds a text in a prompt that may hold only parts of it. It compares the two, and knows no harness's marker.

use std::ops::Range;

use memchr::memmem;

/// So many bytes in common are no accident.
const PROBE_BYTES: usize = 24;
/// Each miss costs a pass over the output.
const MOST_MISSES: usize = 16;
const SAMPLED_WORDS: usize = 32;

/// The bytes of `text` that show the start of `whole`, if they are enough to be no accident.
pub fn find_start(text: &str, whole: &str) -> Option<Range<usize>> {
    let probe = whole.get(..whole.ceil_char_boundary(PROBE_BYTES)).filter(|it| it.len() >= PROBE_BYTES)?;
    let (finder, mut found, mut at) = (memmem::Finder::new(probe), Vec::new(), 0);
    while let Some(start) = finder.find(&text.as_bytes()[at..]).map(|gap| at + gap) {
        at = start + shared_start(&text[start..], whole);
        if at - start == whole.len() {
            return Some(start..at);
        }
        found.push(start..at);
    }
    // An echo of the code that printed it may come first, and a second printing later.
    let longest = found.iter().map(Range::len).max()?;
    found.into_iter().find(|it| it.len() * 2 > longest)
}

/// The same for the end of `whole`.
pub fn find_end(text: &str, whole: &str) -> Option<Range<usize>> {
    let probe = &whole[whole.floor_char_boundary(whole.len().checked_sub(PROBE_BYTES)?)..];
    let end = memmem::rfind(text.as_bytes(), probe.as_bytes())? + probe.len();
    Some(end - shared_end(&text[..end], whole)..end)
}

/// Bytes are compared this many at a time.
const BLOCK: usize = 64;

/// How many bytes the two begin with alike.
pub fn shared_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count()
}

/// How many they end with alike.
pub fn shared_suffix(a: &[u8], b: &[u8]) -> usize {
    let blocks =
        a.rchunks_exact(BLOCK).zip(b.rchunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    let [a, b] = [a, b].map(|bytes| bytes.iter().rev().skip(blocks));
    blocks + a.zip(b).take_while(|(a, b)| a == b).count()
}

fn shared_start(a: &str, b: &str) -> usize {
    a.floor_char_boundary(shared_prefix(a.as_bytes(), b.as_bytes()))
}

fn shared_end(a: &str, b: &str) -> usize {
    a.len() - a.ceil_char_boundary(a.len() - shared_suffix(a.as_bytes(), b.as_bytes()))
}

/// For each of a turn's outputs, in the order printed, the byte ranges that `feedback` leaves out.
pub fn left_out(feedback: &str, outputs: &[&str]) -> Vec<Vec<Range<usize>>> {
    // Starts are placed first, so that one output is never taken for the end of another.
    let mut at = 0;
    let place_start = |output: &&str| {
        let wanted = output.trim();
        let start = locate(feedback, wanted, at).or_else(|| locate(feedback, wanted, 0))?;
        at = at.max(start.end);
        Some(start)
    };
    let starts = Vec::from_iter(outputs.iter().map(place_start));
    let mut from = 0;
    let missing = |(index, output): (usize, &&str)| {
        let shown = starts[index].clone().unwrap_or(from..from);
        from = from.max(shown.end);
        let mut later = starts[index + 1..].iter().flatten().map(|it| it.start);
        let until = later.find(|start| *start >= shown.end).unwrap_or(feedback.len());
        let lead = if shown.is_empty() { 0 } else { output.len() - output.trim_start().len() };
        missing_after(output, lead + shown.len(), &feedback[shown.end..until])
    };
    outputs.iter().enumerate().map(missing).collect()
}

fn locate(feedback: &str, wanted: &str, from: usize) -> Option<Range<usize>> {
    let rest = &feedback[from..];
    let found = match wanted.len() {
        0 => None,
        1..PROBE_BYTES => rest.find(wanted).map(|start| start..start + wanted.len()),
        _ => find_start(rest, wanted),
    };
    found.map(|it| from + it.start..from + it.end)
}

/// What `window` lacks of `output`, from byte `start` on.
fn missing_after(output: &str, start: usize, window: &str) -> Vec<Range<usize>> {
    let rest = output[start..].trim_end();
    if rest.is_empty() {
        return Vec::new();
    }
    let tail = find_end(window, rest);
    let end = tail.as_ref().map_or(output.len(), |tail| start + rest.len() - tail.len());
    let window = &window[..tail.map_or(window.len(), |tail| tail.start)];
    if is_reformatted(&output[start..end], window) {
        return Vec::new();
    }
    let gaps = gaps(&output[start..end], window).into_iter().map(|gap| start + gap.start..start + gap.end);
    gaps.filter(|gap| !output[gap.clone()].trim().is_empty()).collect()
}

/// `window` has room for `text` and holds its words, so it only lays them out anew, as escaping or numbering lines does.
fn is_reformatted(text: &str, window: &str) -> bool {
    if window.len() < text.len() {
        return false;
    }
    let words = Vec::from_iter(text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| it.len() > 1));
    let sample = Vec::from_iter(words.iter().step_by(words.len() / SAMPLED_WORDS + 1));
    let held = sample.iter().filter(|word| window.contains(**word)).count();
    // With no such words there is nothing to tell by.
    held * 10 >= sample.len() * 9
}

/// The stretches of `text` between those that `window` holds, in order.
fn gaps(text: &str, window: &str) -> Vec<Range<usize>> {
    let (mut gaps, mut done, mut used, mut at, mut misses) = (Vec::new(), 0, 0, 0, 0);
    while misses < MOST_MISSES && at + PROBE_BYTES <= window.len() {
        let probe = &window[at..window.ceil_char_boundary(at + PROBE_BYTES)];
        let Some(found) = memmem::find(&text.as_bytes()[done..], probe.as_bytes()).map(|gap| done + gap)
        else {
            (at, misses) = (window.ceil_char_boundary(at + PROBE_BYTES / 2), misses + 1);
            continue;
        };
        gaps.push(done..found - shared_end(&text[done..found], &window[used..at]));
        let length = shared_start(&text[found..], &window[at..]);
        (done, used, at, misses) = (found + length, at + length, at + length, 0);
    }
    gaps.push(done..text.len());
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(numbers: Range<usize>) -> String {
        numbers.map(|number| format!("{:05} é {}\n", number, number * 7919 % 100_003)).collect()
    }

    fn lost<'a>(feedback: &str, outputs: &[&'a str]) -> Vec<Vec<&'a str>> {
        let texts = |(gaps, output): (Vec<Range<usize>>, &&'a str)| {
            Vec::from_iter(gaps.into_iter().map(|gap| output[gap].trim()))
        };
        left_out(feedback, outputs).into_iter().zip(outputs).map(texts).collect()
    }

    #[test]
    fn any_shape_of_cut_is_found_under_any_marker() {
        let parts = [0..40, 40..90, 90..120, 120..170, 170..200].map(lines);
        let (whole, [a, b, c, d, e]) = (parts.concat(), &parts);
        let cases = [
            (format!("Out:\n{}", whole.trim()), vec![]),
            (format!("Out:\n{a}<snip>"), vec![lines(40..200)]),
            (format!("[last part] {e}"), vec![lines(0..170)]),
            (format!("{a}</head>\n<gone/>\n<tail>{e}"), vec![lines(40..170)]),
            (format!("{a}~{c}~{e}"), vec![b.clone(), d.clone()]),
            ("It printed 200 lines.".to_owned(), vec![whole.clone()]),
        ];
        for (feedback, expected) in cases {
            assert_eq!(lost(&feedback, &[&whole])[0], Vec::from_iter(expected.iter().map(|it| it.trim())));
        }
    }

    #[test]
    fn a_limit_over_a_whole_turn_takes_later_outputs_with_it() {
        let [first, second] = [0..50, 50..100].map(lines);
        let feedback = format!("{first}\n{}<snip>", lines(50..60));
        let outputs = [&*first, &second, "", "KeyError: 'year'"];
        let expected = [vec![], vec![second[lines(50..60).len()..].trim()], vec![], vec![outputs[3]]];
        assert_eq!(lost(&feedback, &outputs), expected);
    }

    #[test]
    fn neither_an_echo_of_the_code_nor_a_later_output_is_taken_for_this_one() {
        let heading = "These are all the lines of the file:";
        let (output, end) = (format!("{heading}\n{}", lines(0..100)), lines(90..100));
        let feedback = format!("print('{heading}')\n{heading}\n{}<snip>\nNext:\n{end}", lines(0..30));
        assert_eq!(lost(&feedback, &[&output, &end]), [vec![lines(30..100).trim()], vec![]]);
    }

    #[test]
    fn output_in_another_layout_is_not_cut() {
        let output = lines(0..100);
        assert!(lost(&format!("{{\"stdout\": {output:?}}}"), &[&output])[0].is_empty());
    }

    #[test]
    fn repeated_text_is_cut_by_its_length() {
        let (output, feedback) = ("ab".repeat(500), format!("{0}[…]{0}", "ab".repeat(100)));
        assert_eq!(lost(&feedback, &[&output]), [["ab".repeat(300)]]);
    }
}
