//! Tests that need other programs. docs/reference/rerun.md says how to run them.

use std::process::Command;
use std::{env, fs};

use fathom_api::{Changes, RerunRequest};
use fathom_engine::{Job, Limits, Strategy};
use fathom_trace::{Ending, Run};
use serde_json::{Value, json};

use crate::lab::{Lab, by, text_of};
use crate::server::{Reply, Server};
use crate::{CONTEXT, job};

const REFERENCE: &str = "
import sys
from rlm import RLM
from rlm.logger import RLMLogger
url, folder, context, depth, steps = sys.argv[1:]
model = {'model_name': 'tiny', 'base_url': url, 'api_key': 'none'}
rlm = RLM(backend_kwargs=model, max_depth=int(depth), max_iterations=int(steps), logger=RLMLogger(log_dir=folder))
rlm.completion(context, root_prompt='Which word?')
";

/// Its replies depend only on the turn and on a helper's prompt, which the two engines word alike.
fn scripted() -> Server {
    const TURNS: [&str; 3] = [
        "Look.\n```repl\nn = len(context)\nprint(n, context[:9])\n```\n```repl\nparts = llm_query_batched(['a', 'b'])\nprint(parts)\n```",
        "```repl\ninner = rlm_query('deeper ' + context)\nprint(inner, llm_query('c'))\n```\n```repl\nprint('before')\n1 / 0\n```",
        "```repl\nanswer['content'] = f'{n}: {inner}'\nanswer['ready'] = True\n```",
    ];
    Server::new(|_, request| {
        let (messages, all) = (request.body["messages"].as_array().unwrap(), text_of(request));
        let turn = messages.iter().filter(|message| message["role"] == "assistant").count();
        let is_capped = turn >= 2 && all.contains("Turn 1/2");
        let text = match messages.len() {
            1 => format!("heard {all}"),
            _ if is_capped => "My best guess.".to_owned(),
            _ => TURNS[turn].to_owned(),
        };
        let choice = json!({ "index": 0, "message": { "role": "assistant", "content": text }, "finish_reason": "stop" });
        let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110 });
        Reply::json(200, json!({ "choices": [choice], "usage": usage }))
    })
}

/// Of an error, only its last line: the library keeps no traceback.
fn tree(run: &Run) -> Value {
    let call =
        |call: &fathom_trace::SubCall| json!([call.prompt, call.response, call.nested.as_deref().map(tree)]);
    let cell = |cell: &fathom_trace::Cell| {
        json!([
            cell.code,
            cell.stdout,
            cell.stderr.trim().lines().last(),
            Vec::from_iter(cell.calls.iter().map(call))
        ])
    };
    let step = |step: &fathom_trace::Step| json!([step.message, Vec::from_iter(step.cells.iter().map(cell))]);
    json!({ "steps": Vec::from_iter(run.steps.iter().map(step)), "answer": run.answer, "ending": run.ending })
}

#[test]
#[ignore = "needs FATHOM_RLMS_PYTHON, a Python with the rlms package"]
fn the_reference_library_makes_the_same_tree_from_the_same_replies() {
    for (depth, steps, ending) in [
        (1, 5, Ending::Answered),
        (2, 5, Ending::Answered),
        (3, 5, Ending::Answered),
        (1, 2, Ending::Forced),
        (2, 2, Ending::Forced),
    ] {
        let (server, folder) = (scripted(), tempfile::tempdir().unwrap());
        let mut python = Command::new(env::var("FATHOM_RLMS_PYTHON").unwrap());
        python.args(["-c", REFERENCE, &server.url]).arg(folder.path()).args([
            CONTEXT,
            &depth.to_string(),
            &steps.to_string(),
        ]);
        assert!(python.status().unwrap().success());
        let log = fs::read(fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path()).unwrap();
        let (theirs, their_calls) = (fathom_formats::read_runs(&log).remove(0), server.requests().len());

        let ours =
            crate::run(&Job { limits: Limits { depth, steps, ..Limits::default() }, ..job(depth) }, &server);
        assert_eq!(tree(&ours), tree(&theirs), "depth {depth}, {steps} steps");
        assert_eq!(
            (ours.ending, ours.deepest_level(), server.requests().len()),
            (ending, depth as usize, 2 * their_calls)
        );
    }
}

#[test]
#[ignore = "needs FATHOM_REAL_MODEL_URL, where scripts/small-model is serving"]
fn every_strategy_completes_against_a_real_server() {
    let (lab, unused) = (Lab::with_context(), Server::playing([Reply::error(400, "unused")]));
    for strategy in Strategy::ALL {
        let changes = Changes { max_output_tokens: Some(48), votes: Some(3), ..by(strategy) };
        let (summary, _) = lab.done(RerunRequest {
            model: crate::lab::model_at(&env::var("FATHOM_REAL_MODEL_URL").unwrap(), "smollm2"),
            max_steps: Some(2),
            ..lab.asking(&unused, "The ferry leaves at nine. The secret word is beta.", changes)
        });
        println!(
            "{}: {:?}, {:?} tokens in, {:?}",
            strategy.name(),
            summary.ending,
            summary.input_tokens,
            summary.answer
        );
        assert!(
            matches!(summary.ending, Ending::Answered | Ending::Forced) && summary.input_tokens > Some(0)
        );
    }
}
