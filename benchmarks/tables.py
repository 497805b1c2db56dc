"""The tables of docs/reference/performance.md, and how their figures are written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

UNMEASURED = "–"


class Table(Enum):
    """Each one's columns."""

    IMPORT = ("Import", "Fathom", "Baseline", "Times as fast", "Study", "Peak memory")
    GROWTH = ("Growth", "Smaller", "Larger", "Ratio")
    COMMAND = ("Command", "Fathom", "Beside", "Ratio")
    WINDOW = ("Window", "Smaller study", "Larger study", "Larger, beside the bare page")
    WINDOW_ONCE = ("Window, one try", "Takes", "Slowest frame while scrolling")


@dataclass
class Row:
    table: Table
    cells: Sequence[str]

    def __str__(self) -> str:
        return line(self.cells)


def line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def markdown(rows: Sequence[Row]) -> str:
    tables = []
    for table in Table:
        if body := [str(row) for row in rows if row.table is table]:
            tables.append("\n".join([line(table.value), "|---" * len(table.value) + "|", *body]))
    return "\n\n".join(tables)


def figure(value: float) -> str:
    """Two significant digits, or the whole number."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 0.995 else f"{value:.2g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 0.9995 else f"{figure(seconds)} s"


def size(count: float) -> str:
    unit, name = (1e9, "GB") if count >= 1e9 else (1e6, "MB") if count >= 1e6 else (1e3, "kB")
    return f"{figure(count / unit)} {name}"


def growth(name: str, smaller: float, larger: float, written: Callable[[float], str] = duration) -> Row:
    return Row(Table.GROWTH, [name, written(smaller), written(larger), figure(larger / smaller)])


def beside(name: str, seconds: float, other: str, other_seconds: float | None) -> Row:
    """The ratio is Fathom's time over the other's."""
    if other_seconds is None:
        return Row(Table.COMMAND, [name, duration(seconds), UNMEASURED, UNMEASURED])
    return Row(
        Table.COMMAND, [name, duration(seconds), f"{other}, {duration(other_seconds)}", figure(seconds / other_seconds)]
    )
