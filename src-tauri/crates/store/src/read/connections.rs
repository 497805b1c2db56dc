//! Lets readers use each other's connections for a while. Opening one costs more than most reads do.
//!
//! An idle study holds none, so that its folder can be copied, restored or rebuilt by another process.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rusqlite::Connection;

use crate::Result;

type Pool = Mutex<Vec<Connection>>;

#[derive(Default)]
pub(crate) struct Connections(Mutex<Weak<Pool>>);

/// Connections stay open between reads for as long as one of these lives.
#[must_use]
pub struct KeptConnections {
    _pool: Arc<Pool>,
}

impl Connections {
    pub fn keep(&self) -> KeptConnections {
        let mut current = locked(&self.0);
        let pool = current.upgrade().unwrap_or_default();
        *current = Arc::downgrade(&pool);
        KeptConnections { _pool: pool }
    }

    /// Closes the idle ones, and has those in use closed when they are done.
    pub fn forget(&self) {
        if let Some(pool) = std::mem::take(&mut *locked(&self.0)).upgrade() {
            locked(&pool).clear();
        }
    }

    /// `work` gives the connection back with its result. One that has failed is not used again.
    pub fn lend<T>(
        &self,
        connect: impl FnOnce() -> Result<Connection>,
        work: impl FnOnce(Connection) -> Result<(T, Connection)>,
    ) -> Result<T> {
        let pool = locked(&self.0).clone();
        let idle = pool.upgrade().and_then(|pool| locked(&pool).pop());
        let (result, db) = work(idle.map_or_else(connect, Ok)?)?;
        let is_current = pool.ptr_eq(&locked(&self.0));
        if let Some(pool) = pool.upgrade().filter(|_| is_current && db.execute_batch("ROLLBACK").is_ok()) {
            locked(&pool).push(db);
        }
        Ok(result)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db;

    /// How many reads the connection that is lent has served.
    fn read(connections: &Connections) -> i64 {
        let work = |db: Connection| {
            let count = db::version(&db)? + 1;
            db.execute_batch(&format!("PRAGMA user_version = {count}; BEGIN"))?;
            Ok((count, db))
        };
        connections.lend(|| Ok(Connection::open_in_memory()?), work).unwrap()
    }

    #[test]
    fn a_connection_is_used_again_only_while_they_are_kept() {
        let connections = Connections::default();
        let twice = || [read(&connections), read(&connections)];
        assert_eq!(twice(), [1, 1]);
        let kept = connections.keep();
        assert_eq!(twice(), [1, 2]);
        drop(kept);
        assert_eq!(twice(), [1, 1]);
        let _kept = connections.keep();
        assert_eq!(twice(), [1, 2]);
        connections.forget();
        assert_eq!(twice(), [1, 1]);
    }
}
