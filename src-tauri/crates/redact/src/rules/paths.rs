//! Absolute paths, which name people, machines and projects.

use std::sync::LazyLock;

use regex::Regex;

use super::{Match, pattern};
use crate::SecretKind;

/// The same on every machine, or the start of a link within a site.
const COMMON_FOLDERS: &str = "/bin/ /dev/ /etc/ /lib/ /proc/ /sys/ /usr/bin/ /usr/lib/ /usr/local/bin/ /usr/local/lib/ /api/ /wiki/ /v1/ /v2/";
const BEFORE_A_LINK: [&str; 10] =
    ["GET ", "POST ", "PUT ", "DELETE ", "PATCH ", "HEAD ", "href=\"", "href='", "src=\"", "]("];

pub(super) fn unix(text: &str) -> impl Iterator<Item = Match> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        let (start, part) = (r"(?:~[a-z]*|/[A-Za-z][A-Za-z0-9_.-]*)", r"[\w.+@=~%-]");
        // A path with blanks ends at its quote, or goes on as in `Application Support/`.
        let quoted = format!(r#"["']({start}(?:/{part}+(?: {part}+){{0,3}})+/?)["']"#);
        let bare = format!(r#"(?:^|[\s"'`(=\[{{:,;>…])({start}(?:(?:/+| [A-Z]\w+/){part}*[\w+@=~%-])+)"#);
        pattern(&format!("{quoted}|{bare}"))
    });
    let paths = PATH.captures_iter(text).filter_map(|found| found.iter().flatten().last());
    let is_private = |path: &regex::Match| {
        let parts = Vec::from_iter(path.as_str().split('/').filter(|part| !part.is_empty()));
        // `/r/news` is a forum, and `/ab/g` a pattern. A cluster may well have `/u/ada/runs`.
        let is_short = parts.len() == 2 && !parts[0].starts_with('~') && parts.iter().any(|it| it.len() < 3);
        !is_short
            && !COMMON_FOLDERS.split(' ').any(|it| format!("{}/", path.as_str()).starts_with(it))
            && !BEFORE_A_LINK.iter().any(|words| text[..path.start()].ends_with(words))
    };
    paths.filter(is_private).map(|path| Match::new(SecretKind::Path, path.range()))
}

pub(super) fn windows(text: &str) -> impl Iterator<Item = Match> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        let (part, slash) = (r"[\w.$+@~-]", r"[\\/]{1,4}");
        let (drive, share) = (
            format!(r"(?:(?-u:\b)|\\n)([A-Z]:{slash}"),
            r"(?:^|[\s'\x22])(\\{2,4}[a-z][a-z0-9.-]{3,}\\{1,2}",
        );
        let rest = format!(r"(?:{part}+(?: {part}+){{0,3}}{slash})+{part}*)");
        pattern(&format!("{drive}{rest}|{share}{rest}"))
    });
    let paths = PATH.captures_iter(text).filter_map(|found| found.iter().flatten().last());
    // `A:\nyes\nB` holds escaped line breaks.
    let is_escape =
        |path: &str| path.get(1..).is_some_and(|it| it.starts_with(":\\n") || it.starts_with(":\\\\n"));
    paths.filter(move |path| !is_escape(path.as_str())).map(|path| Match::new(SecretKind::Path, path.range()))
}
