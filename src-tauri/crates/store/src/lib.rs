//! A study on disk: SQLite, Tantivy and the query language.
