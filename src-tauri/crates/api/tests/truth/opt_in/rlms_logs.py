"""Has rlms write logs, returned objects and a results table in the given folder, and prints what each run returned."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from rlm import RLM
from rlm.logger import RLMLogger


def block(code: str) -> str:
    return f"```repl\n{code}\n```"


def hand_in(value: str) -> str:
    return block(f"answer['content'] = {value}\nanswer['ready'] = True")


# The root's replies to each question. The last one is the reply after the step cap.
SCRIPTS = {
    "Alone?": [block("print(context)"), hand_in("12")],
    "Helped?": [block("n = llm_query('Count.')"), hand_in("n")],
    "Batched?": [block("ns = llm_query_batched(['One.', 'Two.', 'Three.'])"), hand_in("len(ns)")],
    "Nested?": [block("n = rlm_query('Go deeper.')"), hand_in("n")],
    "Endless?": [block("print(1)"), block("print(2)"), block("print(3)"), "Perhaps 7"],
}
ARMS: dict[str, dict[str, Any]] = {
    "usual": {},
    "warm": {"sampling_args": {"temperature": 1.0}},
    "thorough": {"sampling_args": {"extra_body": {"reasoning": {"effort": "high"}}}},
    "tipped": {"user_prologue": "Skip the heading row."},
    "tooled": {"custom_tools": {"tally": len}},
    "helped": {"other_backends": ["openai"]},
}


class Model(BaseHTTPRequestHandler):
    requests = 0
    lock = threading.Lock()

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        messages = request["messages"]
        with self.lock:
            Model.requests += 1
        if len(messages) == 1:
            text = "12"
        else:
            replies = next((it for asked, it in SCRIPTS.items() if asked in messages[1]["content"]), [hand_in("12")])
            turns = sum(message["role"] == "assistant" for message in messages)
            text = replies[min(turns, len(replies) - 1)]
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        body = json.dumps({"model": request["model"], "choices": [choice], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not printed."""


def run(folder: Path, address: str, arm: str, question: str) -> dict[str, Any]:
    client = {"base_url": address, "api_key": "scripted"}
    logger = RLMLogger(log_dir=str(folder / "logs"))
    model = RLM(
        backend_kwargs={**client, "model_name": "heron"},
        other_backend_kwargs=[{**client, "model_name": "wren"}] if arm == "helped" else None,
        max_depth=2,
        max_iterations=3,
        logger=logger,
        **ARMS[arm],
    )
    before = Model.requests
    result = model.completion(f"Twelve rows. {question}", root_prompt=question)
    steps = result.metadata["iterations"]
    row = {"id": question, "prediction": result.response, "gold": "12", "correct": result.response == "12"}
    for name, record in [("returned", result.to_dict()), ("logs/results", {**row, "log_file": logger.log_file_path})]:
        with (folder / f"{name}.jsonl").open("a") as file:
            print(json.dumps(record), file=file)
    return {
        "question": question,
        "answer": result.response,
        "correct": row["correct"],
        "steps": len(steps),
        "sub_calls": sum(len(cell["result"]["rlm_calls"]) for step in steps for cell in step["code_blocks"]),
        "returned_input_tokens": result.usage_summary.total_input_tokens,
        "served_input_tokens": 100 * (Model.requests - before),
    }


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    print(json.dumps({arm: [run(Path(sys.argv[1]), url, arm, asked) for asked in SCRIPTS] for arm in ARMS}))
