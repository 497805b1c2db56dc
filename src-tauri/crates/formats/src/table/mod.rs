//! Flat records whose columns are known by name: results tables and datasets.

mod columns;
pub mod dataset;
mod numbers;
pub mod results;
mod row;
mod survey;

pub use columns::is_setting_name;
pub use row::Row;
