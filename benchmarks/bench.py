"""What the cases share: the binaries, and the inputs and studies in the benchmark's folder."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import logs
from commands import Command, Cost, output, run, typical

ROOT = Path(__file__).resolve().parent.parent
MB = 10**6


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def name_for(source: Path) -> str:
    return f"{source.parent.name}-{source.name}"


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


@dataclass
class Bench:
    binaries: Path
    folder: Path
    # Holds baseline.py, experiments and corpus, if it exists.
    shared: Path
    scale: float
    first_imports: dict[Path, Cost] = field(default_factory=dict)

    def scaled(self, count: int, least: int = 1) -> int:
        return max(round(count * self.scale), least)

    def tries(self, count: int) -> int:
        return count if self.scale >= 1 else 1

    def input(self, name: str, write: Callable[[Path, int], None], size: int) -> Path:
        """Inputs are kept between benchmarks, as the large ones take minutes to write."""
        folder, unfinished = self.folder / "logs" / f"{name}-{size}", self.folder / "logs" / "unfinished"
        if not folder.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            write(unfinished, size)
            unfinished.rename(folder)
        return folder

    def runs(self, count: int) -> Path:
        return self.input("runs", logs.write_short_runs, count)

    def rows(self, count: int) -> Path:
        return self.input("rows", logs.write_rows, count)

    def giants(self) -> Path:
        return self.input("giants", logs.write_giants, self.scaled(5000, 100))

    def command(self, study: Path, *words: str | Path) -> Command:
        return [self.binaries / "fathom", "--study", study, *words]

    def ask(self, study: Path, *words: str | Path) -> Any:
        return json.loads(output(self.command(study, "--json", *words)))

    def cost(self, tries: int, study: Path, *words: str | Path) -> Cost:
        return typical(self.tries(tries), lambda: run(self.command(study, *words)))

    def new_study(self, name: str) -> Path:
        study = emptied(self.folder / "studies" / name)
        # Or else the import would wait for earlier writes.
        os.sync()
        return study

    def importing(self, source: Path, tries: int = 1) -> Cost:
        """Imports into a new study, unless another case has."""
        if source not in self.first_imports:
            self.first_imports[source] = typical(
                self.tries(tries), lambda: run(self.command(self.new_study(name_for(source)), "import", source))
            )
        return self.first_imports[source]

    def study(self, source: Path) -> Path:
        """It is shared between cases, so one that adds runs or labels takes a `copy`."""
        self.importing(source)
        return self.folder / "studies" / name_for(source)

    def copy(self, source: Path) -> Path:
        return shutil.copytree(self.study(source), self.new_study("copy"), dirs_exist_ok=True)
