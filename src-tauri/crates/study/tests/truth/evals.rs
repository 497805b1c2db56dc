//! Inspect, verifiers and Harbor.
