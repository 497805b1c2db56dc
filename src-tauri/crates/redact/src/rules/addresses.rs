//! Addresses that are not for the public, and the passwords in them.

use std::net::Ipv4Addr;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use url::{Host, Url};

use super::looks::{is_long_and_mixed, is_placeholder, is_words};
use super::{Match, pattern};
use crate::SecretKind;

/// Names that only a private network resolves, and services that give each customer a host.
const PRIVATE_HOSTS: [&str; 17] = [
    ".local",
    ".localhost",
    ".localdomain",
    ".internal",
    ".intranet",
    ".lan",
    ".corp",
    ".svc",
    ".ts.net",
    ".openai.azure.com",
    ".cognitiveservices.azure.com",
    ".endpoints.huggingface.cloud",
    ".modal.run",
    ".proxy.runpod.net",
    ".trycloudflare.com",
    ".ngrok.io",
    ".ngrok-free.app",
];
/// A model's API on any other host that is not called `api` is someone's own server.
const PUBLIC_APIS: [&str; 4] = ["openrouter.ai", "googleapis.com", "huggingface.co", "github.com"];

/// Every address in order, and what is private of them.
pub(super) fn find(text: &str) -> (Vec<Range<usize>>, Vec<Match>) {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let login = r#"(?:[^\s:/@"']*:(?<password>[^\s"'/]+|[^\s"'/@][^\s"'@]*)@)"#;
        let rest = r#"[!#-&(-;=?-\[\]-_a-z~\p{L}\p{N}]*[\w/=]"#;
        pattern(&format!(
            r"(?<scheme>[A-Za-z][A-Za-z0-9+]{{1,20}})://{login}?(?<rest>{rest})|(?-u:\b)www\.{rest}"
        ))
    });
    let (mut addresses, mut private) = (Vec::new(), Vec::new());
    for found in ADDRESS.captures_iter(text) {
        let whole = found.get_match().range();
        addresses.push(whole.clone());
        let Some(scheme) = found.name("scheme") else { continue };
        // After a port, an `@` belongs to the path.
        let is_port = |it: &str| it.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        let password = found.name("password").filter(|it| !is_port(it.as_str()));
        let secret = password.filter(|it| !is_placeholder(it.as_str()));
        private.extend(secret.map(|it| Match::credential(whole.start, it.range())));
        let address = &text[whole.clone()];
        if address.contains("hooks.") || address.contains("/webhook") {
            private.extend(with_token(text, whole));
        } else if password.is_some() || is_private(scheme.as_str(), address) {
            // A token may stand where the user's name belongs.
            let login = address.find('@').map(|end| whole.start..whole.start + end);
            private.extend(login.into_iter().flat_map(|login| tokens(text, login)));
            private.push(Match::new(SecretKind::Address, whole));
        }
    }
    (addresses, private)
}

/// An address that holds a token is private, and the token a credential. The rest of it is in many a public link.
pub(super) fn with_token(text: &str, address: Range<usize>) -> Vec<Match> {
    let mut found = Vec::from_iter(tokens(text, address.clone()));
    found.extend((!found.is_empty()).then(|| Match::new(SecretKind::Address, address)));
    found
}

fn tokens(text: &str, within: Range<usize>) -> impl Iterator<Item = Match> {
    static PART: LazyLock<Regex> = LazyLock::new(|| pattern("[^/:@?&=.]+"));
    let parts = PART.find_iter(&text[within.clone()]);
    let tokens = parts.filter(|part| part.as_str().split(['-', '_']).any(is_long_and_mixed));
    tokens
        .map(move |it| Match::new(SecretKind::Credential, within.start + it.start()..within.start + it.end()))
}

/// Machines that are named with no scheme: `ada@login.uni.edu:runs`, `host='gpu7.cluster.local'`, `ADDR=10.0.0.5`.
pub(super) fn hosts(text: &str) -> impl Iterator<Item = Match> {
    static HOST: LazyLock<Regex> = LazyLock::new(|| {
        let (name, user) = ("[A-Za-z0-9][A-Za-z0-9.-]*[A-Za-z0-9]", "[a-z_][A-Za-z0-9_.-]*@");
        let forms = [
            format!(r"{user}(?<remote>{name}):[A-Za-z~/][\w./~-]*"),
            format!(r"(?:ssh|scp|sftp|rsync) [^\n]{{0,200}}?({user}{name})"),
            format!(
                r#"(?i-u:host|hostname|addr|address|backend|server)["']? *[:=] *["']?(?<named>{name}(?::[0-9]{{2,5}})?)"#
            ),
        ];
        pattern(&forms.join("|"))
    });
    let is_private = |host: &str| match host.parse::<Ipv4Addr>() {
        Ok(ip) => ip.is_private(),
        Err(_) => host.contains(':') || PRIVATE_HOSTS.iter().any(|it| host.ends_with(it)),
    };
    HOST.captures_iter(text).filter_map(move |found| {
        let bytes = match (found.name("remote"), found.name("named")) {
            (Some(host), _) => is_private(host.as_str()).then(|| found.get_match().range())?,
            (_, Some(host)) => is_private(host.as_str()).then(|| host.range())?,
            _ => found.iter().flatten().last()?.range(),
        };
        Some(Match::new(SecretKind::Address, bytes))
    })
}

/// The passwords of addresses that have no scheme: `ada:…@db`.
pub(super) fn logins(text: &str) -> impl Iterator<Item = Match> {
    static LOGIN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?:^|[\s"'=])[A-Za-z][A-Za-z0-9_.-]*:([^\s"'/]{6,})@[a-z]"#));
    LOGIN.captures_iter(text).filter_map(|found| {
        let password = found.get(1)?;
        let is_secret = !is_words(password.as_str()) && !is_placeholder(password.as_str());
        let is_mail = found[0].to_lowercase().contains("mailto:");
        (is_secret && !is_mail).then(|| Match::credential(found.get_match().start(), password.range()))
    })
}

fn is_private(scheme: &str, address: &str) -> bool {
    // A word may have run into the scheme.
    let is_web =
        ["http", "https", "ftp", "git", "irc", "wss"].iter().any(|web| scheme.to_lowercase().ends_with(web));
    let Ok(url) = Url::parse(address) else { return false };
    let is_model_api =
        ["/v1", "/v1/messages", "/v1/models", "/completions", "/v1/embeddings", "/v1/responses"]
            .iter()
            .any(|end| url.path().trim_end_matches('/').ends_with(end));
    match url.host() {
        _ if !url.username().is_empty() => true,
        // A harness may name things as `artifact://rows`.
        _ if !is_web => address.split_once("://").is_some_and(|(_, rest)| rest.contains(['.', '/', ':'])),
        Some(Host::Domain(host)) => {
            let is_public_api = host.split(['.', '-']).any(|it| it == "api")
                || PUBLIC_APIS.iter().any(|it| host.ends_with(it));
            host == "localhost"
                || (!host.contains('.') && (url.port().is_some() || url.path().len() > 1))
                || PRIVATE_HOSTS.iter().any(|it| host.ends_with(it))
                || (is_model_api && !is_public_api)
        }
        Some(Host::Ipv4(ip)) => ip.is_private() || ip.is_loopback() || url.port().is_some() || is_model_api,
        _ => true,
    }
}
