//! CPython in WebAssembly, for model-written code.
