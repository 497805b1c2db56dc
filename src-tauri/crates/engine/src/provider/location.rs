//! Where requests go, and in whose dialect. An address is never quoted: a key may have been pasted in its place.

use std::net::IpAddr;
use std::sync::LazyLock;

use fathom_trace::is_own_server;
use regex::Regex;
use reqwest::Url;

use super::EndpointError;
use super::presets::Dialect;
use super::presets::{PRESETS, Preset, ProviderQuirks};

#[derive(Clone)]
pub struct Location {
    preset: Option<&'static Preset>,
    pub(super) url: Url,
}

impl Location {
    /// A preset, an address, or a preset's dialect at another address. A blank counts as absent.
    pub fn resolve(provider: Option<&str>, base_url: Option<&str>) -> Result<Self, EndpointError> {
        let [provider, base_url] =
            [provider, base_url].map(|text| text.map(str::trim).filter(|text| !text.is_empty()));
        let named = provider.map(named).transpose()?;
        let address = base_url.or(named.map(|preset| preset.base_url));
        let mut url =
            parse(address.ok_or_else(|| EndpointError::new("Choose a provider, or give a base URL."))?)?;
        let preset = named.or_else(|| PRESETS.iter().find(|preset| is_recognised(preset, &url)));
        if let Some(preset) = preset.filter(|_| url.path() == "/") {
            url.set_path(home(preset).path());
        }
        let mut location = Self { preset, url };
        let root = location.quirks().dialect.root(location.url.path());
        location.url.set_path(&root);
        Ok(location)
    }

    pub fn preset(&self) -> Option<&'static Preset> {
        self.preset
    }

    /// The hosted service that this is the address of. Its dialect spoken elsewhere does not count.
    pub fn service(&self) -> Option<&'static Preset> {
        self.preset.filter(|preset| is_service(preset, &self.url))
    }

    /// Scheme, host and port: what a key is bound to.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Host and port: the part of the address that is safe to show.
    pub fn host(&self) -> &str {
        self.url.authority()
    }

    pub fn is_local(&self) -> bool {
        let host = self.url.host_str().unwrap_or_default();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host == "localhost" || address.is_ok_and(|address| address.is_loopback() || address.is_unspecified())
    }

    /// The user runs it, so no hosted model's price applies.
    pub fn is_own_server(&self) -> bool {
        self.preset.is_some_and(|preset| preset.key_variable.is_none()) || is_own_server(self.url.as_str())
    }

    /// False where it is known that replies do not say what they cost.
    pub fn may_report_cost(&self) -> bool {
        self.quirks().dialect == Dialect::OpenAi
            && self.service().is_none_or(|service| service.quirks.reports_cost)
    }

    /// Any query may hold a token, but for Azure's `api-version=2024-10-21`.
    pub fn may_hold_secret(&self) -> bool {
        static VERSION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^api-version=(?:[0-9]{4}-[0-9]{2}-[0-9]{2}(?:-preview)?|v[0-9]|preview|latest)$")
                .expect("a valid pattern")
        });
        self.url.fragment().is_some() || self.url.query().is_some_and(|query| !VERSION.is_match(query))
    }

    /// A service is named only if it is the one that answers.
    pub(super) fn backend(&self) -> &str {
        let own_server = self.preset.filter(|preset| preset.key_variable.is_none());
        self.service().or(own_server).map_or(self.host(), |preset| preset.id)
    }

    pub fn takes_reasoning_effort(&self) -> bool {
        self.quirks().dialect == Dialect::OpenAi
    }

    pub(super) fn quirks(&self) -> ProviderQuirks {
        self.preset.map_or(ProviderQuirks::USUAL, |preset| preset.quirks)
    }

    pub(super) fn route(&self, route: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{route}", self.url.path().trim_end_matches('/')));
        url
    }
}

fn named(id: &str) -> Result<&'static Preset, EndpointError> {
    PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let ids = Vec::from_iter(PRESETS.iter().map(|preset| preset.id)).join(", ");
        EndpointError(format!("There is no such provider. Choose from {ids}, or give a base URL."))
    })
}

fn parse(address: &str) -> Result<Url, EndpointError> {
    match Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
        None => Err(EndpointError::new(
            "The base URL must look like https://api.openai.com/v1 or http://localhost:11434/v1.",
        )),
        Some(url) if !url.username().is_empty() || url.password().is_some() => Err(EndpointError::new(
            "The base URL must not hold a user name or password. Give the key on its own.",
        )),
        Some(url) => Ok(url),
    }
}

fn home(preset: &Preset) -> Url {
    Url::parse(preset.base_url).expect("a preset's address is a URL")
}

fn is_service(preset: &Preset, url: &Url) -> bool {
    preset.key_variable.is_some() && home(preset).origin() == url.origin()
}

/// Ollama is known by its port, as its compatible route would drop text without a word.
fn is_recognised(preset: &Preset, url: &Url) -> bool {
    is_service(preset, url) || (preset.quirks.dialect == Dialect::Ollama && home(preset).port() == url.port())
}
