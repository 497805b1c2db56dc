"""Has dspy.Evaluate save an RLM's results as JSON and CSV in the given folder, and prints DSPy's own figures."""

import contextlib
import io
import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Importing DSPy would otherwise fetch a list of prices, and make a cache in the home folder.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
CACHE = tempfile.TemporaryDirectory()
os.environ["DSPY_CACHEDIR"] = CACHE.name

import dspy
from dspy.primitives.code_interpreter import CodeExecutionError, FinalOutput
from dspy.utils import DummyLM

Reply = dict[str, str]


class Submitted(BaseException):
    def __init__(self, outputs: dict[str, Any]) -> None:
        self.outputs = outputs


def submit(**outputs: Any) -> None:
    raise Submitted(outputs)


class Interpreter:
    """Runs the scripted code in this process, so that Deno is not needed."""

    def __init__(self) -> None:
        self.tools: dict[str, Callable[..., Any]] = {}
        self.names: dict[str, Any] = {"SUBMIT": submit}

    def start(self) -> None:
        """There is no process to start."""

    def shutdown(self) -> None:
        self.names.clear()

    def execute(self, code: str, variables: dict[str, Any] | None = None) -> Any:
        self.names |= self.tools | (variables or {})
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                exec(code, self.names)
        except Submitted as submitted:
            return FinalOutput(submitted.outputs)
        except Exception as error:
            raise CodeExecutionError(f"{type(error).__name__}: {error}") from error
        return printed.getvalue()


def turn(code: str) -> Reply:
    return {"plan": "On to the next thing.", "code": code}


def script(shed: int, cap: int) -> list[Reply] | None:
    """The first and last sheds raise. The others are right, wrong, out of steps, and right after an error."""
    look = turn("print(ledger[:30])")
    right = turn(f"SUBMIT(count={10 + shed}, source='the \"first\" line, it\\'s clear')")
    return [
        None,
        [look, turn("print(llm_query('Count: ' + ledger))"), {"reply": "some"}, right],
        [turn("SUBMIT(count=0, source='a guess')")],
        [*[look] * cap, {"count": str(10 + shed if cap > 3 else 0), "source": "memory"}],
        [turn("print(missing)"), right],
        None,
    ][shed]


class Counter(dspy.Module):  # type: ignore[misc]
    def __init__(self, cap: int) -> None:
        super().__init__()
        self.cap = cap
        self.rlm = dspy.RLM("ledger, question -> count: int, source", max_iters=cap, interpreter_factory=Interpreter)

    def forward(self, ledger: str, question: str) -> Any:
        replies = script(int(ledger.split()[1]), self.cap)
        if replies is None:
            raise RuntimeError("The ledger is damp.")
        with dspy.context(lm=DummyLM(replies)):
            return self.rlm(ledger=ledger, question=question)


def closeness(example: Any, prediction: Any) -> float:
    return 1.0 if example.count == prediction.count else 0.25


def evaluate(folder: Path, cap: int, sheds: range) -> dict[str, Any]:
    examples = [
        dspy.Example(
            ledger=f"Shed {shed} holds {10 + shed} lanterns.\nThe river is calm.",
            question=f"How many lanterns are in shed {shed}?",
            count=10 + shed,
        ).with_inputs("ledger", "question")
        for shed in sheds
    ]
    saved = {}
    for ending in ("json", "csv"):
        (folder / ending).mkdir(exist_ok=True)
        saved[f"save_as_{ending}"] = str(folder / ending / f"counter_{'long' if cap > 3 else 'short'}.{ending}")
    result = dspy.Evaluate(devset=examples, metric=closeness, num_threads=1, **saved)(Counter(cap))
    runs = [
        {
            "question": example.question,
            "expected": str(example.count),
            "answer": str(prediction["count"]) if "count" in prediction else None,
            "steps": len(prediction.get("trajectory", [])),
            "score": score,
        }
        for example, prediction, score in result.results
    ]
    return {"max_steps": cap, "percent": result.score, "runs": runs}


if __name__ == "__main__":
    out = Path(sys.argv[1])
    with contextlib.redirect_stdout(sys.stderr):
        arms = [evaluate(out, 3, range(6)), evaluate(out, 4, range(1, 6))]
    print(json.dumps(arms))
