#!/usr/bin/env python3
"""Fails if the modules of a crate import each other in a circle.

Usage: scripts/module-cycles.py CRATE...   (folder names in src-tauri/crates)

Modules with the same parent are compared, each with all that is inside it. So `a::x` may not import `b` if `b`
imports `a::y`. A module and its own parent may use each other. Unit tests are left out.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

CRATES = Path(__file__).resolve().parent.parent / "src-tauri" / "crates"

Module = tuple[str, ...]

COMMENT_OR_STRING = re.compile(r"""//[^\n]*|'(?:\\.|[^\\'])'|\br(#*)".*?"\1|"(?:\\.|[^\\"])*\"""", re.S)
UNIT_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.S | re.M)
USE = re.compile(r"\buse ([^;]+);")
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")


def expand(tree: str) -> list[str]:
    """`a::{b, c::{d, e}}` becomes `a::b`, `a::c::d` and `a::c::e`."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = [group[1] + item.strip() for item in group[2].split(",") if item.strip()]
        tree = tree[: group.start()] + ",".join(paths) + tree[group.end() :]
    return tree.split(",")


class Crate:
    def __init__(self, source: Path) -> None:
        self.code: dict[Module, str] = {}
        for file in sorted(source.rglob("*.rs")):
            parts = file.relative_to(source).with_suffix("").parts
            code = COMMENT_OR_STRING.sub("", file.read_text(encoding="utf-8"))
            if parts[-1] != "tests":
                self.code[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = UNIT_TESTS.sub("", code)
        self.uses = {
            module: [path for tree in USE.findall(code) for path in expand(tree)]
            for module, code in self.code.items()
        }

    def defining_module(self, module: Module, path: str) -> Module | None:
        """Where the item that `module` calls `path` is defined. None if it is in another crate."""
        names = path.split(" as ")[0].split("::")
        if names[0] not in ("crate", "super", "self") and (*module, names[0]) not in self.code:
            return None
        for name in names:
            if name == "crate":
                module = ()
            elif name == "super":
                module = module[:-1]
            elif (*module, name) in self.code:
                module = (*module, name)
            elif name != "self":
                exported = (use for use in self.uses[module] if re.search(rf"\b{re.escape(name)}$", use))
                use = next(exported, None)
                return self.defining_module(module, use) if use else module
        return module

    def imports(self) -> Iterator[tuple[Module, Module, str]]:
        """Each import between two modules with one parent, and where it is written."""
        for module, code in self.code.items():
            for path in self.uses[module] + INLINE_PATH.findall(USE.sub("", code)):
                target = self.defining_module(module, path) or ()
                depth = next((at for at, (a, b) in enumerate(zip(module, target)) if a != b), None)
                if depth is not None:
                    yield module[: depth + 1], target[: depth + 1], f"{'::'.join(module)} uses {path}"

    def cycle(self) -> list[str]:
        """The imports that make one cycle, or nothing."""
        graph: dict[Module, dict[Module, list[str]]] = {}
        for importer, imported, where in self.imports():
            graph.setdefault(importer, {}).setdefault(imported, []).append(where)
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            modules: list[Module] = error.args[1][::-1]
            return [where for a, b in zip(modules, modules[1:]) for where in graph[a][b]]
        return []


def main(names: list[str]) -> int:
    crates = {name: Crate(CRATES / name / "src") for name in names}
    if not crates or not all(crate.code for crate in crates.values()):
        sys.exit(__doc__)
    cycles = {name: cycle for name, crate in crates.items() if (cycle := crate.cycle())}
    for name, cycle in cycles.items():
        print(f"The modules of {name} import each other in a circle:", *cycle, sep="\n  ", file=sys.stderr)
    return 1 if cycles else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
