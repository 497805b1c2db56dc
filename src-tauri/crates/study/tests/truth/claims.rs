//! What is said of a run, against what its log shows.
