//! Scorers, and findings about the measurement.
