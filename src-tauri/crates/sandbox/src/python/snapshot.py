"""Variables as JSON for the log, at a cost that does not grow with their size."""

import math
import reprlib
import types

type Json = None | bool | int | float | str | list[Json] | dict[str, Json]

CHARACTERS_PER_VARIABLE = 10_000
DEEPEST_NESTING = 8
SHORT_REPR = reprlib.Repr(maxset=100, maxfrozenset=100, maxdeque=100, maxstring=200, maxother=500, maxlong=500)


class Snapshot:
    """Copies one value, and says where it had to cut."""

    def __init__(self) -> None:
        self.room = CHARACTERS_PER_VARIABLE

    def of(self, value: object, nesting: int = 0) -> Json:
        self.room -= 4
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int) and value.bit_length() < 64:
            return int(value)
        if isinstance(value, float) and math.isfinite(value):
            return float(value)
        if isinstance(value, str):
            return self.of_text(value)
        if isinstance(value, list | tuple) and nesting < DEEPEST_NESTING:
            return self.of_list(value, nesting + 1)
        if isinstance(value, dict) and nesting < DEEPEST_NESTING:
            return self.of_dict(value, nesting + 1)
        if isinstance(value, types.ModuleType | types.FunctionType):
            return f"<{type(value).__name__} '{value.__name__}'>"
        return self.of_text(SHORT_REPR.repr(value))

    def of_text(self, text: str) -> str:
        kept = text[: max(self.room, 80)]
        self.room -= len(kept)
        return kept if len(kept) == len(text) else f"{kept}… [{len(text) - len(kept):,} more characters]"

    def of_list(self, items: list[object] | tuple[object, ...], nesting: int) -> list[Json]:
        kept: list[Json] = []
        for item in items:
            if self.room <= 0:
                return [*kept, f"… [{len(items) - len(kept):,} more items]"]
            kept.append(self.of(item, nesting))
        return kept

    def of_dict(self, items: dict[object, object], nesting: int) -> dict[str, Json]:
        kept: dict[str, Json] = {}
        for count, (key, item) in enumerate(items.items()):
            if self.room <= 0:
                return {**kept, "…": f"[{len(items) - count:,} more items]"}
            name = self.of_text(key if isinstance(key, str) else SHORT_REPR.repr(key))
            kept[name] = self.of(item, nesting)
        return kept


def snapshot(value: object) -> Json:
    try:
        return Snapshot().of(value)
    except Exception:
        return f"<{type(value).__name__}>"
