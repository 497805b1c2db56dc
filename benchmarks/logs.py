"""Invented logs in the shape of real ones. The same seed gives the same bytes."""

import csv
import gzip
import itertools
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SYLLABLES = [first + second for first in "bcdfghklmnprstvw" for second in ("a", "e", "i", "o", "u", "an", "er")]
MODELS = ["heron-70b", "wren-8b"]
START = datetime(2026, 1, 1)


class Author:
    """Writes text whose words follow Zipf's law, so that it compresses and indexes as prose does."""

    def __init__(self, seed: int) -> None:
        spelling = random.Random(0)
        lengths = (1 + (rank > 40) + (rank > 2000) + (rank % 3 == 0) for rank in range(50_000))
        self.words = ["".join(spelling.choices(SYLLABLES, k=length)) for length in lengths]
        self.words[20] = "ledger"
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        self.dice = random.Random(seed)
        self.system_prompt = self.prose(2500) + "\nHand in your answer with FINAL(answer)."

    def pick(self, count: int) -> list[str]:
        return self.dice.choices(self.words, cum_weights=self.weights, k=count)

    def prose(self, characters: int) -> str:
        words = self.pick(max(characters // 6, 2))
        return ".\n".join(" ".join(words[at : at + 14]).capitalize() for at in range(0, len(words), 14)) + "."

    def records(self, characters: int) -> str:
        """JSON within a string, whose quotes a log has to escape."""
        rows = (self.pick(4) for _ in range(max(characters // 75, 1)))
        return "\n".join(
            json.dumps({"id": self.dice.randrange(100_000), "kind": kind, "note": " ".join(note)})
            for kind, *note in rows
        )

    def size(self, median: int) -> int:
        return int(median * self.dice.lognormvariate(0, 0.8))


def call(author: Author, prompt: str) -> Json:
    usage = {"total_calls": 1, "total_input_tokens": len(prompt) // 4 + 1, "total_output_tokens": 60}
    reply = author.prose(author.size(250))
    return {"root_model": MODELS[1], "prompt": prompt, "response": reply, "usage_summary": usage}


def steps(author: Author, question: str, context: str, answer: str, count: int, at: datetime) -> Iterator[Json]:
    """Each step repeats the history before it and every variable, as the reference library logs them."""
    history = [
        {"role": "system", "content": author.system_prompt},
        {"role": "assistant", "content": f"Your context is a str with {len(context)} total characters."},
    ]
    ask = {"role": "user", "content": f'Go on, to answer the original prompt: "{question}"'}
    variables: Json = {"context": context, "context_0": context}
    for number in range(1, count + 1):
        name, *words = author.pick(12)
        code = f"{name}_rows = [row for row in context.split('\\n') if '{words[0]}' in row]\n"
        code += f"# {' '.join(words)}\nprint({name}_rows[:{number}])"
        output = (author.records if number % 2 else author.prose)(author.size(400))
        response = f"{author.prose(author.size(110))}\n```repl\n{code}\n```"
        if number % 3 == 1:
            variables[f"{name}_rows"] = output.split("\n")
        asks_helper = author.dice.random() < 0.08
        calls = [call(author, f"{author.prose(200)}\n{context}")] if asks_helper else []
        result = {"stdout": output, "stderr": "", "locals": variables, "execution_time": 0.1, "rlm_calls": calls}
        is_last = number == count
        yield {
            "type": "iteration",
            "iteration": number,
            "timestamp": (at + timedelta(seconds=4 * number)).isoformat(),
            "prompt": [*history, ask],
            "response": f"FINAL({answer})" if is_last else response,
            "code_blocks": [] if is_last else [{"code": code, "result": result}],
            "final_answer": answer if is_last else None,
            "iteration_time": round(author.dice.uniform(1, 6), 3),
        }
        history += [{"role": "assistant", "content": response}, {"role": "user", "content": f"Output:\n{output}"}]


def lines(records: Iterable[Json]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def heading(depth: int, model: str = MODELS[0]) -> Json:
    return {"type": "metadata", "root_model": model, "max_depth": depth, "max_iterations": 40}


def full_runs(seed: int) -> Iterator[tuple[Json, str]]:
    """Each sample at depths 1 and 2, without end: a result row and the text of its log."""
    author = Author(seed)
    for sample in itertools.count():
        question, context = author.prose(120), author.records(author.size(2400))
        expected = " ".join(author.pick(3))
        for depth in (1, 2):
            answer = expected if author.dice.random() < 0.7 else " ".join(author.pick(3))
            at = START + timedelta(minutes=5 * (2 * sample + depth))
            log = steps(author, question, context, answer, author.dice.randint(4, 20), at)
            row = {"id": sample, "depth": depth, "answer": answer, "expected": expected, "score": int(answer == expected)}
            yield row, lines([heading(depth)]) + lines(log)


def write_folder(folder: Path, size: int) -> None:
    """A log for each run, and a table of their scores."""
    (folder / "logs").mkdir(parents=True)
    rows, written = [], 0
    for row, log in full_runs(1):
        name = f"logs/s{row['id']}_depth{row['depth']}.jsonl"
        written += (folder / name).write_text(log)
        rows.append({**row, "trace_path": name})
        if written >= size:
            break
    with (folder / "results.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)


def write_short_runs(folder: Path, count: int) -> None:
    """Runs of three steps, by two models at two depths, a thousand to a file."""
    folder.mkdir(parents=True)
    author = Author(3)
    author.system_prompt = author.prose(200)
    for sample in range(count // 4):
        question, context, expected = author.prose(80), author.records(150), " ".join(author.pick(2))
        facts = {"id": f"s{sample}", "dataset": f"set-{sample % 5}", "question": question, "expected": expected}
        with (folder / f"part-{sample // 250}.jsonl").open("a") as file:
            for model, depth in itertools.product(MODELS, (1, 2)):
                answer = expected if author.dice.random() < 0.7 else " ".join(author.pick(2))
                log = steps(author, question, context, answer, 3, START + timedelta(minutes=sample))
                file.write(lines([{**heading(depth, model), "fathom": {"sample": facts}}]) + lines(log))


def write_table(folder: Path, conditions: Sequence[tuple[str, int]], samples: int) -> None:
    """Result rows with no logs. A condition is a model and a depth."""
    folder.mkdir(parents=True)
    author = Author(4)
    with (folder / "results.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "model", "depth", "answer", "expected", "score", "input_tokens", "output_tokens"])
        for sample in range(samples):
            expected, *others = author.pick(len(conditions) + 1)
            for (model, depth), other in zip(conditions, others):
                answer = expected if author.dice.random() < 0.7 else other
                tokens = author.size(4000), author.size(300)
                table.writerow([sample, model, depth, answer, expected, int(answer == expected), *tokens])


def write_rows(folder: Path, count: int) -> None:
    write_table(folder, list(itertools.product(MODELS, range(5))), count // 10)


def write_conditions(folder: Path, count: int) -> None:
    write_table(folder, [(f"heron-{number // 2}", 1 + number % 2) for number in range(count)], 20)


def step(number: int, output: str, context: str = "", calls: Sequence[Json] = (), answer: str | None = None) -> Json:
    """A step that does not repeat the history, so that a log's size is that of its outputs, context and calls."""
    code = f"print(llm_query(parts[{number}]))"
    variables = {"context": context} if context else {}
    result = {"stdout": output, "stderr": "", "locals": variables, "rlm_calls": calls}
    return {
        "type": "iteration",
        "iteration": number,
        "timestamp": (START + timedelta(seconds=number)).isoformat(),
        "prompt": [{"role": "system", "content": "Work in the REPL."}, {"role": "user", "content": "Who has the ledger?"}],
        "response": f"```repl\n{code}\n```",
        "code_blocks": [{"code": code, "result": result}],
        "final_answer": answer,
    }


def write_log(folder: Path, log: Iterable[Json], name: str = "log.jsonl", about: Json | None = None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / name).open("w") as file:
        file.writelines(lines([record]) for record in itertools.chain([heading(1) | (about or {})], log))


def write_context(folder: Path, size: int, count: int) -> None:
    """A run of `count` steps, each of which repeats a context of `size` bytes."""
    author = Author(6)
    context = author.prose(size)
    write_log(folder, (step(number, author.prose(300), context) for number in range(1, count + 1)))


def write_sub_calls(folder: Path, count: int) -> None:
    author = Author(7)
    calls = [call(author, author.prose(400)) for _ in range(count)]
    write_log(folder, [step(1, "Asked.", calls=calls), step(2, "Read.", answer="Nobody")])


def write_unfinished(folder: Path, count: int) -> None:
    """A run that has printed 10 kB in each of `count` steps so far."""
    author = Author(8)
    write_log(folder, (step(number, author.prose(10_000)) for number in range(1, count + 1)))


def write_sample(folder: Path, _: int) -> None:
    """A run whose log has all that a re-run needs."""
    sample = {"id": "s0", "question": "Who has the ledger?", "context": "Ilse has the ledger.", "expected": "Ilse"}
    write_log(folder, [step(1, "Ilse", sample["context"], answer="Ilse")], about={"fathom": {"sample": sample}})


def write_gzip(folder: Path, size: int, count: int) -> None:
    """A small file that expands to `size` bytes, which `count` steps print between them."""
    folder.mkdir(parents=True)
    output = "ab " * (size // count // 3)
    with gzip.open(folder / "log.jsonl.gz", "wt") as file:
        file.write(lines([heading(1)]))
        file.writelines(lines([step(number, output)]) for number in range(1, count + 1))


def write_giants(folder: Path, count: int) -> None:
    """A run of `count` steps with a sub-call in each, and one whose second step prints 4 kB for each of those."""
    author = Author(5)
    long = (step(n, author.prose(200), calls=[call(author, author.prose(300))]) for n in range(1, count + 1))
    write_log(folder, long, "long.jsonl")
    write_log(folder, [step(1, "Ready."), step(2, author.prose(4000 * count))], "loud.jsonl")
