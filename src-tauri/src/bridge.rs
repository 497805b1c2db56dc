//! All that the window's page can ask for: a command of the table, and the stream of events.

use std::sync::{Arc, Mutex, PoisonError};

use fathom_api::{Error, ErrorCode, Event, Json, Result, Session, Subscription};
use tauri::State;
use tauri::ipc::Channel;

/// A page that has reloaded takes the place of the one before.
#[derive(Default)]
pub struct Listener(Mutex<Option<Subscription>>);

#[tauri::command]
pub async fn call(
    session: State<'_, Arc<Session>>,
    name: String,
    args: serde_json::Value,
    job: Option<String>,
) -> Result<Json> {
    let session = session.inner().clone();
    let work = move || session.call(&name, args.to_string().as_bytes(), job);
    let outcome = tauri::async_runtime::spawn_blocking(work).await;
    outcome.map_err(|fault| Error::new(ErrorCode::Failed, fault.to_string()))?
}

#[tauri::command]
pub fn listen(session: State<'_, Arc<Session>>, listener: State<'_, Listener>, events: Channel<Event>) {
    // With no one to hear it, the work still finishes.
    let subscription = session.listen(move |event| drop(events.send(event.clone())));
    *listener.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(subscription);
}
