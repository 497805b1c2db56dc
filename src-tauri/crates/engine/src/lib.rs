//! Model providers, and the strategies that run a sample.
