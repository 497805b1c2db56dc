//! Reads a judge's reply, and checks each of its quotes against the run.

use fathom_engine::Completion;
use fathom_study::JudgeSuggestion;
use fathom_study::labels::code_name;
use fathom_study::quote::{self, QuoteMatch};
use fathom_trace::text::{clip, one_line};
use fathom_trace::{Run, thinking};
use serde_json::{Deserializer, Value};

const MOST_QUOTE_CHARS: usize = 2000;
const MOST_REASON_CHARS: usize = 400;
const MOST_SUGGESTIONS: usize = 100;

/// One suggestion for each code. An error says why the reply is of no use.
pub fn read(reply: &Completion, run: &Run, codes: &[String]) -> Result<Vec<JudgeSuggestion>, String> {
    let items = items(reply, "codes")?;
    let mut suggestions = Vec::<JudgeSuggestion>::new();
    for suggestion in items.iter().take(MOST_SUGGESTIONS).map(|item| checked(item, run, codes)) {
        match suggestions.iter_mut().find(|earlier| earlier.code == suggestion.code) {
            Some(earlier) if suggestion.verified && !earlier.verified => *earlier = suggestion,
            Some(_) => {}
            None => suggestions.push(suggestion),
        }
    }
    Ok(suggestions)
}

/// The list that the reply has under `key`. An error says why it has none.
pub fn items(reply: &Completion, key: &str) -> Result<Vec<Value>, String> {
    let whole = reply.text.trim();
    // A draft among the thoughts is no reply, but a tag inside the JSON is part of a quote.
    let text = if whole.starts_with(['{', '[', '`']) { whole } else { &thinking::split(whole).1 };
    listed(text, key).ok_or_else(|| match reply.stop() {
        Some(stop) => stop.sentence().into(),
        _ if text.is_empty() => "The reply was empty.".into(),
        _ => format!("The reply is not the JSON that was asked for: “{}”", one_line(text, 160)),
    })
}

/// The list in the last object that has `key`, amid any prose or fences; or else a reply that is only a list.
fn listed(text: &str, key: &str) -> Option<Vec<Value>> {
    let (mut rest, mut found) = (text, None);
    while let Some(start) = rest.find('{') {
        let mut values = Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let length = match values.next() {
            Some(Ok(value)) => {
                found = value[key].as_array().cloned().or(found);
                values.byte_offset()
            }
            // A whole object before or inside a broken list was not the model's answer.
            _ if rest[start + 1..].trim_start().starts_with(&format!("\"{key}\"")) => return None,
            _ => 1,
        };
        rest = &rest[start + length..];
    }
    found.or_else(|| serde_json::from_str(text.trim_matches('`').trim_start_matches("json")).ok())
}

/// A text or a number that is not blank.
pub fn field(item: &Value, name: &str) -> Option<String> {
    match &item[name] {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn checked(item: &Value, run: &Run, codes: &[String]) -> JudgeSuggestion {
    let code =
        clip(&code_name(&field(item, "code").or(item.as_str().map(Into::into)).unwrap_or_default()), 60);
    let objection = match code.as_str() {
        "" => Some("It names no code."),
        _ => (!codes.contains(&code)).then_some("That is not one of the codes that were asked about."),
    };
    with_checked_quote(item, run, code, "reason", objection)
}

/// `words` names the field that has the model's own words. With an `objection`, it is unverified whatever it quotes.
pub fn with_checked_quote(
    item: &Value,
    run: &Run,
    code: String,
    words: &str,
    objection: Option<&str>,
) -> JudgeSuggestion {
    let step =
        field(item, "step").and_then(|step| step.to_lowercase().trim_start_matches("step").parse().ok());
    let quote = field(item, "quote");
    let found = match (objection, &quote) {
        (Some(objection), _) => Err(objection.into()),
        (_, Some(quote)) if quote.chars().count() > MOST_QUOTE_CHARS => {
            Err("The quote is too long to point at anything.".into())
        }
        (_, quote) => quote::check(run, step.as_ref(), quote.as_deref().unwrap_or_default()),
    };
    let reason = one_line(&field(item, words).unwrap_or_default(), MOST_REASON_CHARS);
    match found {
        Ok(QuoteMatch { step, quote, span }) => {
            JudgeSuggestion { code, step, quote: Some(quote), span, reason, verified: true, problem: None }
        }
        Err(problem) => JudgeSuggestion {
            code,
            step: None,
            quote: quote.map(|quote| clip(&quote, MOST_QUOTE_CHARS)),
            span: None,
            reason,
            verified: false,
            problem: Some(problem),
        },
    }
}

#[cfg(test)]
mod tests {
    use fathom_trace::{Field, Step};
    use serde_json::json;

    use super::*;

    fn read_text(text: &str) -> Result<Vec<JudgeSuggestion>, String> {
        let steps = ["I will  look\nat dock 7.", "From memory, it is 7."];
        let steps = steps.map(|message| Step { message: message.into(), ..Step::default() }).into();
        let run = Run { steps, answer: Some("7".into()), ..Run::default() };
        read(&Completion { text: text.into(), ..Completion::default() }, &run, &["gave-up".into()])
    }

    fn only(step: Value, quote: &str) -> JudgeSuggestion {
        let reply = json!({"codes": [{"code": "Gave up", "step": step, "quote": quote}]});
        read_text(&reply.to_string()).unwrap().remove(0)
    }

    #[test]
    fn the_list_is_found_amid_fences_prose_and_thoughts() {
        let list = r#"[{"code": "gave-up", "quote": "From memory"}]"#;
        for reply in [
            format!("```json\n{{\"codes\": {list}}}\n```"),
            format!("The log says {{\"codes\": []}} and {{x}}, but: {{\"codes\": {list}}} Done."),
            format!("<think>{{\"codes\": [</think>{{\"codes\": {list}}}"),
            format!("```json\n{list}\n```"),
        ] {
            assert!(read_text(&reply).unwrap()[0].verified, "{reply}");
        }
    }

    #[test]
    fn a_broken_reply_is_never_read_as_nothing_found() {
        let cut = r#"{"codes": [{"code": "gave-up", "quote": "From memory"}, {"co"#;
        for reply in
            ["", "None apply.", "{}", r#"{"codes": "none"}"#, cut, &format!("{{\"codes\": []}} {cut}")]
        {
            assert!(read_text(reply).is_err(), "{reply}");
        }
        for reply in [
            r#"<think>{"codes": []}"#,
            r#"<think>{"codes": []}</think>Hm"#,
            r#"{"codes": ["{"codes": []}"]}"#,
        ] {
            assert!(read_text(reply).is_err(), "{reply}");
        }
        assert_eq!(read_text(r#"{"codes": []}"#), Ok(Vec::new()));
    }

    #[test]
    fn a_quote_is_kept_as_the_run_has_it_and_where_it_is() {
        let respaced = only(Value::Null, "will look at dock");
        assert_eq!(respaced.quote.as_deref(), Some("will  look\nat dock"));
        assert_eq!(respaced.step, "1".parse().ok());
        assert_eq!(only(Value::Null, "7").span.unwrap().place.field, Field::Answer);
    }

    #[test]
    fn an_invented_a_trifling_or_a_misplaced_quote_is_unverified() {
        for (quote, problem) in [
            ("From memory, it is 8.", "not in this run"),
            ("it", "too short"),
            ("will look at dock", "in step 1"),
            (" ", "no quote"),
        ] {
            let suggestion = only(json!("2"), quote);
            assert!(!suggestion.verified && suggestion.problem.unwrap().contains(problem), "{quote}");
        }
    }
}
