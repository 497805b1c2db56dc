//! Names that mean something before any code defines them.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Those of the reference library, and of Fathom.
const REPL_FUNCTIONS: &str =
    "llm_query llm_query_batched rlm_query rlm_query_batched SHOW_VARS FINAL FINAL_VAR";
const PYTHON_FUNCTIONS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr \
    classmethod compile complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr \
    globals hasattr hash help hex id input int isinstance issubclass iter len list locals map max memoryview min next \
    object oct open ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str \
    sum super tuple type vars zip __import__ Exception BaseException StopIteration SystemExit KeyboardInterrupt";
const JAVASCRIPT_FUNCTIONS: &str = "Array BigInt Boolean Date Function Map Number Object Promise RegExp Set String \
    Symbol WeakMap WeakSet Float32Array Float64Array Int8Array Int16Array Int32Array Uint8Array Uint16Array \
    Uint32Array atob btoa decodeURIComponent encodeURIComponent isFinite isNaN parseFloat parseInt require \
    setTimeout structuredClone";

/// `context`, `context_0`, and forks' names such as `completion_context` and `session_context_0`.
pub fn is_context_name(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_');
    stem.eq_ignore_ascii_case("context") || stem.ends_with("_context")
}

/// A function of either language, or of the usual REPL.
pub(crate) fn is_usual_function(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        [REPL_FUNCTIONS, PYTHON_FUNCTIONS, JAVASCRIPT_FUNCTIONS]
            .into_iter()
            .flat_map(str::split_whitespace)
            .collect()
    });
    NAMES.contains(name) || name.ends_with("Error")
}

/// A module that is used without an import: JavaScript's own, and those that some REPLs load beforehand.
pub(super) fn is_usual_module(name: &str) -> bool {
    matches!(name, "console" | "JSON" | "Math" | "Object" | "Array" | "Promise" | "re" | "json" | "math")
}

pub(crate) fn hands_in(function: &str) -> bool {
    matches!(
        function,
        "FINAL" | "FINAL_VAR" | "FINAL_ANSWER" | "SUBMIT" | "final_answer" | "submit" | "submit_answer"
    )
}

pub(super) fn prints(module: Option<&str>, function: &str) -> bool {
    module == Some("console") || matches!(function, "print" | "pprint" | "display")
}

/// A method that changes what it is called on.
pub(super) fn updates(method: &str) -> bool {
    matches!(
        method,
        "append"
            | "extend"
            | "insert"
            | "add"
            | "update"
            | "setdefault"
            | "push"
            | "unshift"
            | "set"
            | "splice"
            | "remove"
            | "discard"
            | "pop"
            | "shift"
            | "clear"
            | "sort"
            | "reverse"
    )
}

/// A function or a method that is called for what it does, and not for what it returns.
pub(super) fn has_effect(name: &str) -> bool {
    updates(name)
        || matches!(
            name,
            "write" | "dump" | "close" | "seed" | "sleep" | "shuffle" | "exec" | "help" | "exit"
        )
}
