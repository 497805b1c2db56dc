//! The one stream of events that a shell passes on to its pages.

use std::sync::{Arc, Mutex, Weak};

use serde::Serialize;

use crate::{Changed, Json, locked};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Changed(Changed),
    Progress {
        job: String,
        progress: Json,
    },
    /// `job_result` now has its value or its error.
    Ended {
        job: String,
    },
}

type Listener = dyn Fn(&Event) + Send + Sync;

/// Its listener hears events until this is dropped.
#[must_use]
pub struct Subscription {
    _listener: Arc<Listener>,
}

#[derive(Default)]
pub(crate) struct Events(Mutex<Vec<Weak<Listener>>>);

impl Events {
    pub fn listen(&self, listener: Arc<Listener>) -> Subscription {
        locked(&self.0).push(Arc::downgrade(&listener));
        Subscription { _listener: listener }
    }

    pub fn send(&self, event: &Event) {
        self.listeners().iter().for_each(|listener| listener(event));
    }

    pub fn has_listeners(&self) -> bool {
        !self.listeners().is_empty()
    }

    fn listeners(&self) -> Vec<Arc<Listener>> {
        let mut all = locked(&self.0);
        all.retain(|listener| listener.strong_count() > 0);
        all.iter().filter_map(Weak::upgrade).collect()
    }
}
