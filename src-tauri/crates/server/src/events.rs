//! Events over a WebSocket, which does not count toward a browser's six connections to one server.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{self, Query};
use tokio::sync::broadcast::{self, Receiver};

use crate::failure::Answer;
use crate::{State, guard};

/// A page that falls further behind is disconnected. It catches up when it connects again.
const BACKLOG: usize = 4096;
/// A page has nothing to send.
const MAX_MESSAGE_BYTES: usize = 1024;

pub async fn stream(
    extract::State(state): extract::State<Arc<State>>,
    Query(options): Query<HashMap<String, String>>,
    upgrade: WebSocketUpgrade,
) -> Answer {
    guard::check_token(&state, options.get("token").map(String::as_str))?;
    // Before the answer, so that a page misses nothing that happens once its socket is open.
    let (sender, events) = broadcast::channel(BACKLOG);
    let subscription = state.session.listen(move |event| {
        let _ = serde_json::to_string(event).map(|json| sender.send(json));
    });
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async move |socket| {
        forward(events, socket).await;
        drop(subscription);
    }))
}

/// Until either side ends.
async fn forward(mut events: Receiver<String>, mut socket: WebSocket) -> Option<()> {
    loop {
        tokio::select! {
            event = events.recv() => socket.send(Message::text(event.ok()?)).await.ok()?,
            received = socket.recv() => drop(received?.ok()?),
        }
    }
}
