"""Measures Fathom, and prints the tables of docs/reference/performance.md. Linux only; it writes about 10 GB."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import growing
import importing
import ranking
import window
from bench import ROOT, Bench
from tables import Row, markdown

CASES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "real-logs": importing.real_logs,
    "made-up-logs": importing.made_up_logs,
    "one-file": importing.one_file,
    "short-runs": importing.short_runs,
    "rows": importing.rows,
    "giants": importing.giants,
    "gzip": importing.compressed,
    "context": growing.context,
    "watching": growing.watching,
    "sub-calls": growing.sub_calls,
    "conditions": growing.conditions,
    "streaming": growing.streaming,
    "labels": growing.labels,
    "ranking": ranking.ranking,
    "window": window.moves,
    "window-rows": window.overview,
    "window-giants": window.giants,
    "window-watching": window.watching,
}
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


def arguments() -> argparse.Namespace:
    cases = "\n".join(f"  {name:<17}{case.__doc__}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(
        "scripts/benchmark", description=__doc__, epilog=f"cases:\n{cases}", formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="all of them by default")
    parser.add_argument("--scale", type=float, default=1, help="of the inputs; 0.01 makes a quick trial")
    parser.add_argument("--binaries", type=Path, help="a folder with fathom and fathom-desktop, to use in place of a build")
    parser.add_argument("--folder", type=Path, default=TARGET / "benchmark", help="for the inputs, which are kept, and the studies")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the folder with baseline.py and real logs")
    given = parser.parse_args()
    if unknown := [name for name in given.cases if name not in CASES]:
        parser.error(f"there is no case {unknown[0]}; --help lists them")
    if given.scale <= 0:
        parser.error("--scale must be above 0")
    return given


def built() -> Path:
    for command in (["scripts/setup", "--tests"], ["cargo", "build", "--release", "--locked"]):
        subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)
    return TARGET / "release"


def main() -> None:
    given = arguments()
    os.environ["FATHOM_KEYCHAIN"] = "off"
    bench = Bench((given.binaries or built()).resolve(), given.folder.resolve(), given.shared.resolve(), given.scale)
    rows, failed = [], []
    try:
        for name in given.cases or CASES:
            began = time.monotonic()
            try:
                for row in CASES[name](bench):
                    rows.append(row)
                    print(row, file=sys.stderr)
            except Exception as error:
                failed.append(name)
                print(f"{name} failed: {type(error).__name__}: {error}", file=sys.stderr)
            print(f"{name} took {time.monotonic() - began:.0f} s\n", file=sys.stderr)
    finally:
        print(markdown(rows))
    if failed:
        sys.exit(f"These cases failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
