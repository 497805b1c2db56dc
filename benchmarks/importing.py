"""Imports and searches, beside the baseline script where it can read the input."""

import gzip
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import logs
from bench import MB, Bench, emptied, size_of
from commands import Command, Cost, Failure, run, typical
from tables import UNMEASURED, Row, Table, beside, duration, figure, growth, size

COMMON_WORD = "ledger"


def baseline(bench: Bench, *words: str | Path) -> Command | None:
    script = bench.shared / "baseline.py"
    return [sys.executable, script, *words] if script.exists() else None


def database(bench: Bench, source: Path) -> Path:
    return bench.folder / "baseline" / source.name / "logs.sqlite"


def baseline_import(bench: Bench, source: Path, tries: int) -> Cost | None:
    command = baseline(bench, "import", source, database(bench, source))
    if command is None:
        return None

    def once() -> Cost:
        emptied(database(bench, source).parent)
        return run(command)

    return typical(bench.tries(tries), once)


def row(name: str, cost: Cost, study_bytes: int, other: Cost | None = None) -> Row:
    compared = [duration(other.seconds), figure(other.seconds / cost.seconds)] if other else [UNMEASURED] * 2
    return Row(Table.IMPORT, [name, duration(cost.seconds), *compared, size(study_bytes), size(cost.peak_bytes)])


def imported(bench: Bench, name: str, source: Path, tries: int = 1, has_baseline: bool = False) -> Row:
    cost = bench.importing(source, tries)
    other = baseline_import(bench, source, tries) if has_baseline else None
    return row(f"{name}, {size(size_of(source))}", cost, size_of(bench.study(source)), other)


def real_logs(bench: Bench) -> Iterator[Row]:
    """Other people's logs and experiments."""
    experiments, corpus = bench.shared / "experiments", bench.shared / "corpus"
    if not experiments.is_dir():
        raise Failure(f"There is no {experiments}.")

    def gather(folder: Path, _: int) -> None:
        """The logs of the reference library, which are all that the baseline can read."""
        for part in (experiments, corpus / "labelled", corpus / "rlm-logger", corpus / "rlm-pairs"):
            for path in [*part.rglob("*.jsonl"), *part.rglob("*.jsonl.gz")]:
                log = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
                if b'"code_blocks"' in log:
                    copy = folder / str(path.relative_to(bench.shared)).removesuffix(".gz")
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(log)

    source = bench.input("real", gather, 1)
    yield imported(bench, "Real logs", source, 9, has_baseline=True)
    yield imported(bench, "Those of them from the experiments", source / "experiments", 5, has_baseline=True)
    yield imported(bench, "Every real experiment, in one study", experiments)


def made_up_logs(bench: Bench) -> Iterator[Row]:
    """200 MB and 2 GB of logs: importing them, importing them again, and a common word."""
    small, large = (bench.input("logs", logs.write_folder, bench.scaled(n * MB)) for n in (200, 2000))
    yield imported(bench, "A file for each run", small, 3, has_baseline=True)
    yield imported(bench, "A file for each run", large, has_baseline=True)
    first, study, amount = bench.importing(large), bench.study(large), size(size_of(large))
    yield growth(f"Import of {size(size_of(small))} and {amount} of logs", bench.importing(small).seconds, first.seconds)
    again = bench.cost(3, study, "import", large)
    yield beside(f"`import` of {amount}, unchanged", again.seconds, "the first import", first.seconds)
    search = bench.cost(15, study, "search", COMMON_WORD, "--limit", "20")
    command = baseline(bench, "search", database(bench, large), COMMON_WORD)
    other = typical(bench.tries(15), partial(run, command)).seconds if command else None
    yield beside(f"`search` of {amount} for a common word", search.seconds, "the baseline", other)


def one_file(bench: Bench) -> Iterator[Row]:
    """The same 2 GB in one file."""

    def join(folder: Path, count: int) -> None:
        parts = sorted(bench.folder.glob(f"logs/logs-{count}/logs/*.jsonl"))
        with (emptied(folder) / "all.jsonl").open("wb") as file:
            file.writelines(part.read_bytes() for part in parts)

    count = bench.scaled(2000 * MB)
    bench.input("logs", logs.write_folder, count)
    yield imported(bench, "One file", bench.input("one-file", join, count))


def short_runs(bench: Bench) -> Iterator[Row]:
    """100,000 runs of three steps."""
    count = bench.scaled(100_000, 1000)
    yield imported(bench, f"{count:,} runs of three steps", bench.runs(count))


def rows(bench: Bench) -> Iterator[Row]:
    """A million result rows, beside 10,000."""
    counts = [bench.scaled(count, 100) for count in (10_000, 1_000_000)]
    small, large = map(bench.rows, counts)
    yield imported(bench, f"{counts[1]:,} result rows", large)
    amounts = f"{counts[0]:,} and {counts[1]:,} rows"
    yield growth(f"Import of {amounts}", bench.importing(small).seconds, bench.importing(large).seconds)
    smaller, larger = (bench.cost(1, bench.study(source), "conditions").seconds for source in (small, large))
    yield growth(f"`conditions` of {amounts}", smaller, larger)


def giants(bench: Bench) -> Iterator[Row]:
    """A run of 5,000 steps, and a step that prints 20 MB."""
    yield imported(bench, "A very long run and a very long output", bench.giants())


def compressed(bench: Bench) -> Iterator[Row]:
    """Small files that expand to just under the limits on a string and on a run, and past them."""
    for megabytes, count in ((60, 1), (120, 120), (250, 1)):
        expanded, shape = bench.scaled(megabytes * MB), f"{count} steps" if count > 1 else "one step"
        source = bench.input(f"gzip-{count}", partial(logs.write_gzip, count=count), expanded)
        study = bench.new_study(source.name)
        cost = run(bench.command(study, "import", source), exit_codes=(0, 1))
        outcome = "read" if any(it["step_count"] == count for it in bench.ask(study, "runs")) else "refused"
        name = f"A gzip of {size(size_of(source))} that holds {size(expanded)} in {shape} ({outcome})"
        yield row(name, cost, size_of(study))
