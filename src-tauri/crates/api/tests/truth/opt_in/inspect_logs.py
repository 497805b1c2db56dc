"""Has Inspect write a log for each of several configurations, from scripted replies.

Takes a folder, and prints a JSON line for each log with the figures that Inspect gives it.
"""

import json
import sys
from pathlib import Path
from typing import Any

from inspect_ai import Epochs, Task, eval
from inspect_ai.agent import as_tool, react, run
from inspect_ai.dataset import Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.model import (
    ChatMessage,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelOutput,
    ModelUsage,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, accuracy, includes, match, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver, use_tools
from inspect_ai.tool import Tool, ToolChoice, ToolInfo, tool


def scripted(name: str) -> Model:
    """It calls each tool that it has once, and then answers 12."""

    def reply(
        messages: list[ChatMessage], tools: list[ToolInfo], choice: ToolChoice, config: GenerateConfig
    ) -> ModelOutput:
        used = sum(message.role == "tool" for message in messages)
        if used < len(tools):
            output = ModelOutput.for_tool_call(name, tools[used].name, {"input": "Count part one"})
        else:
            output = ModelOutput.from_content(name, "12", "max_tokens" if config.max_tokens else "stop")
        output.usage = ModelUsage(
            input_tokens=60, input_tokens_cache_read=40, output_tokens=10, total_tokens=110
        )
        return output

    return get_model(f"mockllm/{name}", custom_outputs=reply, memoize=False)


@scorer(metrics=[accuracy()])
def lenient() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        return Score(value="C")

    return score


@scorer(metrics=[accuracy()])
def unsure() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        return Score(value="P" if state.sample_id == 2 else float("nan"))

    return score


@scorer(metrics={"tidy": [mean()], "right": [mean()]})
def keyed() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        return Score(value={"right": state.output.completion in target.target, "tidy": 0.25})

    return score


@scorer(metrics=[accuracy()])
def first_epoch() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        return Score(value=state.epoch == 1)

    return score


@solver
def failing() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state = await generate(state)
        if state.sample_id == 2:
            raise ValueError("The ledger is torn")
        return state

    return solve


@solver
def aside() -> Solver:
    """It keeps its conversation to itself, and asks a helper between two turns."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        messages = [*state.messages, (await get_model().generate(state.messages)).message]
        await scripted("helper").generate("Read part one")
        state.output = await get_model().generate([*messages, ChatMessageUser(content="Are you sure?")])
        return state

    return solve


@tool
def ask() -> Tool:
    async def execute(input: str) -> str:
        """Asks a helper twice.

        Args:
            input: The question.
        """
        await scripted("helper").generate(input)
        return (await scripted("helper").generate(input + " again" * 40)).completion

    return execute


@tool
def delegate() -> Tool:
    async def execute(input: str) -> str:
        """Runs an agent.

        Args:
            input: Its task.
        """
        state = await run(react(model=scripted("helper"), submit=False), input)
        return state.output.completion

    return execute


def with_helpers() -> list[Solver]:
    clerk = react(name="clerk", description="Counts.", tools=[ask()], model=scripted("helper"), submit=False)
    return [use_tools(ask(), as_tool(clerk), delegate()), generate()]


def configurations() -> dict[str, dict[str, Any]]:
    return {
        "usual": {},
        "warm": {"config": GenerateConfig(temperature=1)},
        "short": {"config": GenerateConfig(max_tokens=5)},
        "patient": {"config": GenerateConfig(max_retries=9, max_connections=2, seed=7)},
        "any-target": {"scorer": includes()},
        "headline": {"scorer": [lenient(), match()], "headline_metric": HeadlineMetric(scorer="match")},
        "unscored": {"scorer": [unsure(), lenient()]},
        "first-key": {"scorer": keyed()},
        "chosen-key": {"scorer": keyed(), "headline_metric": HeadlineMetric(score="right")},
        "epochs": {"scorer": first_epoch(), "epochs": 4},
        "best-epoch": {"scorer": first_epoch(), "epochs": Epochs(4, "max")},
        "errors": {"solver": failing(), "fail_on_error": False},
        "limit": {"solver": with_helpers(), "message_limit": 3},
        "helpers": {"solver": with_helpers()},
        "agent": {"solver": react(tools=[ask()], submit=False)},
        "aside": {"solver": aside()},
    }


def main(folder: Path) -> None:
    targets: list[str | list[str]] = ["12", ["twelve", "12"], "13", "14"]
    for name, options in configurations().items():
        samples = [Sample(f"How many in shed {n}?", target=it, id=n) for n, it in enumerate(targets, 1)]
        task = Task(samples, name="sheds", **{"scorer": match(), **options})
        [log] = eval(task, model=scripted("root"), log_dir=str(folder / name), display="none")
        assert log.results and log.results.headline, log.error
        headline = log.results.headline
        score = next(score for score in log.results.scores if score.name == headline.score)
        spent = log.stats.model_usage.values()
        figures = {
            "name": name,
            "score": score.metrics[headline.metric or ""].value,
            "input_tokens": sum(it.total_tokens - it.output_tokens for it in spent),
        }
        print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
