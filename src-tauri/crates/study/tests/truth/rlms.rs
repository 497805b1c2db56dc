//! rlms, DSPy and rlmflow.
