"""Running a command, and what it cost. Linux only."""

import os
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
PATIENCE_SECONDS = 180


class Failure(Exception):
    """A case cannot be measured."""


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    exit_code: int


def run(command: Command, exit_codes: Container[int] = (0,)) -> Cost:
    """GNU time reads the peak, as a child of this process would inherit this one's."""
    with tempfile.TemporaryFile("w+") as errors, tempfile.NamedTemporaryFile("r") as peak:
        began = time.perf_counter()
        timed = ["time", "--format=%M", f"--output={peak.name}", *command]
        process = subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=errors, start_new_session=True)
        limit = threading.Timer(PATIENCE_SECONDS, os.killpg, (process.pid, signal.SIGKILL))
        limit.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        finally:
            limit.cancel()
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in exit_codes:
            errors.seek(0)
            raise Failure(f"{' '.join(map(str, command))} exited with {process.returncode}: {errors.read()[-400:]}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, int(peak.read().split()[-1]) * 1024, process.returncode)


def typical(tries: int, measure: Callable[[], Cost]) -> Cost:
    """The median times, and the highest peak."""
    costs = [measure() for _ in range(tries)]
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.cpu_seconds for cost in costs),
        max(cost.peak_bytes for cost in costs),
        costs[-1].exit_code,
    )


def output(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, command))} exited with {done.returncode}: {done.stderr[-800:]}")
    return done.stdout


@contextmanager
def running(command: Command) -> Iterator[subprocess.Popen[str]]:
    """A command that goes on until it is stopped."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def cpu_seconds(process: subprocess.Popen[str]) -> float:
    """Of all its threads so far, from the process's own CPU clock, which is finer than the ticks in /proc."""
    if process.poll() is not None:
        raise Failure(f"{process.args!r} exited with {process.returncode}")
    # The id that clock_getcpuclockid(3) gives.
    return time.clock_gettime(~process.pid << 3 | 2)
