//! The providers, over real HTTP. The loop's tests need Python, and are in the sandbox crate.

mod addresses;
mod anthropic;
mod embeddings;
mod failures;
mod models;
mod ollama;
mod presets;
mod replies;
mod secrets;
mod server;

use std::time::Duration;

use fathom_engine::{Completion, Endpoint, Location, Model, ModelError, Progress, ProviderModel, Tuning};
use fathom_trace::{Cancel, Message};

use server::Server;

const KEY: &str = "sk-test-0123456789";

fn model(url: &str) -> ProviderModel {
    ProviderModel::new(url, "tiny", Some(KEY)).unwrap().with_first_back_off(Duration::from_millis(1))
}

fn hello() -> [Message; 1] {
    [Message { role: "user".into(), content: "Hello".into() }]
}

fn ask(server: &Server) -> Result<Completion, ModelError> {
    model(&server.url).complete(&hello(), &mut |_: Progress| {}, &Cancel::default())
}

/// A preset's dialect, spoken to the test's own server.
fn endpoint(provider: &str, url: &str) -> Endpoint {
    Endpoint::new(Location::resolve(Some(provider), Some(url)).unwrap(), Some(KEY)).unwrap()
}

fn tuned(provider: &str, url: &str, tuning: Tuning) -> ProviderModel {
    ProviderModel::at(endpoint(provider, url), "tiny", tuning)
        .unwrap()
        .with_first_back_off(Duration::from_millis(1))
}

fn converse(model: &ProviderModel, turns: &[(&str, &str)]) -> Result<Completion, ModelError> {
    let message =
        |(role, content): &(&str, &str)| Message { role: (*role).into(), content: (*content).into() };
    model.complete(&Vec::from_iter(turns.iter().map(message)), &mut |_| {}, &Cancel::default())
}

fn ask_as(provider: &str, server: &Server) -> Result<Completion, ModelError> {
    converse(&tuned(provider, &server.url, Tuning::default()), &[("user", "Hello")])
}
