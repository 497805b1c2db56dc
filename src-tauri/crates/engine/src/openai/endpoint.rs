//! A server's address and key. No other code sees the key.

use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::HeaderValue;
use reqwest::{Client, RequestBuilder, Url, redirect};
use secrecy::{ExposeSecret, SecretString};

const ROUTE: &str = "/chat/completions";
const CONNECT_TIME: Duration = Duration::from_secs(20);
/// Local servers take stand-ins such as `none` or `ollama`, and hiding those would spoil replies.
const SHORTEST_SECRET: usize = 8;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EndpointError(pub String);

pub struct Endpoint {
    client: Client,
    url: Url,
    key: Option<SecretString>,
}

impl Endpoint {
    pub fn new(base_url: &str, key: Option<&str>) -> Result<Self, EndpointError> {
        // The address is never quoted: a key may have been pasted in its place.
        let refuse = |message: &str| Err(EndpointError(message.to_owned()));
        let Some(mut url) =
            Url::parse(base_url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
        else {
            return refuse(
                "The base URL must look like https://api.openai.com/v1 or http://localhost:11434/v1.",
            );
        };
        if !url.username().is_empty() || url.password().is_some() {
            return refuse("The base URL must not hold a user name or password. Give the key on its own.");
        }
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.is_ascii() || HeaderValue::from_str(key).is_err()) {
            return refuse("The API key holds a line break or another character that no key has.");
        }
        url.set_path(&format!("{}{ROUTE}", url.path().trim_end_matches('/').trim_end_matches(ROUTE)));

        // An error only means that it is installed already.
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect would send the context, and perhaps the key, to an address that the user never gave.
        let mut client = Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIME);
        if is_local(&url) {
            client = client.no_proxy();
        }
        let client = client.user_agent(concat!("fathom/", env!("CARGO_PKG_VERSION"))).build();
        let client = client.map_err(|error| EndpointError(format!("Networking could not start: {error}")))?;
        Ok(Self { client, url, key: key.map(SecretString::from) })
    }

    pub fn post(&self) -> RequestBuilder {
        let request = self.client.post(self.url.clone());
        match &self.key {
            Some(key) => request.bearer_auth(key.expose_secret()),
            None => request,
        }
    }

    /// Host and port: the part of the address that is safe to show.
    pub fn host(&self) -> &str {
        self.url.authority()
    }

    /// Servers quote the key, or the address with its query, in their errors.
    pub fn hide_secrets(&self, text: &str) -> String {
        let secrets = self.key.iter().map(|key| key.expose_secret()).chain(self.url.query());
        let secrets = secrets.filter(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"))
    }
}

fn is_local(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
