"""How a cost grows with one thing. Times are CPU times."""

import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import logs
from bench import MB, Bench, emptied, size_of
from commands import Failure, cpu_seconds, running
from importing import imported
from servers import model_that_says
from tables import Row, beside, growth, size

ADDED_LINES = 3
QUIET_SECONDS = 0.6
# Of one core.
IDLE_SHARE = 0.02


def context(bench: Bench) -> Iterator[Row]:
    """A 10 MB context, which each of 3 or 30 steps repeats."""
    length = bench.scaled(10 * MB)
    sources = [bench.input(f"context-{n}", partial(logs.write_context, count=n), length) for n in (3, 30)]
    name = f"A context of {size(length)}"
    yield imported(bench, f"{name} in each of 30 steps", sources[1])
    small, large = map(bench.study, sources)
    yield growth(f"{name}, 3 and 30 steps: the study", size_of(small), size_of(large), size)
    few, many = (bench.cost(1, study, "show", bench.ask(study, "runs")[0]["id"]) for study in (small, large))
    yield growth(f"{name}, 3 and 30 steps: peak memory of `show`", few.peak_bytes, many.peak_bytes, size)


def cpu_once_idle(process: subprocess.Popen[str]) -> float:
    used = cpu_seconds(process)
    for _ in range(200):
        time.sleep(QUIET_SECONDS)
        earlier, used = used, cpu_seconds(process)
        if used - earlier < IDLE_SHARE * QUIET_SECONDS:
            return used
    raise Failure("The watch never came to rest.")


def cost_of_a_line(bench: Bench, steps: int, rows: int) -> float:
    study, folder = bench.copy(bench.rows(rows)), emptied(bench.folder / "watched")
    log = Path(shutil.copy(bench.input("unfinished", logs.write_unfinished, steps) / "log.jsonl", folder))
    author, costs = logs.Author(9), []
    with running(bench.command(study, "watch", folder)) as watch:
        used = cpu_once_idle(watch)
        for number in range(steps + 1, steps + ADDED_LINES + 1):
            with log.open("a") as file:
                file.write(logs.lines([logs.step(number, author.prose(10_000))]))
            time.sleep(QUIET_SECONDS)
            earlier, used = used, cpu_once_idle(watch)
            costs.append(used - earlier)
    if [it["step_count"] for it in bench.ask(study, "runs", "source:log.jsonl")] != [steps + ADDED_LINES]:
        raise Failure("The watch did not read every line.")
    return statistics.median(costs)


def watching(bench: Bench) -> Iterator[Row]:
    """One line added to a watched log, as the log grows and as the study does."""
    steps, rows = bench.scaled(1000, 200), bench.scaled(50_000, 100)
    short, longer, longest = (cost_of_a_line(bench, count, 10) for count in (20, 100, steps))
    name = "A line added to a watched log"
    yield growth(f"{name} of 20 and {steps:,} steps", short, longest)
    yield growth(f"{name} of 100 and {steps:,} steps", longer, longest)
    yield growth(f"{name} of 20 steps, beside 10 and {rows:,} other runs", short, cost_of_a_line(bench, 20, rows))


def sub_calls(bench: Bench) -> Iterator[Row]:
    """2,000 and 20,000 sub-calls in one step."""
    counts = bench.scaled(2000), bench.scaled(20_000)
    small, large = (bench.importing(bench.input("calls", logs.write_sub_calls, count), 3) for count in counts)
    yield growth(f"Import of {counts[0]:,} and {counts[1]:,} sub-calls in a step", small.cpu_seconds, large.cpu_seconds)


def conditions(bench: Bench) -> Iterator[Row]:
    """150 and 1,500 conditions."""
    counts = bench.scaled(150, 2), bench.scaled(1500, 20)
    sources = [bench.input("conditions", logs.write_conditions, count) for count in counts]
    amounts = f"{counts[0]:,} and {counts[1]:,} conditions"
    small, large = (bench.importing(source) for source in sources)
    yield growth(f"Import of {amounts}", small.cpu_seconds, large.cpu_seconds)
    small, large = (bench.cost(3, bench.study(source), "compare", "depth:1", "depth:2") for source in sources)
    yield growth(f"`compare` of {amounts}", small.cpu_seconds, large.cpu_seconds)


def streaming(bench: Bench) -> Iterator[Row]:
    """A reply of 1 and 10 MB, streamed as one event."""

    def cost(length: int) -> float:
        study = bench.copy(bench.input("sample", logs.write_sample, 1))
        [original] = bench.ask(study, "runs")
        with model_that_says(logs.Author(10).prose(length)) as url:
            words = ["rerun", original["id"], "--base-url", url, "--model", "stand-in", "--depth", "0"]
            return bench.cost(1, study, *words).cpu_seconds

    short, long = bench.scaled(MB), bench.scaled(10 * MB)
    yield growth(f"`rerun` with a streamed reply of {size(short)} and {size(long)}", cost(short), cost(long))


def labels(bench: Bench) -> Iterator[Row]:
    """Listing and exporting 10,000 labels, beside exporting their runs."""
    count = bench.scaled(10_000, 100)
    study, out = bench.copy(bench.runs(count)), emptied(bench.folder / "exports")
    codes, dice = [code["name"] for code in bench.ask(study, "label", "codes")], random.Random(11)
    given = "".join(f"{it['id']},{dice.choice(codes)}\n" for it in bench.ask(study, "runs"))
    (out / "given.csv").write_text(f"run,code\n{given}")
    bench.ask(study, "label", "import", out / "given.csv")
    of_runs = bench.cost(1, study, "export", "csv", "-o", out / "runs.csv").cpu_seconds
    commands = [("label list", ""), ("label export", "labels.json"), ("export markdown", "r.md"), ("export latex", "r.tex")]
    for command, file in commands:
        cost = bench.cost(1, study, *command.split(), *(["-o", str(out / file)] if file else []))
        yield beside(f"`{command}` with {count:,} labelled runs", cost.cpu_seconds, "`export csv`", of_runs)
