//! A server with its key: sending, waiting and trying again. No other code sees the key.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use fathom_trace::Cancel;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Response, Url, redirect};
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use super::failure::{Failure, Remedy};
use super::presets::Dialect;
use super::secrets::{Secrets, clean_key};
use super::{EndpointError, Location, Pace, anthropic, body};
use crate::Progress;

const CONNECT_TIME: Duration = Duration::from_secs(20);
const BETWEEN_CANCEL_CHECKS: Duration = Duration::from_millis(20);

pub struct Endpoint {
    pub(super) location: Location,
    pub(super) secrets: Secrets,
    pub(super) first_back_off: Duration,
    /// For a whole request, as a busy server may keep an idle stream alive for ever.
    deadline: Duration,
    retries: u32,
    client: Client,
    pace: Arc<Pace>,
    runtime: &'static Runtime,
    was_reached: AtomicBool,
}

impl Endpoint {
    /// Sends nothing yet.
    pub fn new(location: Location, key: Option<&str>) -> Result<Self, EndpointError> {
        let key = clean_key(key.unwrap_or_default())?;
        // An error only means that it is installed already.
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = client(&location, key).map_err(no_networking)?;
        Ok(Self {
            secrets: Secrets::new(key, &location.url),
            location,
            first_back_off: Duration::from_millis(500),
            deadline: Duration::from_secs(20 * 60),
            retries: 4,
            client,
            pace: Arc::default(),
            runtime: runtime()?,
            was_reached: AtomicBool::new(false),
        })
    }

    /// How long one try may take, and how many more may follow it.
    pub fn with_patience(self, deadline: Duration, retries: u32) -> Self {
        Self { deadline, retries, ..self }
    }

    /// Endpoints that share a pace slow down together.
    pub fn with_pace(self, pace: Arc<Pace>) -> Self {
        Self { pace, ..self }
    }

    pub(super) fn block_on<T>(
        &self,
        work: impl Future<Output = Result<T, String>>,
        cancel: &Cancel,
    ) -> Result<T, String> {
        let cancelled = async {
            while !cancel.is_cancelled() {
                sleep(BETWEEN_CANCEL_CHECKS).await;
            }
        };
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = cancelled => Err("The request was cancelled.".to_owned()),
                result = work => result,
            }
        })
    }

    /// Posts the body, or without one gets the address. The response is a success.
    pub(super) async fn send(&self, url: Url, json: Option<&Value>) -> Result<Response, Failure> {
        let request = match json {
            Some(json) => self.client.post(url).json(json),
            None => self.client.get(url),
        };
        let sent = request.send().await;
        let response =
            sent.map_err(|error| Failure::unsent(error, self.was_reached.load(Ordering::Relaxed)))?;
        self.was_reached.store(true, Ordering::Relaxed);
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status(), response.headers().clone());
        Err(Failure::refused(status, &headers, &body::text(response).await.unwrap_or_default()))
    }

    /// A request whose reply is read whole, with its retries.
    pub(super) async fn fetch<T>(
        &self,
        url: Url,
        json: Option<&Value>,
        read: impl Fn(&str) -> Result<T, Failure>,
    ) -> Result<T, String> {
        let mut retries = 0;
        loop {
            let attempt = async { read(&body::text(self.send(url.clone(), json).await?).await?) };
            let failure = match self.try_once(attempt).await {
                Ok(value) => return Ok(value),
                Err(failure) if json.is_none() => failure.with_no_model_named(),
                Err(failure) => failure,
            };
            self.wait_to_retry(&failure, &mut retries, &mut |_| {}).await?;
        }
    }

    /// Waits for its turn, and then has the deadline.
    pub(super) async fn try_once<T>(
        &self,
        attempt: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let turn = self.pace.turn().await;
        let result =
            timeout(self.deadline, attempt).await.unwrap_or_else(|_| Err(Failure::too_slow(self.deadline)));
        match &result {
            Ok(_) => turn.succeeded(),
            Err(Failure { is_limit: true, remedy: Remedy::Retry(asked), .. }) => {
                turn.was_limited(asked.unwrap_or(self.first_back_off));
            }
            Err(_) => {}
        }
        result
    }

    /// Gives the message for the user if there is to be no other try.
    pub(super) async fn wait_to_retry(
        &self,
        failure: &Failure,
        retries: &mut u32,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), String> {
        let reason = failure.describe(&self.location, &self.secrets);
        match failure.remedy {
            Remedy::Retry(asked) if *retries < self.retries => {
                let wait = asked.unwrap_or(self.first_back_off.saturating_mul(2u32.saturating_pow(*retries)));
                progress(Progress::Retrying { reason: &reason, wait });
                sleep(wait).await;
                *retries += 1;
                Ok(())
            }
            Remedy::Retry(_) if *retries > 0 => Err(format!("{reason} Fathom tried {} times.", *retries + 1)),
            _ => Err(reason),
        }
    }
}

fn client(location: &Location, key: Option<&str>) -> reqwest::Result<Client> {
    let builder = || {
        let client = Client::builder()
            // A redirect would send the context, and perhaps the key, to an address that the user never gave.
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIME)
            .default_headers(headers(location.quirks().dialect, key))
            .user_agent(concat!("fathom/", env!("CARGO_PKG_VERSION")));
        if location.is_local() { client.no_proxy() } else { client }
    };
    match builder().build() {
        // The machine may have no certificates, and plain HTTP needs none.
        Err(_) if location.url.scheme() == "http" => builder().tls_certs_only([]).build(),
        built => built,
    }
}

fn headers(dialect: Dialect, key: Option<&str>) -> HeaderMap {
    let mut headers = HeaderMap::new();
    let (name, scheme) = if dialect == Dialect::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static(anthropic::VERSION));
        (HeaderName::from_static("x-api-key"), "")
    } else {
        (AUTHORIZATION, "Bearer ")
    };
    if let Some(mut value) = key.and_then(|key| HeaderValue::from_str(&format!("{scheme}{key}")).ok()) {
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    headers
}

/// Never dropped, as that would wait for a name look-up that a cancelled request left behind.
fn runtime() -> Result<&'static Runtime, EndpointError> {
    static RUNTIME: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    let runtime = RUNTIME
        .get_or_init(|| tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build());
    runtime.as_ref().map_err(no_networking)
}

fn no_networking(error: impl std::fmt::Display) -> EndpointError {
    EndpointError(format!("Networking could not start: {error}"))
}
