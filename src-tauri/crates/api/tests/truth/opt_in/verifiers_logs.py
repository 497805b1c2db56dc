"""Has verifiers evaluate several configurations against a scripted server on the loopback address.

Takes a folder, and prints a JSON line for each evaluation with the figures that verifiers gives it.
verifiers also loads this file as its taskset and its harness.
"""

import asyncio
import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import verifiers.v1 as vf
from openai import AsyncOpenAI
from verifiers.v1.cli.eval.runner import run_eval
from verifiers.v1.configs.cli.eval import EvalConfig
from verifiers.v1.runtimes import ProgramResult, Runtime
from verifiers.v1.utils.format import format_mean

__all__ = ["Sheds", "Asker"]
PLUGIN = Path(__file__).stem


class ShedData(vf.TaskData):
    answer: str
    is_torn: bool


class Shed(vf.Task[ShedData]):
    @vf.reward(weight=0.75)
    async def correct(self, trace: vf.Trace) -> float:
        if self.data.is_torn:
            raise ValueError("The ledger is torn")
        return float(trace.last_reply == self.data.answer)

    @vf.reward(weight=0.25)
    async def tidy(self, trace: vf.Trace) -> float:
        return 0.5


class ShedsConfig(vf.TasksetConfig):
    torn: int = -1


class Sheds(vf.Taskset[Shed, ShedsConfig]):
    def load(self) -> list[Shed]:
        rows = [
            ShedData(prompt=f"How many in shed {n}?", answer=answer, is_torn=n == self.config.torn)
            for n, answer in enumerate(["12", "12", "13", "14"])
        ]
        return [Shed(row, self.config.task) for row in rows]


class AskerConfig(vf.HarnessConfig):
    asks_helper: bool = False


class Asker(vf.Harness[AskerConfig]):
    """Talks to the model from this process, so that nothing has to be installed."""

    NEEDS_CONTAINER = False
    EXECUTES_CODE = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
        tool_interception_url: str | None = None,
    ) -> ProgramResult:
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, max_retries=0) as client:

            async def say(*texts: object) -> str | None:
                roles = ["user", "assistant", "user"]
                messages: Any = [{"role": role, "content": text} for role, text in zip(roles, texts)]
                reply = await client.chat.completions.create(model=ctx.model, messages=messages)
                return reply.choices[0].message.content

            first = await say(data.prompt)
            if self.config.asks_helper:
                await say("Read part one")
                await say(data.prompt, first, "Are you sure?")
        return ProgramResult(exit_code=0, stdout="", stderr="")


class Scripted(BaseHTTPRequestHandler):
    """Answers 12, or 13 at a temperature above 0."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": "13" if request.get("temperature") else "12"}
        is_short = request.get("max_tokens") or request.get("max_completion_tokens")
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        reply = {
            "id": "reply",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "length" if is_short else "stop"}],
            "usage": {**usage, "prompt_tokens_details": {"cached_tokens": 40}},
        }
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


CONFIGURATIONS: dict[str, dict[str, Any]] = {
    "usual": {},
    "warm": {"sampling": {"temperature": 1}},
    "short": {"sampling": {"max_tokens": 5}},
    "patient": {"top": {"max_concurrent": 2, "num_rollouts": 2}},
    "errors": {"taskset": {"torn": 0}},
    "best-of-n": {"env": {"id": "best-of-n", "n": 3}},
    "helpers": {"harness": {"asks_helper": True}},
    "limit": {"harness": {"asks_helper": True}, "agent": {"max_turns": 1}},
}


def main(folder: Path) -> None:
    os.environ["SCRIPTED_KEY"] = "unused"
    server = ThreadingHTTPServer(("127.0.0.1", 0), Scripted)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    client = {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "api_key_var": "SCRIPTED_KEY"}
    for name, options in CONFIGURATIONS.items():
        harness = {"id": PLUGIN, **options.get("harness", {})}
        agent = {"harness": harness, "runtime": {"type": "subprocess"}, **options.get("agent", {})}
        taskset = {"id": PLUGIN, **options.get("taskset", {})}
        config = {
            "env": {"taskset": taskset, "agent": agent, **options.get("env", {})},
            "model": "root",
            "client": client,
            "sampling": options.get("sampling", {}),
            "run": {"name": name, "dir": name},
            "output_dir": folder,
            "push": False,
            "rich": None,
            **options.get("top", {}),
        }
        episodes = asyncio.run(run_eval(EvalConfig.model_validate(config)))
        traces = [trace for episode in episodes for trace in episode.traces]
        figures = {
            "name": name,
            "score": float(format_mean(traces, lambda trace: trace.reward, digits=9).split()[0]),
            "input_tokens": sum(trace.usage.input_tokens for trace in traces if trace.usage),
        }
        print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
