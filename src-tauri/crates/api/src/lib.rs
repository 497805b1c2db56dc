//! The table of commands, jobs and change events that every shell uses.
