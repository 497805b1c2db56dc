"""The soft time limit: an exception, which unlike the host's trap leaves the variables alive."""

import sys
import time
from collections.abc import Callable

import wit_world

TOOL = sys.monitoring.DEBUGGER_ID
EVENTS = (sys.monitoring.events.JUMP, sys.monitoring.events.PY_START)
EVENTS_PER_CHECK = 200

short_sleep = time.sleep
events_until_check = EVENTS_PER_CHECK


class Interrupted(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


def on_event(*_: object) -> None:
    global events_until_check
    events_until_check -= 1
    if events_until_check <= 0:
        events_until_check = EVENTS_PER_CHECK
        if wit_world.expired():
            raise Interrupted


def interruptibly[T](work: Callable[[], T]) -> T:
    sys.monitoring.set_events(TOOL, sum(EVENTS))
    try:
        return work()
    finally:
        sys.monitoring.set_events(TOOL, 0)


def sleep(seconds: float) -> None:
    """The host cuts every wait short, so a long one is made of many."""
    end = time.monotonic() + seconds
    short_sleep(seconds)
    while (left := end - time.monotonic()) > 0:
        if wit_world.expired():
            raise Interrupted
        short_sleep(left)


time.sleep = sleep  # type: ignore[assignment]
sys.monitoring.use_tool_id(TOOL, "fathom")
for event in EVENTS:
    sys.monitoring.register_callback(TOOL, event, on_event)
