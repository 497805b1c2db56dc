"""Find the rest: how long a ranking takes."""

import random
import statistics
from collections.abc import Iterator

from bench import Bench
from commands import Failure
from servers import served
from tables import Row, beside

CODE = "of-my-own"
VERDICTS = 10


def ranking(bench: Bench) -> Iterator[Row]:
    """Ranking 10,000 runs from 3 yes and 7 no, and again after each further verdict."""
    count = bench.scaled(10_000, 100)
    study = bench.copy(bench.runs(count))
    bench.ask(study, "code", "add", CODE)
    examples = random.Random(12).sample(bench.ask(study, "runs"), 10)
    for run in examples[:3]:
        bench.ask(study, "label", "add", run["id"], CODE)
    for run in examples[3:]:
        bench.ask(study, "label", "mark", run["id"], "--absent", CODE)
    if len(bench.ask(study, "similar", CODE)) != count - len(examples):
        raise Failure("similar did not rank every run that has no verdict.")
    ranked, listed = (bench.cost(5, study, "--json", *words).seconds for words in (["similar", CODE], ["runs"]))
    yield beside(f"`similar --json` on {count:,} runs, from its start to its exit", ranked, "`runs --json`", listed)

    with served(bench, study) as server:
        asked = {"request": {"code": CODE}, "limit": 4}
        found, _ = server.call("candidates", **asked)
        times, of_a_page = [], []
        for turn in range(VERDICTS):
            run = found["runs"][0]["summary"]["id"]
            if turn % 2:
                server.call("add_label", label={"run": run, "code": CODE, "origin": "suggestion"})
            else:
                server.call("mark", run=run, remark={"kind": "absent", "code": CODE, "origin": "suggestion"}, stands=True)
            found, seconds = server.call("candidates", **asked)
            times.append(seconds)
            page = {"sort": {"key": "score", "descending": False}, "page": {"offset": 0, "limit": 100}}
            of_a_page.append(server.call("runs", query=f"-label:{CODE}", **page)[1])
    for name, pick in (("median", statistics.median), ("slowest", max)):
        title = f"Ranking {count:,} runs again after a verdict, {name} of {VERDICTS}"
        yield beside(title, pick(times), "a sorted page of the same runs", pick(of_a_page))
