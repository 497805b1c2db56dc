//! Bytes to runs, result rows, samples and problems.
