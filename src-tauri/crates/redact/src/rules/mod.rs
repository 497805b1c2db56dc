//! Where a text holds a credential, a private address or a path.

mod addresses;
pub(crate) mod looks;
mod named;
mod paths;
mod services;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::{Captures, Regex};

use crate::SecretKind;

pub(crate) struct Match {
    pub kind: SecretKind,
    pub bytes: Range<usize>,
    /// Where the words begin that show it to be a secret, such as `password=`.
    pub lead: usize,
}

impl Match {
    fn new(kind: SecretKind, bytes: Range<usize>) -> Self {
        Self { kind, lead: bytes.start, bytes }
    }

    fn credential(lead: usize, bytes: Range<usize>) -> Self {
        Self { kind: SecretKind::Credential, bytes, lead }
    }
}

pub(crate) fn matches(text: &str) -> Vec<Match> {
    let plain = without_escapes(text);
    let (links, mut found) = addresses::find(&plain);
    let is_in_link = |it: &Match| {
        let next = links.partition_point(|link| link.end <= it.bytes.start);
        links.get(next).is_some_and(|link| link.start < it.bytes.end)
    };
    // Links hold paths and random ids of their own.
    found.extend(paths::unix(&plain).chain(random(&plain)).filter(|it| !is_in_link(it)));
    found.extend(
        paths::windows(text)
            .chain(private_keys(&plain))
            .chain(addresses::logins(&plain))
            .chain(named::find(&plain)),
    );
    found.extend(addresses::hosts(&plain));
    for key in services::find(&plain) {
        match plain[key.bytes.clone()].contains("://") {
            true => found.extend(addresses::with_token(&plain, key.bytes)),
            false => found.push(key),
        }
    }
    found
}

/// Code prints `\n` and `\"` within a string, and colour codes. They become white space or a quote, and every
/// offset stays.
fn without_escapes(text: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\\+[nrt"']|\x1b\[[0-9;]*m"#));
    ESCAPE.replace_all(text, |found: &Captures| {
        let (slashes, last) = found[0].split_at(found[0].len() - 1);
        match last {
            "\"" | "'" => last.to_owned() + &" ".repeat(slashes.len()),
            "m" => " ".repeat(found[0].len()),
            _ => "\n".repeat(found[0].len()),
        }
    })
}

/// The body of a PEM or SSH key. An output may have lost either end of it.
fn private_keys(text: &str) -> impl Iterator<Item = Match> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let (name, line) = ("[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-+", "[A-Za-z0-9+/=]");
        let forms = [
            format!(r"BEGIN{name}\s*([A-Za-z0-9+/=:,\s-]+?)\s*-+END"),
            format!(r#"BEGIN{name}[\s"',]*({line}{{8,}}(?:[\s"',]+{line}{{16,}})*)"#),
            format!(r"((?:{line}{{16,}}\s+)+{line}*)\s*-+END{name}"),
        ];
        pattern(&forms.join("|"))
    });
    let bodies = text.contains("PRIVATE KEY").then(|| KEY.captures_iter(text)).into_iter().flatten();
    bodies
        .filter_map(|it| Some(Match::credential(it.get_match().start(), it.iter().flatten().last()?.range())))
}

/// A key of no known service, printed with no name.
fn random(text: &str) -> impl Iterator<Item = Match> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z0-9+/_-]{24,}={0,2}"));
    let tokens = TOKEN.find_iter(text).filter(|token| looks::is_key(token.as_str()));
    tokens.map(|token| Match::new(SecretKind::Credential, token.range()))
}
