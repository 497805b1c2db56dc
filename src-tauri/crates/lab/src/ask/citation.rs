//! Finds the citations in an answer: `[run ID step 3: "quote"]`, and the near misses that models write.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Up to the end of a citation with no quote, or to the quote's opening mark.
static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    let id = r"(?:run(?:[ _]id)?[\s:=]+`?(?<named>[\w-]+)|`?(?<bare>[0-9a-f]{12,}))`?";
    let step = r"(?:[\s,;]+(?:step|sub-call|call)[\s:=]*(?<step>[\w.-]+))?";
    Regex::new(&format!(r#"(?i)\[\s*{id}{step}\s*(?:\]|[:,]?\s*(?<mark>["“'‘`])|:)"#))
        .expect("a valid pattern")
});
static QUOTED_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["”'’`][ .]?\]"#).expect("a valid pattern"));
static BARE_END: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\]").expect("a valid pattern"));

/// A citation as the model wrote it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Written<'a> {
    pub range: Range<usize>,
    pub run: &'a str,
    pub step: Option<&'a str>,
    pub quote: Option<&'a str>,
}

pub fn all_in(answer: &str) -> Vec<Written<'_>> {
    let heads: Vec<_> = HEAD.captures_iter(answer).collect();
    let limits = heads.iter().skip(1).map(|head| head.get_match().start()).chain([answer.len()]);
    let written = heads.iter().zip(limits).filter_map(|(head, limit)| {
        let whole = head.get_match();
        let rest = &answer[whole.end()..limit];
        let ends = if head.name("mark").is_some() { &QUOTED_END } else { &BARE_END };
        let end = if whole.as_str().ends_with(']') { None } else { end_of_quote(rest, ends) };
        Some(Written {
            range: whole.start()..whole.end() + end.as_ref().map_or(0, |end| end.end),
            run: head.name("named").or(head.name("bare"))?.as_str(),
            step: head.name("step").map(|step| step.as_str().trim_end_matches('.')),
            quote: end.map(|end| rest[..end.start].trim()).filter(|quote| !quote.is_empty()),
        })
    });
    written.collect()
}

/// A quote may hold what looks like its end, as in `answer["ready"]`. So it ends at the last such mark that
/// closes no bracket opened after the first.
fn end_of_quote(text: &str, ends: &Regex) -> Option<Range<usize>> {
    let mut ends = ends.find_iter(text).map(|end| end.range());
    let mut chosen = ends.next()?;
    let (mut open, mut read) = (0usize, chosen.end);
    for end in ends {
        for character in text[read..end.start].chars() {
            match character {
                '[' => open += 1,
                ']' => open = open.saturating_sub(1),
                _ => {}
            }
        }
        read = end.end;
        match open.checked_sub(1) {
            Some(fewer) => open = fewer,
            None => chosen = end,
        }
    }
    Some(chosen)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(answer: &str) -> Vec<(&str, Option<&str>, Option<&str>)> {
        all_in(answer).into_iter().map(|it| (it.run, it.step, it.quote)).collect()
    }

    #[test]
    fn near_misses_are_read_alike() {
        for answer in [
            r#"So [run 0123456789ab step 3.2: "it ran"]."#,
            "[Run 0123456789ab, Step 3.2: “it ran”]",
            "[run `0123456789ab` step 3.2, 'it ran'.]",
            r#"[0123456789ab step 3.2 "it ran"]"#,
            "[run: 0123456789ab, step: 3.2: it ran]",
        ] {
            assert_eq!(read(answer), [("0123456789ab", Some("3.2"), Some("it ran"))], "{answer}");
        }
    }

    #[test]
    fn a_step_or_a_quote_may_be_missing() {
        assert_eq!(
            read(r#"[run ab12: "x"] [run cd34 step 2] [run ef56: ""] [run 0a0a step 1: "never closed"#),
            [
                ("ab12", None, Some("x")),
                ("cd34", Some("2"), None),
                ("ef56", None, None),
                ("0a0a", Some("1"), None)
            ]
        );
    }

    #[test]
    fn other_brackets_are_no_citations() {
        assert_eq!(read(r#"[1], [running late], [run the code again], [run for run in runs], x["run"]"#), []);
    }

    #[test]
    fn a_quote_keeps_the_brackets_in_it_and_takes_none_from_the_prose() {
        for quote in [r#"answer["content"] = x"#, r#"ready"] = True"#, r#"a["b"]["c"]"#, r#"x["a"#, "a\nb"] {
            let answer = format!(r#"[run ab12 step 1: "{quote}"], and then it set answer["ready"] [1]."#);
            assert_eq!(read(&answer), [("ab12", Some("1"), Some(quote))]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn citations_never_overlap(answer in r#"(\[run ab12| step 3|: |"|”|\]|\[|天| ){0,40}"#) {
            let mut done = 0;
            for written in all_in(&answer) {
                prop_assert!(done <= written.range.start && answer.get(written.range.clone()).is_some());
                done = written.range.end;
            }
        }
    }
}
