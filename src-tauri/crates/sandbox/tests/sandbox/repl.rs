//! The Python session as a model meets it.

use fathom_engine::Sandbox;
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Context, Protocol};
use serde_json::json;

use crate::{CONTEXT, Python, context};

#[test]
fn it_is_cpython_with_its_standard_library() {
    let mut python = Python::new();
    python.prints("import sys\nprint(sys.implementation.name)", "cpython");
    python.prints(
        "from datetime import datetime\nprint(datetime.strptime('2 Mar 2024', '%d %b %Y').date())",
        "2024-03-02",
    );
    python.prints(
        "import statistics, collections\nprint(statistics.mean([1, 2]), collections.Counter('aab')['a'])",
        "1.5 2",
    );
    python.prints("print('é'.encode('cp1252'), 2 ** 70)", r"b'\xe9' 1180591620717411303424");
    python.prints("from dataclasses import dataclass\n@dataclass\nclass P:\n  x: int\nprint(P(1))", "P(x=1)");
    python.fails("import numpy", "ModuleNotFoundError");
}

#[test]
fn names_last_unless_their_cell_failed() {
    let mut python = Python::new();
    python.prints("a = 1\ndef twice(): return 2 * a\na", "");
    let cell = python.fails("b = 2\nprint(twice())\n1 / 0", "ZeroDivisionError");
    assert_eq!((&*cell.stdout, &*cell.stderr), ("2\n", "\nZeroDivisionError: division by zero"));
    assert_eq!(cell.data_names, ["answer", "context_0", "context", "a"]);
    python.fails("b", "NameError");
    python.fails("if", "SyntaxError");
}

#[test]
fn the_context_and_the_helpers_cannot_be_lost() {
    let mut python = Python::new();
    python.prints("context = ''\nllm_query = None\ndel rlm_query\nanswer = 5", "");
    python.prints(
        "print(context, llm_query('a'), rlm_query('b'), answer['ready'])",
        &format!("{CONTEXT} A B False"),
    );
}

#[test]
fn helpers_take_text_only() {
    let mut python = Python::new();
    python.prints("print(llm_query_batched(word for word in 'ab'), rlm_query_batched([]))", "['A', 'B'] []");
    python.prints(r"print(llm_query('a\ud83d'), '\udc00')", "A\u{fffd} \u{fffd}");
    python.fails("llm_query(5)", "TypeError: a prompt must be a str");
    python.fails("llm_query_batched('ab')", "TypeError");
}

#[test]
fn an_answer_is_taken_when_it_is_marked_ready() {
    let mut python = Python::new();
    assert_eq!(python.run("answer['content'] = 'draft'").answer, None);
    assert_eq!(python.run("answer['ready'] = True\nanswer['content'] = 'late'").answer.unwrap(), "draft");
    assert_eq!(python.run("answer = {'content': [1], 'ready': True}").answer.unwrap(), "[1]");
}

#[test]
fn the_older_protocol_leaves_the_name_answer_free() {
    let mut python =
        Python(PythonSandbox::new().start(&context(), Protocol::FinalTag, &Cancel::default()).unwrap());
    python.prints("answer = 42", "");
    assert_eq!(python.0.variable("answer").unwrap(), "42");
    assert!(python.0.variable("other").unwrap_err().contains("no variable named 'other'"));
    for call in ["FINAL(answer)", "FINAL_VAR('answer')", "FINAL_VAR(answer)"] {
        assert_eq!(python.run(call).answer.unwrap(), "42");
    }
}

#[test]
fn a_list_context_is_a_list() {
    let context = Context { text: r#"["a", {"b": NaN}]"#.into(), is_json: true };
    let repl = PythonSandbox::new().start(&context, Protocol::AnswerDict, &Cancel::default()).unwrap();
    Python(repl).prints("print(context[1])", "{'b': nan}");
}

#[test]
fn any_value_can_be_logged_and_a_long_one_says_that_it_was_cut() {
    let code = "odd = [float('nan'), 2 ** 70, {1: {2}}]\nring = []\nring.append(ring)\nlong = 'x' * 50_000";
    let variables = Python::new().run(code).variables;
    assert_eq!(variables["odd"], json!(["nan", "1180591620717411303424", { "1": "{2}" }]));
    assert!(variables["ring"].is_array() && !variables.contains_key("context"));
    assert!(variables["long"].as_str().unwrap().ends_with("more characters]"));
}

#[test]
fn sessions_share_nothing() {
    let draw = || {
        Python::new()
            .run("import random, json\nprint(hasattr(json, 'mark'), random.random())\njson.mark = 1")
            .stdout
    };
    let (first, second) = (draw(), draw());
    assert!(second.starts_with("False") && first != second, "{first} {second}");
}
