//! Running a sample again.
