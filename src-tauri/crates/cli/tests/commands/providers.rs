//! `providers`, `models`, `connect` and `key`, with a keychain in memory.

#[path = "../../../api/tests/study/providers/key_store.rs"]
mod key_store;
#[path = "../../../engine/tests/provider/server.rs"]
pub mod server;

use std::sync::Arc;

use fathom_api::trace::Cancel;
use fathom_cli::{Host, Screen, Terminal};
use serde_json::{Value, json};

use crate::shell::*;
use key_store::MemoryKeys;
use server::{Reply, Server};

const KEY: &str = "sk-test-0123456789";

struct User {
    shell: Shell,
    keys: Arc<MemoryKeys>,
}

impl User {
    fn new(variables: &[(&'static str, &'static str)]) -> Self {
        Self { shell: Shell::new(), keys: MemoryKeys::new(variables) }
    }

    /// Whatever is typed, no stream may show the key.
    fn run(&self, line: &str, input: &str) -> Outcome {
        let study = self.shell.folder.path().to_str().unwrap();
        let words = ["fathom", "--study", study].into_iter().chain(line.split(' '));
        let host = Host {
            sandbox: &NoPython,
            pages: fathom_api::Pages(|_| None),
            catch_interrupt: &Cancel::default,
        };
        let (mut out, mut err, mut input) = (Vec::new(), Vec::new(), input.as_bytes());
        let terminal = Terminal::new(&mut out, &mut err, Screen::default()).with_input(&mut input, false);
        let code = fathom_cli::run_with_keys(words, &terminal, &host, self.keys.clone());
        let [out, err] = [out, err].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!out.contains(KEY) && !err.contains(KEY), "{out}{err}");
        Outcome { code, out, err }
    }

    fn json(&self, line: &str, input: &str) -> Value {
        let outcome = self.run(&format!("{line} --json"), input);
        assert_eq!(outcome.code, 0, "{outcome:?}");
        serde_json::from_str(&outcome.out).unwrap()
    }
}

#[test]
fn providers_says_where_each_key_is() {
    let user = User::new(&[("OPENAI_API_KEY", KEY)]);
    user.json("key set --provider anthropic", KEY);
    let listed = user.json("providers", "");
    assert_has(&listed[0], "id name base_url hosted key_variable key");
    let sources = [0, 1, 2].map(|index| listed[index]["key"]["source"].as_str());
    assert_eq!(sources, [Some("environment"), Some("keychain"), None]);
    let table = user.run("providers", "").out;
    for cell in ["in OPENAI_API_KEY", "in the keychain", "none: set DEEPSEEK_API_KEY", "llama.cpp"] {
        assert!(table.contains(cell), "{table}");
    }
}

#[test]
fn a_saved_key_opens_a_server_until_it_is_forgotten() {
    let server = Server::new(|_, request| match (request.header("authorization"), request.route()) {
        (None, _) => Reply::error(401, "Who are you?"),
        (_, "GET /v1/models") => {
            Reply::json(200, json!({ "data": [{ "id": "tiny", "max_model_len": 4096 }] }))
        }
        _ => Reply::says(KEY),
    });
    let (user, at) = (User::new(&[]), format!("--base-url {}", server.url));
    assert_eq!(user.json(&format!("key set {at}"), &format!("{KEY}\n"))["source"], "keychain");
    assert_eq!(user.json(&format!("models {at}"), ""), json!([{ "id": "tiny", "window": 4096 }]));
    assert_eq!(user.json(&format!("connect {at} --model tiny"), "")["reply"]["text"], "[hidden]");
    let said = user.run(&format!("connect --provider vllm {at} --model tiny"), "").out;
    assert!(said.contains("100 tokens in and 10 out. Its window is 4096 tokens."), "{said}");
    assert!(user.run(&format!("connect {at}"), "").out.contains("lists 1 model. Add --model"));

    assert_eq!(user.json(&format!("key forget {at}"), "")["source"], Value::Null);
    let refused = user.run(&format!("connect {at} --model tiny --json"), "");
    assert!(
        refused.code == 1 && refused.out.is_empty() && refused.err.contains("Check the API key"),
        "{refused:?}"
    );
}

#[test]
fn a_key_as_an_argument_and_input_that_is_no_key_are_refused() {
    let (user, set) = (User::new(&[]), "key set --provider openai");
    let cases = [
        (format!("{set} {KEY}"), String::new(), 2, "standard input"),
        ("key set".to_owned(), KEY.to_owned(), 2, "--provider"),
        ("key set --provider nobody".to_owned(), KEY.to_owned(), 2, "llama.cpp"),
        (set.to_owned(), "\n".to_owned(), 1, "empty"),
        (set.to_owned(), format!("{KEY}\n{KEY}"), 1, "line break"),
        (set.to_owned(), "k".repeat(20_000), 1, "too long"),
    ];
    for (line, input, code, reason) in cases {
        let outcome = user.run(&line, &input);
        assert!(outcome.code == code && outcome.err.contains(reason), "{outcome:?}");
    }
    assert!(user.keys.keychain.lock().unwrap().is_empty());
}
