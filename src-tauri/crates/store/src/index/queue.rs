//! Bounds the text that waits to be indexed. Tantivy bounds only the number of texts, and one may be huge.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use tantivy::{Document, TantivyDocument};

const MOST_BYTES: usize = 16 << 20;
/// An indexing thread that has failed takes nothing more. Adding the text brings out its error.
const WAIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Queue {
    bytes: Mutex<usize>,
    shrunk: Condvar,
}

/// Given back when it is dropped.
pub struct Room {
    bytes: usize,
    queue: Arc<Queue>,
}

pub struct Queued {
    pub document: TantivyDocument,
    pub _room: Arc<Room>,
}

impl Queue {
    /// Waits until there is room.
    pub fn admit(self: &Arc<Self>, bytes: usize) -> Arc<Room> {
        let waiting = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.shrunk.wait_timeout_while(waiting, WAIT, |waiting| *waiting > MOST_BYTES);
        *waited.unwrap_or_else(PoisonError::into_inner).0 += bytes;
        Arc::new(Room { bytes, queue: self.clone() })
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        let mut waiting = self.queue.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        if *waiting > MOST_BYTES {
            self.queue.shrunk.notify_one();
        }
        *waiting -= self.bytes;
    }
}

impl Document for Queued {
    type Value<'a> = <TantivyDocument as Document>::Value<'a>;
    type FieldsValuesIter<'a> = <TantivyDocument as Document>::FieldsValuesIter<'a>;

    fn iter_fields_and_values(&self) -> Self::FieldsValuesIter<'_> {
        self.document.iter_fields_and_values()
    }
}
