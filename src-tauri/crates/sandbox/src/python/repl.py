"""The REPL that model-written code sees. It is loaded after interrupt.py and snapshot.py, into one module."""

import builtins
import io
import json
import random
import re
import sys
import types
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import wit_world

if TYPE_CHECKING:
    from interrupt import Interrupted, interruptibly
    from snapshot import Json, snapshot

CONTEXT_NAMES = ("context_0", "context")
DATA_TYPES = (str, int, float, list, dict, tuple)
CHARACTERS_PER_WRITE = 1 << 20
ROOM_TO_GO_ON_BYTES = 8 << 20
SURROGATE = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """A lone surrogate on its way to the host would trap."""
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)


def to_json(value: object) -> str:
    return well_formed(json.dumps(value, ensure_ascii=False))


class HostStream(io.TextIOBase):
    def __init__(self, is_error: bool) -> None:
        self.is_error = is_error

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        for start in range(0, len(text), CHARACTERS_PER_WRITE):
            wit_world.emit(self.is_error, well_formed(text[start : start + CHARACTERS_PER_WRITE]))
        return len(text)


def checked(prompt: object) -> str | list[dict[str, str]]:
    """A text, or a list of messages."""
    if isinstance(prompt, str):
        return prompt
    items = prompt if isinstance(prompt, list) else []
    messages = [{key: item.get(key) for key in ("role", "content")} for item in items if isinstance(item, dict)]
    texts = [{key: value for key, value in item.items() if isinstance(value, str)} for item in messages]
    if not items or len(texts) < len(items) or texts != messages:
        raise TypeError(f"a prompt must be a str or a list of messages, not {type(prompt).__name__}")
    return texts


def ask(prompts: Iterable[object], recursive: bool) -> list[str]:
    if isinstance(prompts, str):
        raise TypeError("a batched query takes a list of prompts, not one str")
    prompts = [checked(prompt) for prompt in prompts]
    replies: list[str] | None = json.loads(wit_world.ask(to_json({"recursive": recursive, "prompts": prompts})))
    if replies is None:
        raise Interrupted
    return replies


def look_up(request: object) -> Any:
    reply: dict[str, Any] | None = json.loads(wit_world.ask(to_json({"look_up": request})))
    if reply is None:
        raise Interrupted
    if "Err" in reply:
        raise LookupError(reply["Err"])
    return reply["Ok"]


# `model` is accepted because logged prompts offer it. The user chooses the model, so it is ignored.
def llm_query(prompt: str, model: str | None = None) -> str:
    return ask([prompt], recursive=False)[0]


def llm_query_batched(prompts: Iterable[str], model: str | None = None) -> list[str]:
    return ask(prompts, recursive=False)


def rlm_query(prompt: str, model: str | None = None) -> str:
    return ask([prompt], recursive=True)[0]


def rlm_query_batched(prompts: Iterable[str], model: str | None = None) -> list[str]:
    return ask(prompts, recursive=True)


class Answer(dict[str, object]):
    """Hands in its content at the moment that it is marked ready."""

    def __init__(self, hand_in: Callable[[object], object]) -> None:
        super().__init__(content="", ready=False)
        self.hand_in = hand_in

    def __setitem__(self, key: str, value: object) -> None:
        super().__setitem__(key, value)
        if key == "ready" and value:
            self.hand_in(self.get("content", ""))


class Session:
    def __init__(self, context: object, answer_dict: bool) -> None:
        self.handed_in: str | None = None
        self.answer = Answer(self.hand_in) if answer_dict else None
        helpers = (llm_query, llm_query_batched, rlm_query, rlm_query_batched)
        self.functions: dict[str, object] = {helper.__name__: helper for helper in helpers}
        self.functions["SHOW_VARS"] = self.show_variables
        if not answer_dict:
            self.functions |= {"FINAL": self.hand_in, "FINAL_VAR": self.hand_in_variable}
        answer = {"answer": self.answer} if answer_dict else {}
        self.reserved = self.functions | answer | dict.fromkeys(CONTEXT_NAMES, context)
        self.names: dict[str, Any] = {"__name__": "__main__", **self.reserved}

    def install(self, source: str) -> None:
        # Dataclasses look their module up by name.
        library = sys.modules["library"] = types.ModuleType("library")
        library.__dict__["_look_up"] = look_up
        exec(compile(source, "<library>", "exec"), library.__dict__)
        names = {name: getattr(library, name) for name in library.__all__}
        for held in (self.functions, self.reserved, self.names):
            held.update(names)

    def withhold(self, undefined: list[str], disabled: list[str]) -> None:
        built_in = vars(builtins) | dict.fromkeys(disabled)
        for held in (self.functions, self.reserved, self.names, built_in):
            for name in undefined:
                held.pop(name, None)
        self.names["__builtins__"] = self.reserved["__builtins__"] = built_in

    def hand_in(self, value: object) -> str:
        self.handed_in = str(value)
        return self.handed_in

    def hand_in_variable(self, name: object) -> str:
        # The reference library has no FINAL, and its FINAL_VAR raises nothing: the reply's text is searched next.
        if "FINAL" not in self.functions and isinstance(name, str) and name not in self.names:
            return f"Error: Variable {name!r} not found. {self.show_variables()}"
        return self.hand_in(self.variable(name) if isinstance(name, str) else name)

    def variable(self, name: str) -> str:
        if name not in self.names:
            raise NameError(f"there is no variable named {name!r}. {self.show_variables()}")
        return str(self.names[name])

    def variables(self) -> dict[str, object]:
        names = self.names.items()
        return {name: value for name, value in names if not name.startswith("_") and name not in self.functions}

    def show_variables(self) -> str:
        return f"Variables: { ({name: type(value).__name__ for name, value in self.variables().items()}) }"

    def run(self, code: str) -> dict[str, Json]:
        self.handed_in = None
        sys.stdout, sys.stderr = HostStream(is_error=False), HostStream(is_error=True)
        before = dict(self.names)
        status = "ok"
        try:
            interruptibly(lambda: exec(compile(code, "<string>", "exec"), self.names))
            self.take_rebound_answer()
        except BaseException as error:
            # As in the reference library, a block that fails binds nothing. This also frees its memory.
            error.__traceback__ = None
            self.names.clear()
            self.names.update(before)
            if isinstance(error, Interrupted):
                status = "interrupted"
            else:
                if isinstance(error, MemoryError):
                    # Raises again if older variables fill the memory: no later cell could even free them.
                    bytes(ROOM_TO_GO_ON_BYTES)
                HostStream(is_error=True).write(f"\n{describe(error)}")
        self.names.update(self.reserved)
        variables = self.variables()
        return {
            status: {
                "variables": {name: snapshot(value) for name, value in variables.items() if name not in CONTEXT_NAMES},
                "data_names": [name for name, value in variables.items() if isinstance(value, DATA_TYPES)],
                "answer": self.handed_in,
            }
        }

    def take_rebound_answer(self) -> None:
        rebound = self.names.get("answer")
        if self.answer is not None and rebound is not self.answer and isinstance(rebound, dict):
            self.answer.update(rebound)
            if rebound.get("ready") and self.handed_in is None:
                self.hand_in(rebound.get("content", ""))


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


session: Session


def dispatch(request: dict[str, Any]) -> dict[str, Json]:
    global session
    match request["do"]:
        case "start":
            # The seed would otherwise be the one drawn when the component was built.
            random.seed()
            context = json.loads(request["context"]) if request["is_json"] else request["context"]
            session = Session(context, request["answer_dict"])
            return {"ok": None}
        case "install":
            session.install(request["source"])
            return {"ok": None}
        case "withhold":
            session.withhold(request["undefined"], request["disabled"])
            return {"ok": None}
        case "run":
            return session.run(request["code"])
        case _:
            return {"ok": interruptibly(lambda: session.variable(request["name"]))}


def handle(request: str) -> str:
    try:
        return to_json(dispatch(json.loads(request)))
    except MemoryError:
        return '"full"'
    except BaseException as error:
        return to_json({"error": describe(error)})
