//! Turns what the user typed into a query.

use fathom_trace::Field;

use super::{Filter, Query, Term, Test, Wanted, field, filter, is_built_in};
use crate::{Error, Phrase, Result};

const MAX_CHARS: usize = 4000;
/// Each word costs a search of the index and a pass over every run.
const MAX_TERMS: usize = 64;
const NOTES: &str = "note";
const OWN_FIELDS: &str = "field";
/// The two parts of `in:output`.
const SHOWN: &str = "shown";
const UNSHOWN: &str = "unshown";

/// What stands between blanks, where quotes hold blanks in.
struct Word<'a> {
    negated: bool,
    name: Option<&'a str>,
    text: &'a str,
    quoted: bool,
    /// With its name and its quotes.
    whole: &'a str,
}

impl Query {
    pub fn parse(typed: &str) -> Result<Self> {
        // Fathom itself writes lists of runs, which must never be cut short.
        let is_list = |word: &str| {
            let ids = word.trim_start_matches('-').strip_prefix("run:");
            ids.is_some_and(|ids| ids.bytes().all(|it| it == b',' || it.is_ascii_hexdigit()))
        };
        let listed: usize = typed.split(' ').filter(|word| is_list(word)).map(str::len).sum();
        if typed.chars().count() - listed > MAX_CHARS {
            return Err(Error::BadQuery(format!("A query may have up to {MAX_CHARS} characters.")));
        }
        let typed = typed.replace(['“', '”'], "\"");
        let mut rest = typed.as_str();
        let mut words = std::iter::from_fn(|| next_word(&mut rest)).peekable();
        let (mut clauses, mut scopes, mut is_alternative) = (Vec::<Vec<Term>>::new(), Vec::new(), false);
        while let Some(word) = words.next() {
            let test = match word.name {
                Some(name) if name.eq_ignore_ascii_case("in") => {
                    scopes.push((word.negated, scope(word.text)?));
                    is_alternative = false;
                    continue;
                }
                Some(name) if Filter::is_name(name) => Some(Test::Filter(Filter::parse(name, word.text)?)),
                Some(name) => Phrase::new(word.whole).map(|text| Test::Named {
                    name: name.to_owned(),
                    wanted: Wanted::parse(word.text, word.quoted),
                    text,
                }),
                None if word.is_or() && !clauses.is_empty() && words.peek().is_some() => {
                    is_alternative = true;
                    continue;
                }
                // `ValueError: x` is one piece of text.
                None => {
                    match words.next_if(|next| !word.quoted && word.text.ends_with(':') && next.is_plain()) {
                        Some(next) => {
                            let rest = if next.name.is_some() { next.whole } else { next.text };
                            Phrase::new(&format!("{} {rest}", word.text)).map(Test::Text)
                        }
                        None => Phrase::new(word.text).map(Test::Text),
                    }
                }
            };
            let Some(term) = test.map(|test| Term { negated: word.negated, test }) else { continue };
            match clauses.last_mut().filter(|_| std::mem::take(&mut is_alternative)) {
                Some(clause) => clause.push(term),
                None => clauses.push(vec![term]),
            }
        }
        if clauses.iter().flatten().count() > MAX_TERMS {
            let advice = "Put a long text in quotes";
            return Err(Error::BadQuery(format!(
                "A query may have up to {MAX_TERMS} words and filters. {advice}."
            )));
        }
        // The system prompt is the same in every run, so it is searched only on request.
        let is_searched = |name: &str| match scopes.iter().find(|(_, scope)| *scope == name) {
            Some((negated, _)) => !negated,
            None => scopes.iter().all(|(negated, _)| *negated) && name != Field::SystemPrompt.scope(),
        };
        let [in_shown, in_unshown] = [SHOWN, UNSHOWN].map(|part| {
            let is_named = scopes.iter().any(|(_, scope)| *scope == part);
            is_searched(if is_named { part } else { Field::Stdout.scope() })
        });
        let is_wanted = |field: &Field| {
            if field.is_output() { in_shown || in_unshown } else { is_searched(field.scope()) }
        };
        let fields = Field::ALL.into_iter().filter(is_wanted).collect();
        let (in_notes, in_own_fields) = (is_searched(NOTES), is_searched(OWN_FIELDS));
        Ok(Self { clauses, fields, in_shown, in_unshown, in_notes, in_own_fields, takes_demo: false })
    }
}

impl Word<'_> {
    fn is_or(&self) -> bool {
        self.whole == "OR" && !self.negated
    }

    fn is_plain(&self) -> bool {
        !self.name.is_some_and(is_built_in) && !self.negated && !self.is_or()
    }
}

fn next_word<'a>(rest: &mut &'a str) -> Option<Word<'a>> {
    let start = Some(rest.trim_start()).filter(|start| !start.is_empty())?;
    let is_filled = |text: &str| text.starts_with(|c: char| !c.is_whitespace());
    let after_minus =
        start.strip_prefix('-').filter(|after| is_filled(after) && !after.starts_with(['-', '>']));
    let body = after_minus.unwrap_or(start);
    // Not `x[0:10]`, `http://a`, `std::fs` or `C:\data`.
    let may_be_field = |name: &str, value: &str| {
        !name.is_empty()
            && name.chars().all(field::is_in_name)
            && !["//", ":", "\\"].iter().any(|start| value.starts_with(start))
    };
    let filter = body
        .split_once(':')
        .filter(|(name, value)| is_filled(value) && (is_built_in(name) || may_be_field(name, value)));
    let value = filter.map_or(body, |(_, value)| value);
    let (text, after) = match value.strip_prefix('"') {
        Some(inside) => inside.split_once('"').unwrap_or((inside, "")),
        None => value.split_once(char::is_whitespace).unwrap_or((value, "")),
    };
    *rest = after;
    let name = filter.map(|(name, _)| name);
    let whole = body[..body.len() - after.len()].trim_end();
    Some(Word { negated: after_minus.is_some(), name, text, quoted: value.starts_with('"'), whole })
}

fn scope(typed: &str) -> Result<&'static str> {
    let mut names: Vec<_> =
        Field::ALL.map(Field::scope).into_iter().chain([SHOWN, UNSHOWN, NOTES, OWN_FIELDS]).collect();
    names.dedup();
    let found = names.iter().copied().find(|name| name.eq_ignore_ascii_case(typed));
    found.ok_or_else(|| filter::refusal("in", typed, &names.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(typed: &str) -> String {
        let term = |term: &Term| {
            let test = match &term.test {
                Test::Text(phrase) => format!("[{}]", phrase.typed),
                Test::Filter(_) => "filter".into(),
                Test::Named { name, .. } => format!("{name}?"),
            };
            if term.negated { format!("-{test}") } else { test }
        };
        let clauses = Query::parse(typed).unwrap().clauses;
        clauses
            .iter()
            .map(|clause| clause.iter().map(term).collect::<Vec<_>>().join("|"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn or_binds_its_neighbours() {
        assert_eq!(shape(r#"-a b OR "c d" OR Depth:2 -model:"x y" e"#), "-[a] [b]|[c d]|filter -filter [e]");
        assert_eq!(shape("OR a or OR"), "[OR] [a] [or] [OR]");
    }

    #[test]
    fn what_is_not_a_filter_is_text() {
        assert_eq!(shape("ValueError: x FINAL_VAR( http://a"), "[ValueError: x] [FINAL_VAR(] [http://a]");
        assert_eq!(
            shape(r#"Label: human "depth:2" - --flag "open"#),
            "[Label: human] [depth:2] [-] [--flag] [open]"
        );
    }

    #[test]
    fn only_what_looks_like_a_name_may_be_a_field() {
        assert_eq!(shape(r#"-a.f1:<1 OR pass@1:"x y" k:OR z"#), "-a.f1?|pass@1? k? [z]");
        assert_eq!(shape(r"x[0:10] std::fs C:\a Error: a:b"), r"[x[0:10]] [std::fs] [C:\a] [Error: a:b]");
    }

    #[test]
    fn scopes_narrow_or_exclude() {
        assert_eq!(Query::parse("x in:output").unwrap().fields, [Field::Stdout, Field::Stderr]);
        let fields = Query::parse("x -in:context").unwrap().fields;
        assert!(fields.contains(&Field::Code) && !fields.contains(&Field::Context));
    }

    #[test]
    fn only_a_list_of_runs_may_be_long() {
        let ids = "0123456789abcdef,".repeat(1000);
        assert!(Query::parse(&format!("-run:{ids} depth:2")).is_ok());
        assert!(Query::parse(&format!("model:{ids}")).is_err());
    }

    #[test]
    fn a_bad_value_names_the_good_ones() {
        assert!(Query::parse("ending:late").unwrap_err().to_string().contains("answered, forced"));
        assert!(Query::parse("depth:two").unwrap_err().to_string().contains("a number"));
    }
}
