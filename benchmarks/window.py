"""The real window, which ui/tests/tools/benchmark.js drives."""

import json
import math
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench import ROOT, Bench
from commands import output
from tables import UNMEASURED, Row, Table, duration, figure, growth

BARE_PAGE = "A bare page redraws the table"


def measured(bench: Bench, scene: str, study: Path) -> Any:
    """Times are in seconds."""
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24"]
    tries = str(bench.scaled(40, 8))
    return json.loads(output([*screen, "node", ROOT / "ui/tests/tools/benchmark.js", bench.binaries, study, scene, tries]))


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[math.ceil(len(times) * share) - 1]


def spread(times: list[float]) -> str:
    return f"{figure(1000 * percentile(times, 0.5))} / {duration(percentile(times, 0.95))}"


def moves(bench: Bench) -> Iterator[Row]:
    """Filtering, sorting and opening, at 1,000 and 100,000 runs."""
    counts = 1000, bench.scaled(100_000, 2000)
    small, large = (measured(bench, "moves", bench.study(bench.runs(count))) for count in counts)
    bare = percentile(large["moves"][BARE_PAGE], 0.95)
    yield Row(Table.WINDOW, ["Runs", *(f"{count:,}" for count in counts), ""])
    for name, times in large["moves"].items():
        yield Row(Table.WINDOW, [name, spread(small["moves"][name]), spread(times), figure(percentile(times, 0.95) / bare)])
    yield growth(f"From start to the overview, at {counts[0]:,} and {counts[1]:,} runs", small["start"], large["start"])


def once(name: str, times: Any) -> Row:
    return Row(Table.WINDOW_ONCE, [name, duration(times["open"]), duration(times["frame"])])


def overview(bench: Bench) -> Iterator[Row]:
    """The overview and the table of a million rows, beside 10,000."""
    counts = [bench.scaled(count, 100) for count in (10_000, 1_000_000)]
    studies = [bench.study(bench.rows(count)) for count in counts]
    for study in studies:
        shutil.rmtree(study / "derived/answers", ignore_errors=True)
    for start in ("the first start", "a later start"):
        small, large = (measured(bench, "overview", study) for study in studies)
        yield growth(f"From {start} to the overview, at {counts[0]:,} and {counts[1]:,} rows", small["start"], large["start"])
    yield once(f"The table of {counts[1]:,} rows", large["table"])


def giants(bench: Bench) -> Iterator[Row]:
    """Opening a run of 5,000 steps, and a step that prints 20 MB."""
    times = measured(bench, "giants", bench.study(bench.giants()))
    yield once("The very long run", times["long"])
    yield once("The very long output", times["loud"])


def watching(bench: Bench) -> Iterator[Row]:
    """From a line in a watched log to the screen."""
    delays = measured(bench, "watching", bench.new_study("watching"))
    name = f"From a line in a watched log to the screen, the slowest of {len(delays)}"
    yield Row(Table.WINDOW_ONCE, [name, duration(max(delays)), UNMEASURED])
