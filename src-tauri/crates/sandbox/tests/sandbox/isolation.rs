//! What model-written code cannot do, and that its session goes on afterwards.

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::time::Duration;

use fathom_engine::{HelperRequest, Helpers, Sandbox};
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Protocol};

use crate::{CONTEXT, Python, context};

fn short_of_time() -> Python {
    Python::within(PythonSandbox::new().with_cell_time(Duration::from_secs(1)))
}

#[test]
fn code_cannot_read_list_or_write_files() {
    let folder = tempfile::tempdir().unwrap();
    let (private, new) = (folder.path().join("private.txt"), folder.path().join("new.txt"));
    std::fs::write(&private, "not for the model").unwrap();
    let mut python = Python::new();
    python.fails(&format!("print(open({private:?}).read())"), "FileNotFoundError");
    python.fails(&format!("import os\nprint(os.listdir({:?}))", folder.path()), "FileNotFoundError");
    python.fails(&format!("import os\nos.remove({private:?})"), "FileNotFoundError");
    python.fails(&format!("open({new:?}, 'w').write('x')"), "FileNotFoundError");
    python.fails(&format!("import subprocess\nsubprocess.run(['touch', {new:?}])"), "OSError");
    assert!(private.exists() && !new.exists());
    python.prints("print(context)", CONTEXT);
}

#[test]
fn code_sees_no_environment() {
    Python::new()
        .prints("import os\nprint([name for name in os.environ if not name.startswith('PYTHON')])", "[]");
}

#[test]
fn code_cannot_open_a_socket() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (tcp_port, udp_port) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let mut python = Python::new();
    python.prints("import socket", "");
    python.fails(&format!("socket.socket().connect(('127.0.0.1', {tcp_port}))"), "PermissionError");
    python.fails(
        &format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))"),
        "PermissionError",
    );
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(udp.recv(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    python.prints("print(context)", CONTEXT);
}

#[test]
fn an_endless_loop_or_sleep_is_stopped_and_variables_survive() {
    let mut python = short_of_time();
    python.prints("import time\nkept = 7", "");
    let catching = "while True:\n  try:\n    while True: pass\n  except Exception: pass";
    for endless in ["while True: pass", "time.sleep(86400)", catching] {
        let cell = python.fails(&format!("print('began')\n{endless}"), "TimeoutError");
        assert_eq!(cell.stdout, "began\n");
        assert!(!cell.stderr.contains("variables are lost"), "{endless}");
    }
    python.prints("print(kept)", "7");
}

#[test]
fn code_that_will_not_stop_costs_its_variables_and_no_more() {
    let deaf = "import sys\nsys.monitoring.set_events(0, 0)\nwhile True: pass";
    let slow_to_log = "class A:\n  def __repr__(self):\n    while True: pass\na = A()";
    std::thread::scope(|scope| {
        for endless in [
            "import re\nre.match('(a|a)*b', 'a' * 80)",
            "import itertools\nsum(itertools.repeat(0))",
            deaf,
            slow_to_log,
        ] {
            scope.spawn(move || {
                let mut python = short_of_time();
                python.prints("lost = 7", "");
                let cell = python.fails(&format!("print('began')\n{endless}"), "TimeoutError");
                assert_eq!(cell.stdout, "began\n");
                assert!(cell.stderr.contains("variables are lost"), "{endless}");
                python.fails("lost", "NameError");
                python.prints("print(context)", CONTEXT);
            });
        }
    });
}

#[test]
fn waiting_for_helpers_takes_none_of_a_cells_time() {
    struct Slow;
    impl Helpers for Slow {
        fn ask(&mut self, request: HelperRequest) -> Option<Vec<String>> {
            std::thread::sleep(Duration::from_millis(1200));
            Some(request.prompts.iter().map(|prompt| prompt.text()).collect())
        }
    }
    let cell = short_of_time().0.run("llm_query('a')\nprint(llm_query('b'))", &mut Slow).unwrap();
    assert_eq!((&*cell.stdout, &*cell.stderr), ("b\n", ""));
}

#[test]
fn cancelling_stops_a_cell_that_has_all_the_time_in_the_world() {
    struct Cancelling(Cancel);
    impl Helpers for Cancelling {
        fn ask(&mut self, request: HelperRequest) -> Option<Vec<String>> {
            self.0.cancel();
            Some(request.prompts.iter().map(|prompt| prompt.text()).collect())
        }
    }
    for endless in ["while True: pass", "import itertools\nsum(itertools.repeat(0))"] {
        let (sandbox, cancel) = (PythonSandbox::new().with_cell_time(Duration::MAX), Cancel::default());
        let mut repl = sandbox.start(&context(), Protocol::AnswerDict, &cancel).unwrap();
        let cell = repl.run(&format!("llm_query('a')\n{endless}"), &mut Cancelling(cancel)).unwrap();
        assert!(cell.stderr.contains("the run was stopped"), "{}", cell.stderr);
    }
}

#[test]
fn code_cannot_exhaust_memory() {
    let mut python = Python::within(PythonSandbox::new().with_memory_bytes(96 << 20));
    python.prints("kept = 7", "");
    python.fails("big = bytearray(200_000_000)", "MemoryError");
    python.fails("pile = []\nwhile True: pile.append(bytearray(1_000_000))", "MemoryError");
    python.prints("print(kept, len(bytearray(20_000_000)))", "7 20000000");

    // Filling a variable from an earlier cell leaves the memory full.
    python.prints("pile = []", "");
    python.fails("while True: pile.append(str(len(pile)) * 40)", "the memory is full. Python was restarted");
    python.prints("print(context, len(bytearray(20_000_000)))", &format!("{CONTEXT} 20000000"));
}

#[test]
fn a_context_that_does_not_fit_is_refused() {
    let context = fathom_trace::Context { text: "x".repeat(40_000_000), is_json: false };
    let sandbox = PythonSandbox::new().with_memory_bytes(64 << 20);
    let error = sandbox.start(&context, Protocol::AnswerDict, &Cancel::default()).err().unwrap();
    assert!(error.0.starts_with("Python could not start") && error.0.contains("memory"), "{error}");
}

#[test]
fn the_usual_memory_cap_holds() {
    Python::new().fails("bytearray(600_000_000)", "MemoryError");
}

#[test]
fn a_flood_of_output_is_cut_and_says_so() {
    let stdout = Python::new().run("for _ in range(30): print('é' * 99_999)").stdout;
    assert!(stdout.len() < 1_100_000 && stdout.ends_with("more characters not kept]"));
}

#[test]
fn a_crash_restarts_python_with_the_context() {
    let mut python = Python::new();
    python.fails("def down(): down()\ndown()", "RecursionError");
    python.fails("raise SystemExit(3)", "SystemExit: 3");
    python.fails("import os\nos._exit(1)", "variables are lost");
    python.prints("print(context)", CONTEXT);
    python.fails("import json\njson.loads('[' * 1_000_000)", "Error");
    python.prints("print(context)", CONTEXT);
}
