//! How runs worked, as yes-or-no habits, and which habits set two kinds of run apart.

mod compare;
mod of_run;

pub use compare::{Count, HabitComparison, HabitRow, Member, Sides, SubCallCounts, compare};
pub use of_run::of_run;
