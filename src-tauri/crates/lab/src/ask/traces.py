"""The runs that a question is about, as frozen objects. Each part is fetched when it is first read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, overload

if TYPE_CHECKING:

    def _look_up(request: object) -> Any: ...


__all__ = ["find_runs", "get_run", "pairs", "runs", "search"]

ROWS_PER_PAGE = 250
RUNS_KEPT_OPEN = 8

type Texts = tuple[str | None, str | None, str | None]


def fetch(what: str, **details: object) -> Any:
    return _look_up({"what": what, **details})


def citation(run: str, path: str | None, quote: str) -> str:
    return f'[run {run} step {path}: "{quote}"]' if path else f'[run {run}: "{quote}"]'


@dataclass(frozen=True, slots=True)
class Cell:
    code: str
    stdout: str
    stderr: str


@dataclass(frozen=True, slots=True)
class Call:
    run_id: str
    path: str
    model: str | None
    prompt: str = field(repr=False)
    response: str = field(repr=False)
    error: str | None
    steps: tuple["Step", ...] = field(repr=False)

    def cite(self, quote: str) -> str:
        return citation(self.run_id, self.path, quote)


@dataclass(frozen=True, slots=True)
class Step:
    run_id: str
    path: str
    thinking: str | None = field(repr=False)
    message: str = field(repr=False)
    cells: tuple[Cell, ...] = field(repr=False)
    calls: tuple[Call, ...] = field(repr=False)

    @property
    def code(self) -> str:
        return "\n".join(cell.code for cell in self.cells)

    @property
    def output(self) -> str:
        return "\n".join(text for cell in self.cells for text in (cell.stdout, cell.stderr) if text)

    def cite(self, quote: str) -> str:
        return citation(self.run_id, self.path, quote)


@dataclass(frozen=True, slots=True)
class Note:
    kind: Literal["flag", "label"]
    code: str
    step: str | None
    quote: str | None
    text: str | None


@dataclass(frozen=True, slots=True, repr=False)
class Run:
    id: str
    dataset: str | None
    sample: str | None
    model: str | None
    method: str | None
    depth: int | None
    deepest_level: int | None
    step_count: int
    sub_call_count: int
    nested_run_count: int
    score: float | None
    ending: Literal["answered", "forced", "error", "budget", "cancelled", "incomplete"]
    seconds: float | None
    input_tokens: int | None
    output_tokens: int | None
    source: str
    flags: tuple[str, ...]
    labels: tuple[str, ...]
    _short_texts: Texts | None

    def __repr__(self) -> str:
        shown = ("id", "sample", "model", "depth", "score", "ending", "step_count")
        return f"Run({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def _texts(self) -> Texts:
        return self._short_texts or tuple(details_of(self.id)["texts"])

    @property
    def question(self) -> str | None:
        return self._texts()[0]

    @property
    def answer(self) -> str | None:
        return self._texts()[1]

    @property
    def expected(self) -> str | None:
        return self._texts()[2]

    @property
    def context(self) -> str | None:
        return context_of(self.id)

    @property
    def settings(self) -> Mapping[str, str]:
        return MappingProxyType(details_of(self.id)["settings"])

    @property
    def fields(self) -> Mapping[str, str | float | bool]:
        return MappingProxyType(details_of(self.id)["fields"])

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(Note(*note) for note in fetch("notes", run=self.id)) if self.flags or self.labels else ()

    @property
    def steps(self) -> tuple[Step, ...]:
        return steps_of(self.id) if self.step_count or self.sub_call_count else ()

    @property
    def all_steps(self) -> tuple[Step, ...]:
        return tuple(walk(self.steps))

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(call for step in walk(self.steps) for call in step.calls) if self.sub_call_count else ()

    def cite(self, quote: str) -> str:
        return citation(self.id, None, quote)


@dataclass(frozen=True, slots=True)
class Hit:
    run: Run
    step: str | None
    field: str
    snippet: str


class Hits(list[Hit]):
    total: int


@dataclass(frozen=True, slots=True)
class Pair:
    a: Run
    b: Run
    change: Literal["broke", "fixed", "same", "unscored"]


class Runs(Sequence[Run]):
    __slots__ = ()

    def __len__(self) -> int:
        return run_count()

    def __iter__(self) -> Iterator[Run]:
        for start in range(0, len(self), ROWS_PER_PAGE):
            yield from page(start // ROWS_PER_PAGE)

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> list[Run]: ...
    def __getitem__(self, index: int | slice) -> Run | list[Run]:
        positions = range(len(self))
        return [run_at(at) for at in positions[index]] if isinstance(index, slice) else run_at(positions[index])

    def __repr__(self) -> str:
        return f"<{len(self)} runs>"


@cache
def run_count() -> int:
    return int(fetch("count"))


@cache
def page(number: int) -> tuple[Run, ...]:
    rows = fetch("rows", start=number * ROWS_PER_PAGE, stop=(number + 1) * ROWS_PER_PAGE)
    for row in rows:
        row[-3:] = tuple(row[-3]), tuple(row[-2]), row[-1] and tuple(row[-1])
    return tuple(Run(*row) for row in rows)


def run_at(position: int) -> Run:
    return page(position // ROWS_PER_PAGE)[position % ROWS_PER_PAGE]


@lru_cache(RUNS_KEPT_OPEN)
def details_of(run: str) -> Any:
    return fetch("texts", run=run)


@lru_cache(1)
def context_of(run: str) -> str | None:
    text: str | None = fetch("context", run=run)
    return text


@lru_cache(RUNS_KEPT_OPEN)
def steps_of(run: str) -> tuple[Step, ...]:
    def call(it: Any) -> Call:
        steps = tuple(map(step, it["steps"]))
        return Call(run, it["path"], it["model"], it["prompt"], it["response"], it["error"], steps)

    def step(it: Any) -> Step:
        cells = tuple(Cell(*cell) for cell in it["cells"])
        return Step(run, it["path"], it["thinking"], it["message"], cells, tuple(map(call, it["calls"])))

    return tuple(map(step, fetch("steps", run=run)))


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for call in step.calls:
            yield from walk(call.steps)


runs = Runs()


def get_run(id: str) -> Run:
    return run_at(fetch("position", run=id))


def find_runs(query: str) -> list[Run]:
    return [run_at(position) for position in fetch("find", query=query)]


def search(query: str, limit: int = 20) -> Hits:
    found = fetch("search", query=query, limit=limit)
    hits = Hits(Hit(run_at(position), *rest) for position, *rest in found["hits"])
    hits.total = found["total"]
    return hits


def pairs() -> list[Pair]:
    return [Pair(run_at(a), run_at(b), change) for a, b, change in fetch("pairs")]
