//! The OpenAI-compatible provider, over real HTTP. The loop's tests need Python, and are in the sandbox crate.

mod failures;
mod replies;
mod server;

use std::time::Duration;

use fathom_engine::{Completion, Model, ModelError, OpenAiModel, Progress};
use fathom_trace::{Cancel, Message};

use server::Server;

const KEY: &str = "sk-test-0123456789";

fn model(url: &str) -> OpenAiModel {
    OpenAiModel::new(url, "tiny", Some(KEY)).unwrap().with_first_back_off(Duration::from_millis(1))
}

fn hello() -> [Message; 1] {
    [Message { role: "user".into(), content: "Hello".into() }]
}

fn ask(server: &Server) -> Result<Completion, ModelError> {
    model(&server.url).complete(&hello(), &mut |_: Progress| {}, &Cancel::default())
}
