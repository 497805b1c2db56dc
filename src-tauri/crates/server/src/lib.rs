//! The app in a browser. It listens on loopback only, and passes calls and events to and from a [`Session`].
//!
//! | Request | Needs |
//! |---|---|
//! | `POST /api/NAME[?job=ID]`, `POST /upload/DROP/PATH` | The token, as a bearer |
//! | `GET /events?token=TOKEN`, a WebSocket | The token |
//! | `GET /download/SECRET/NAME` | An address from `new_download` |
//! | `GET` of the UI's own files | Nothing, as they hold no data |

mod events;
mod failure;
mod guard;
mod routes;
mod transfers;

use std::future::IntoFuture;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use fathom_api::trace::Cancel;
use fathom_api::{Error, ErrorCode, Pages, Result, Session, random_token};

pub use routes::NO_PAGES;

pub struct Server {
    listener: TcpListener,
    token: String,
}

struct State {
    session: Arc<Session>,
    pages: Pages,
    token: String,
}

impl Server {
    /// Port 0 picks a free one.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let advice = "Choose another with --port, or let Fathom pick one with --port 0.";
            Error::new(ErrorCode::Failed, format!("Port {port} cannot be used: {error}. {advice}"))
        })?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, token: random_token()? })
    }

    pub fn port(&self) -> io::Result<u16> {
        Ok(self.listener.local_addr()?.port())
    }

    /// Whoever has this address can read and change the study.
    pub fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/?token={}", self.listener.local_addr()?, self.token))
    }

    /// Serves until `stop` is set, or the process is told to end.
    pub fn run(self, session: Arc<Session>, pages: Pages, stop: &Cancel) -> Result<()> {
        let router = routes::all(Arc::new(State { session, pages, token: self.token }));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let outcome = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // Small answers must not wait for the acknowledgement of earlier ones.
            let listener = axum::serve::ListenerExt::tap_io(listener, |it| drop(it.set_nodelay(true)));
            let stopped = async {
                while !stop.is_cancelled() {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            };
            tokio::select! {
                outcome = axum::serve(listener, router).into_future() => outcome,
                () = stopped => Ok(()),
                outcome = told_to_end() => outcome,
            }
        });
        // Calls that are still at work are stopped by closing the session.
        runtime.shutdown_background();
        Ok(outcome?)
    }
}

#[cfg(unix)]
async fn told_to_end() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    signal(SignalKind::terminate())?.recv().await;
    Ok(())
}

#[cfg(not(unix))]
async fn told_to_end() -> io::Result<()> {
    std::future::pending().await
}
