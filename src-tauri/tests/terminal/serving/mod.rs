//! `fathom serve` as a process, asked over HTTP on loopback.

mod calls;
mod files;
mod guard;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::client::IntoClientRequest;

use crate::support::Fathom;

const GENERAL_KEY: &str = "general-key-0123456789";
/// Only so that a test that would hang fails.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(120));

/// Serves `logs`, which holds one run. `private` lies beside it, and holds another.
struct Served {
    fathom: Fathom,
    process: Child,
    host: String,
    token: String,
}

#[derive(Debug)]
struct Answer {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Answer {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

fn log_of(answer: &str) -> String {
    let metadata = json!({"type": "metadata", "root_model": "tiny", "max_depth": 1});
    let step = json!({"type": "iteration", "iteration": 1, "response": answer, "code_blocks": [], "final_answer": answer});
    format!("{metadata}\n{step}\n")
}

fn write(fathom: &Fathom, name: &str, text: &str) -> String {
    let path = fathom.path(name);
    fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

impl Served {
    fn new() -> Self {
        Self::on(Fathom::new(), &[])
    }

    fn on(fathom: Fathom, more: &[&str]) -> Self {
        write(&fathom, "logs/a.jsonl", &log_of("ferry"));
        write(&fathom, "private/b.jsonl", &log_of("hunter2"));
        write(&fathom, "ui/dist/index.html", "<title>Fathom</title>");
        write(&fathom, "ui/dist-page/page.html", "<script>__FATHOM_DATA__</script>");
        fs::create_dir_all(fathom.path("tmp")).unwrap();
        let mut command = fathom.command(&[&["serve", &fathom.path("logs"), "--port", "0"], more].concat());
        command
            .env("FATHOM_UI", fathom.path("ui"))
            .env("TMPDIR", fathom.path("tmp"))
            .env("FATHOM_API_KEY", GENERAL_KEY);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let printed: Value = serde_json::from_str(&line).unwrap();
        let url = printed["url"].as_str().unwrap().strip_prefix("http://").unwrap();
        let (host, token) = url.split_once("/?token=").unwrap();
        Self { fathom, process, host: host.into(), token: token.into() }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(PATIENCE).unwrap();
        stream
    }

    /// `headers` are all that it sends, but for the body's length.
    fn send(&self, request: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let mut head = String::from_iter(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        if !head.contains("Content-Length") {
            head += &format!("Content-Length: {}\r\n", body.len());
        }
        let (mut stream, mut whole) = (self.connect(), Vec::new());
        stream
            .write_all(format!("{request} HTTP/1.1\r\nConnection: close\r\n{head}\r\n").as_bytes())
            .unwrap();
        // A server that refuses a request hangs up without reading the rest of it.
        let _ = stream.write_all(body);
        let _ = stream.read_to_end(&mut whole);
        let end = whole.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(whole[..end].to_vec()).unwrap();
        Answer { status: head[9..12].parse().unwrap(), head, body: whole.split_off(end + 4) }
    }

    fn bearer(&self) -> String {
        format!("Bearer {}", self.token)
    }

    fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path}"), &[("Host", &self.host)], b"")
    }

    fn post(&self, path: &str, body: &[u8]) -> Answer {
        self.send(&format!("POST {path}"), &[("Host", &self.host), ("Authorization", &self.bearer())], body)
    }

    fn attempt(&self, name: &str, request: Value) -> Answer {
        self.post(&format!("/api/{name}"), request.to_string().as_bytes())
    }

    #[track_caller]
    fn call(&self, name: &str, request: Value) -> Value {
        let answer = self.attempt(name, request);
        assert_eq!(answer.status, 200, "{name}: {}", answer.text());
        answer.json()
    }

    #[track_caller]
    fn refuses(&self, name: &str, request: Value) {
        let answer = self.attempt(name, request.clone());
        assert_eq!(
            (answer.status, &answer.json()["code"]),
            (403, &json!("refused")),
            "{name} {request}: {}",
            answer.text()
        );
    }

    fn runs(&self) -> Value {
        self.call("status", json!({}))["runs"].take()
    }

    fn first_run(&self) -> String {
        self.fathom.json(&["runs", "ferry"])[0]["id"].as_str().unwrap().into()
    }

    /// None if it is refused.
    fn listen(&self, token: &str, origin: &str) -> Option<WebSocket<TcpStream>> {
        let mut request = format!("ws://{}/events?token={token}", self.host).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        tungstenite::client(request, self.connect()).ok().map(|(socket, _)| socket)
    }

    /// It hears only of what changes from now on.
    fn tab(&self) -> WebSocket<TcpStream> {
        self.call("changes_since", json!({}));
        self.listen(&self.token, &format!("http://{}", self.host)).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
