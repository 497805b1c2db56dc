//! Keys, model lists and the connection test. Requests go only to servers that the tests start.

mod key_store;
#[path = "../../../../engine/tests/provider/server.rs"]
pub mod server;

use std::fs;
use std::sync::Arc;

use fathom_api::trace::Usage;
use fathom_api::{Address, App, KeySource, KeyStore, Study, SystemKeys};
use serde_json::json;
use tempfile::TempDir;

use key_store::MemoryKeys;
use server::{Reply, Server};

fn open(folder: &TempDir, keys: Arc<dyn KeyStore>) -> App {
    App::new(Study::open(folder.path()).unwrap(), keys)
}

fn at(provider: &str, base_url: &str) -> Address {
    Address { provider: Some(provider.into()), base_url: Some(base_url.into()) }
}

fn serving() -> Server {
    Server::new(|_, request| match request.route() {
        "GET /v1/models" => Reply::json(200, json!({ "data": [{ "id": "tiny", "max_model_len": 4096 }] })),
        _ => Reply::says("OK"),
    })
}

fn key_sent(app: &App, provider: &str, server: &Server, typed: Option<&str>) -> Option<String> {
    app.lab.list_models(&at(provider, &server.url), typed).unwrap();
    Some(server.requests().pop()?.header("authorization")?.replace("Bearer ", ""))
}

#[test]
fn a_providers_key_never_goes_to_another_host_that_speaks_its_dialect() {
    let (folder, server) = (TempDir::new().unwrap(), serving());
    let app = open(&folder, MemoryKeys::new(&[("OPENAI_API_KEY", "from-variable")]));
    app.lab.set_key(&at("openai", ""), "from-keychain", true).unwrap();
    app.lab.set_key(&at("openai", ""), "from-memory", false).unwrap();
    assert_eq!(key_sent(&app, "openai", &server, None), None);
}

#[test]
fn the_general_variable_is_only_for_an_address_that_was_spelt_out() {
    let folder = TempDir::new().unwrap();
    let app = open(&folder, MemoryKeys::new(&[("FATHOM_API_KEY", "general"), ("OPENAI_API_KEY", "own")]));
    let cases = [
        (at("openai", ""), Some("OPENAI_API_KEY")),
        (at("openai", "https://api.openai.com/v1"), Some("OPENAI_API_KEY")),
        (at("", "https://api.openai.com/v1"), Some("FATHOM_API_KEY")),
        (at("openai", "https://proxy.example/v1"), Some("FATHOM_API_KEY")),
        (at("mistral", ""), None),
        (at("vllm", ""), None),
    ];
    for (address, variable) in cases {
        let status = app.lab.key_status(&address).unwrap();
        assert_eq!(status.source.and(status.variable.as_deref()), variable, "{address:?}");
    }
}

#[test]
fn a_typed_key_comes_first_then_memory_then_the_environment_then_the_keychain() {
    let (folder, server) = (TempDir::new().unwrap(), serving());
    let address = at("", &server.url);
    let app = open(&folder, MemoryKeys::new(&[("FATHOM_API_KEY", " variable\n")]));
    assert_eq!(app.lab.set_key(&address, "saved", true).unwrap().source, Some(KeySource::Environment));
    assert_eq!(key_sent(&app, "", &server, Some(" ")).unwrap(), "variable");
    assert_eq!(app.lab.set_key(&address, "held", false).unwrap().source, Some(KeySource::Process));
    assert_eq!(key_sent(&app, "", &server, None).unwrap(), "held");
    assert_eq!(key_sent(&app, "", &server, Some("typed")).unwrap(), "typed");
    assert_eq!(app.lab.forget_key(&address).unwrap().source, Some(KeySource::Environment));
}

#[test]
fn only_a_remembered_key_outlives_the_process_and_neither_is_in_the_study() {
    let (folder, keys) = (TempDir::new().unwrap(), MemoryKeys::new(&[]));
    let (first, second) = (serving(), serving());
    let app = open(&folder, keys.clone());
    app.lab.set_key(&at("", &first.url), "\u{feff}sk-remembered\r\n", true).unwrap();
    app.lab.set_key(&at("", &second.url), "sk-held-for-now", false).unwrap();
    drop(app);

    let app = open(&folder, keys.clone());
    assert_eq!(key_sent(&app, "vllm", &first, None).unwrap(), "sk-remembered");
    assert_eq!(key_sent(&app, "vllm", &second, None), None);
    let files =
        walkdir::WalkDir::new(folder.path()).into_iter().flatten().filter(|entry| entry.path().is_file());
    for file in files {
        let bytes = fs::read(file.path()).unwrap();
        assert!(
            ["sk-rem", "sk-held"].iter().all(|key| memchr::memmem::find(&bytes, key.as_bytes()).is_none()),
            "{file:?}"
        );
    }
    assert_eq!(app.lab.forget_key(&at("", &first.url)).unwrap().source, None);
    assert!(keys.keychain.lock().unwrap().is_empty());
}

#[test]
fn without_a_keychain_a_key_is_not_saved_and_the_message_names_the_other_way() {
    let (folder, server) = (TempDir::new().unwrap(), serving());
    let (app, address) = (open(&folder, Arc::new(SystemKeys::default())), at("", &server.url));
    let message = app.lab.set_key(&at("gemini", ""), "sk-unsaved", true).unwrap_err().message;
    assert_eq!(message, "The key was not saved. The keychain is switched off. Set GEMINI_API_KEY instead.");
    app.lab.set_key(&address, "sk-held-for-now", false).unwrap();
    assert_eq!(key_sent(&app, "", &server, None).unwrap(), "sk-held-for-now");
    assert!(app.lab.forget_key(&address).unwrap().keychain_problem.is_some());
    assert!(app.lab.forget_key(&address).unwrap_err().message.contains("switched off"));
}

#[test]
fn a_connection_test_makes_one_small_call_and_needs_no_model_list() {
    let (folder, server) = (TempDir::new().unwrap(), serving());
    let app = open(&folder, MemoryKeys::new(&[]));
    let listed = app.lab.test_connection(&at("", &server.url), None, None).unwrap();
    assert_eq!((listed.model_count, listed.reply, server.requests().len()), (Some(1), None, 1));

    let reply = app.lab.test_connection(&at("", &server.url), Some("tiny"), None).unwrap().reply.unwrap();
    assert_eq!((&*reply.text, reply.window), ("OK", Some(4096)));
    assert_eq!(reply.usage, Some(Usage { input: 100, output: 10 }));
    assert_eq!(server.requests()[1].body["max_tokens"], 256);

    let unlisted = Server::playing([Reply::says("OK"), Reply::error(404, "no")]);
    let connection = app.lab.test_connection(&at("", &unlisted.url), Some("tiny"), None).unwrap();
    assert_eq!((connection.model_count, connection.reply.unwrap().window), (None, None));
}

#[test]
fn an_address_that_may_hold_a_secret_is_not_storable() {
    assert!(Address::default().is_storable() && at("openai", "").is_storable());
    assert!(at("vllm", "http://gpu.example:8000/v1").is_storable());
    for url in
        ["https://me:pw@a.example/v1", "https://a.example/v1?key=k", "https://a.example/#k", "sk-pasted"]
    {
        assert!(!at("", url).is_storable(), "{url}");
    }
}
