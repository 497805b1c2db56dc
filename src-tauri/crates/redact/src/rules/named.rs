//! Values that their name shows to be secret: `DB_PASSWORD=…`, `"api_key": "…"`, `--token …`, `Bearer …`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::looks::{is_placeholder, is_words};
use super::{Match, pattern};

const LONGEST_NAME: usize = 60;

/// The end of a name, and what sets its value apart.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let ends = "pass(?:word|wd|phrase)?|pwd?|secret|token|key|credentials?|auth(?:orization)?|cookie|sig(?:nature)?|bearer";
    let marks = [
        r#": *(?:str|string) *=|["']?\n[ \t]+value:| provided:"#,
        r#"["'`\]*]{0,3}[ \t]*(?:=>|:=|==?|:)\**"#,
        r#"["'] *,|>|[ \t]+is:?[ \t]|[ \t]"#,
    ]
    .join("|");
    pattern(&format!(
        r"(?i-u)(?:{ends})(?<suffix>(?-i:_[A-Z0-9]{{1,12}}))??(?<mark>{marks})[ \t]*(?<scheme>(?:bearer|basic|token) +)?"
    ))
});
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = ['"', '\'', '`'].map(|mark| format!(r"[bfru]?{mark} *([^{mark}\n]+){mark}")).join("|");
    pattern(&format!(r#"^(?:{quoted}|["'`]? *(?<bare>[!#-&(-_a-~\p{{Latin}}\p{{Cyrillic}}]+))"#))
});

/// How much a name says.
enum Name {
    /// Any value is secret.
    Credential,
    /// A token may be a piece of text, and "the secret" what a test asks for. The value must look generated, and be this long.
    Ambiguous(usize),
}

pub(super) fn find(text: &str) -> impl Iterator<Item = Match> {
    NAME.captures_iter(text).filter_map(|found| secret(text, &found)).chain(in_calls(text))
}

/// Passwords that only their place in a command or a call shows to be such, or a name in a script with no spaces.
fn in_calls(text: &str) -> impl Iterator<Item = Match> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r#"(?:mysql\w*|mariadb)(?: [^\n]{0,200}?)? -p["']?([^\s"']{4,})"#,
            r#"(?:sshpass|login|mongo\w*)(?: [^\n]{0,200}?)? -p +["']?([^\s"']{4,})"#,
            r#"redis-cli(?: [^\n]{0,200}?)? -a +["']?([^\s"']{4,})"#,
            r#"echo +["']?([^\s"']{4,})["']? *\| *(?:sudo -S|[^\n]{0,200}--password-stdin)"#,
            r#"(?:密码|密碼|密钥|口令|パスワード|비밀번호) *[:：=] *["']?([!#-&(-~]{4,})"#,
            r#"(?:[Aa]uth=?|login)\(["'][^"'\n]+["'], *["']([^"'\n]{4,})["']"#,
        ];
        pattern(&forms.join("|"))
    });
    CALL.captures_iter(text).filter_map(|found| {
        let password = found.iter().flatten().last().filter(|it| !is_placeholder(it.as_str()))?;
        Some(Match::credential(found.get_match().start(), password.range()))
    })
}

fn secret(text: &str, found: &Captures) -> Option<Match> {
    let (mark, after) = (found.name("mark")?, found.get_match().end());
    let is_of_name = |it: &u8| it.is_ascii_alphanumeric() || b"_-".contains(it);
    let start =
        mark.start() - text[..mark.start()].bytes().rev().take(LONGEST_NAME).take_while(is_of_name).count();
    let (name, mark, before) = (&text[start..mark.start()], mark.as_str(), &text[..start]);
    let is_assigned = mark.contains([':', '=']) && !mark.contains("is");
    let is_set_apart = match mark.trim() {
        "" => name.starts_with("--") || ["bearer", "password"].contains(&&*name.to_lowercase()),
        ">" => before.ends_with('<'),
        _ => true,
    };
    let stem = &name[..name.len() - found.name("suffix").map_or(0, |it| it.len())];
    let kind_of = |name| kind(name, before, mark, found.name("scheme").is_some()).filter(|_| is_set_apart);
    let kind = match (kind_of(name), kind_of(stem)) {
        (kind, _) if stem == name => kind?,
        (Some(Name::Credential), _) => Name::Credential,
        // `API_KEY_2` holds a key, and `PASSWORD_LENGTH` does not.
        (_, Some(Name::Credential)) => Name::Ambiguous(8),
        (kind, _) => kind.filter(|_| name.ends_with("_KEY") || name.ends_with("_TOKEN"))?,
    };
    let is_prose = !name.starts_with("--") && matches!(mark.trim(), "" | "is" | "is:");
    let (bytes, is_quoted) = value(text, after, before.ends_with(['?', '&']))?;
    let (value, rest) = (&text[bytes.clone()], &text[bytes.end..]);
    let is_secret = match kind {
        _ if is_placeholder(value) || (!is_quoted && is_code(value)) => false,
        // The shell's working directory.
        _ if name.ends_with("PWD") && value.starts_with('/') => false,
        Name::Ambiguous(least) => value.len() >= least && is_generated(value),
        Name::Credential if is_prose && !is_quoted => value.len() >= 6 && is_generated(value),
        Name::Credential if !is_words(value) => value.len() >= 4,
        // A plain word may be prose that goes on, or a variable.
        Name::Credential if is_quoted => (is_assigned || mark.contains("is")) && value.len() >= 4,
        Name::Credential => {
            let ends_line = rest.trim_start_matches([' ', '\r']).chars().next().is_none_or(|it| it == '\n');
            let is_tight = matches!(mark, "=" | " " | ">") && !rest.starts_with([',', ')']);
            value.len() >= 4 && !value.contains(['.', '_']) && (ends_line || is_tight)
        }
    };
    is_secret.then(|| Match::credential(start, bytes))
}

fn kind(name: &str, before: &str, mark: &str, has_scheme: bool) -> Option<Name> {
    static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
        let keys =
            "(?:api|access|secret|private|account|subscription|license|encryption|signing|master)[ _-]?key";
        let tokens = "(?:access|auth|api|bearer|refresh|session|bot|hf|github)[_-]?token";
        pattern(&format!(
            "(?i)(?:pass(?:word|wd|phrase)|pwd|[a-z0-9][_-](?:pass|pw)|{keys}|{tokens}|[a-z0-9][_-]secret)$"
        ))
    });
    let lower = name.to_lowercase();
    let is_setting = name == name.to_uppercase() || mark.contains(['=', '"', '\'']) || name.starts_with("--");
    let word_before =
        before.strip_suffix(' ').and_then(|it| it.rsplit(' ').next().filter(|it| it.len() < 15));
    let is_in_link = before.ends_with(['?', '&']);
    Some(match lower.rsplit(['_', '-']).next()? {
        _ if CREDENTIAL.is_match(name) => Name::Credential,
        "key" if word_before.is_some_and(|word| CREDENTIAL.is_match(&format!("{word} key"))) => {
            Name::Ambiguous(12)
        }
        // A task may be to look up a value by its key.
        _ if lower == "key" && mark == ":" => return None,
        _ if has_scheme => Name::Ambiguous(8),
        "secret" | "pass" if is_setting => Name::Ambiguous(6),
        "pass" => Name::Ambiguous(8),
        _ if lower.ends_with("pass") || lower.ends_with("pw") => return None,
        _ if lower.ends_with("key") && !is_in_link && !name.ends_with("_KEY") => Name::Ambiguous(32),
        _ if lower.ends_with("sig") || lower.ends_with("signature") => {
            is_in_link.then_some(Name::Ambiguous(16))?
        }
        _ => Name::Ambiguous(12),
    })
}

/// Its bytes, and whether quotes enclose it.
fn value(text: &str, start: usize, is_in_link: bool) -> Option<(Range<usize>, bool)> {
    static NEXT_SETTING: LazyLock<Regex> = LazyLock::new(|| pattern(r"[;,&][A-Za-z_]{3,}=|</|[.,;:)\]}>]+$"));
    let ahead = &text[start..text.floor_char_boundary(start + 4000)];
    let found = VALUE.captures(ahead)?;
    let (value, is_quoted) = (found.iter().flatten().last()?, found.name("bare").is_none());
    let end = match value.as_str() {
        _ if is_quoted => None,
        value if is_in_link => value.find(['&', '#', ')', ']', '>']),
        value => NEXT_SETTING.find(value).map(|it| it.start()),
    };
    Some((start + value.start()..start + value.start() + end.unwrap_or(value.len()), is_quoted))
}

/// A call or a look-up, as in `getpass()` and `os.environ[`.
fn is_code(value: &str) -> bool {
    value.split_once(['(', '[']).is_some_and(|(name, _)| is_words(name))
}

fn is_generated(value: &str) -> bool {
    static UUID_OR_LINK: LazyLock<Regex> = LazyLock::new(|| pattern("^[0-9a-f]{8}-[0-9a-f]{4}-|://"));
    let is_mixed = |part: &str| part.len() >= 6 && !is_words(part);
    value.is_ascii()
        && !value.contains(' ')
        && !UUID_OR_LINK.is_match(value)
        && value.split(|it: char| !it.is_ascii_alphanumeric()).any(is_mixed)
}
