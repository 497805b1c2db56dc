//! Columns that are known by their exact names, and numbers as people write them.

pub mod columns;
pub mod known;
pub mod numbers;

pub use columns::is_setting_name;
