//! Files that grow, are watched, mapped, read again and removed.

mod growing;
mod managing;
mod mapping;
mod own_log;
mod rebuilding;
mod rewriting;
mod spreadsheets;
mod watching;

use fathom_api::trace::Label;
use fathom_api::{NewLabel, SourceView};

use crate::support::{Bench, Log, cell};

/// An unfinished run whose steps print `seen 1`, `seen 2` and so on.
fn under_way(steps: usize) -> Log {
    let steps = (1..=steps).map(|number| cell("look()", &format!("seen {number}")));
    Log { answer: None, ..Log::new(1, 0, "ships", "").steps(steps) }
}

impl Bench {
    #[track_caller]
    fn stall(&self, query: &str, quote: Option<&str>) -> Label {
        let (run, quote) = (self.only(query).id, quote.map(Into::into));
        self.add_label(NewLabel { run, code: "stall".into(), quote, ..NewLabel::default() }).unwrap()
    }

    #[track_caller]
    fn source(&self, name: &str) -> SourceView {
        self.app.ingest.sources().unwrap().into_iter().find(|source| source.path.ends_with(name)).unwrap()
    }

    fn stored(&self, table: &str) -> u32 {
        let db = rusqlite::Connection::open(self.folder().join("sources.sqlite")).unwrap();
        db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }

    fn rebuild(&mut self) {
        std::fs::remove_dir_all(self.folder().join("derived")).unwrap();
        self.reopen();
    }

    /// Sample, answer, expected answer and score.
    fn rows(&self) -> Vec<String> {
        let rows = self.all("").into_iter().map(|run| {
            let cells = [run.sample, run.answer, run.expected, run.score.map(|score| score.to_string())];
            cells.map(Option::unwrap_or_default).join("|")
        });
        rows.collect()
    }
}
