//! Which records are one run, and which runs are one sample.
