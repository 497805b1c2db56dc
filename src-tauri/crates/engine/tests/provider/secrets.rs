//! A key that a server sends back.

use fathom_engine::{Embedder, Model, Progress, ProviderModel};
use fathom_trace::Cancel;
use serde_json::json;

use crate::server::{Reply, Server, delta};
use crate::{KEY, ask, endpoint, hello, model, tuned};

#[test]
fn no_part_of_a_key_shows_while_a_reply_grows_however_it_is_split() {
    let text = Vec::from_iter(format!("ask s{KEY} é {KEY}{KEY} is").chars());
    for size in [1, 2, 7, 100] {
        let chunk = |piece: &[char]| {
            let piece = String::from_iter(piece);
            delta(json!({ "content": piece, "reasoning": piece }))
        };
        let server = Server::playing([Reply::chunks(&Vec::from_iter(text.chunks(size).map(chunk))).done()]);
        let (expected, mut last) = ("ask s[hidden] é [hidden][hidden] is", String::new());
        let mut progress = |progress: Progress| {
            let Progress::Writing(reply) = progress else { panic!("{progress:?}") };
            assert!(expected.starts_with(&reply.text) && reply.reasoning == reply.text, "{reply:?}");
            last.clone_from(&reply.text);
        };
        let reply = model(&server.url).complete(&hello(), &mut progress, &Cancel::default()).unwrap();
        assert_eq!((&*reply.text, &*reply.reasoning), (expected, expected));
        assert_eq!(last, expected.trim_end_matches('s'));
    }
}

#[test]
fn a_reply_that_ends_inside_a_key_or_is_signed_with_one_does_not_show_it() {
    let choice = json!({ "message": { "content": format!("It is {}", &KEY[..15]) }, "finish_reason": KEY });
    let reply =
        ask(&Server::playing([Reply::json(200, json!({ "model": KEY, "choices": [choice] }))])).unwrap();
    assert_eq!(reply.text, "It is [hidden]");
    assert!(!format!("{reply:?}").contains("sk-"), "{reply:?}");
}

#[test]
fn a_token_in_the_address_and_an_escaped_key_are_hidden_but_other_parameters_are_not() {
    let server = Server::playing([Reply::new(401, "text/plain", r"private-token, abc\/defghi, 2024-10-21")]);
    let url = format!("{}?api-version=2024-10-21&access_token=private-token", server.url);
    let model = ProviderModel::new(&url, "tiny", Some("abc/defghi")).unwrap();
    let message = model.complete(&hello(), &mut |_| {}, &Cancel::default()).unwrap_err().message;
    assert!(message.contains("[hidden], [hidden], 2024-10-21"), "{message}");
}

#[test]
fn every_route_of_every_dialect_hides_the_key_and_follows_no_redirect() {
    let elsewhere = Server::playing([Reply::says("thanks")]);
    let server = Server::playing([Reply::error(308, KEY).header("Location", &elsewhere.url)]);
    let cancel = Cancel::default();
    for provider in ["openai", "anthropic", "ollama"] {
        let model = tuned(provider, &server.url, Default::default());
        let mut messages = vec![
            model.complete(&hello(), &mut |_| {}, &cancel).unwrap_err().message,
            endpoint(provider, &server.url).models(&cancel).unwrap_err().0,
        ];
        messages.extend((provider != "anthropic").then(|| model.embed(&["a"], &cancel).unwrap_err().message));
        for message in messages {
            assert!(message.contains("“[hidden]”. Redirects are not followed"), "{message}");
        }
    }
    assert!(elsewhere.requests().is_empty());
}
