"""A small RLM harness with words of its own, for testing that a re-run learns them from a log.

Usage: harness.py STYLE DEPTH STEPS REPLIES_FILE LOG_FILE
"""

import contextlib
import io
import json
import re
import sys

STYLE, DEPTH, STEPS = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
REPLIES = json.load(open(sys.argv[4]))
SYSTEM = 'Work in ```repl fences, with llm_query and rlm_query. Set answer["content"] and answer["ready"].'


def cut(text, head, tail=0):
    if len(text) <= head + tail:
        return text
    return text[:head] + f"\n<<{len(text) - head - tail:,} more>>" + ("\n" + text[-tail:] if tail else "")


def opening(question, context):
    if STYLE == "tagged":
        task = f"<task>{question}</task>\n\n" if question else ""
        return [("user", f"{task}The input has {len(context):,} characters.")]
    if STYLE == "reminding":
        return [("assistant", f"I hold {len(context)} characters.")]
    return [("user", f"Q: {question}\nSize: {len(context)}" if question else f"Size: {len(context)}")]


def ask(question, done):
    if done == STEPS:
        return "Time is up. Say what you have."
    if STYLE == "tagged":
        return f"You have {STEPS - done} turns left."
    if STYLE == "reminding":
        return ("Begin. " if done == 0 else "Go on. ") + (f"Remember: {question}" if question else "Remember the input.")
    return f"[round {done + 1} of {STEPS}]" + (" Last one!" if STYLE == "closing" and done + 1 == STEPS else "")


def feedback(blocks):
    if STYLE == "tagged":
        def tags(block):
            streams = [f"<{name}>\n{cut(block[name].strip(), 200, 100)}\n</{name}>" for name in ("stdout", "stderr") if block[name]]
            return "\n".join(streams) or "<silent/>"
        return [("user", "\n".join(map(tags, blocks)))] if blocks else [("user", "No code was found.")]
    if STYLE == "closing":
        def clipped(text):
            return text if len(text) <= 300 else text[:300] + "[cut]"
        return [("user", f"<out>{clipped(block['stdout'] + block['stderr']) or '(nothing)'}</out>") for block in blocks]
    if STYLE == "reminding":
        def body(block):
            return cut(block["stdout"] + block["stderr"] + f"\nIn scope: {block['names']}", 500)
        return [("user", f"You ran:\n{block['code']}\nIt gave:\n{body(block)}") for block in blocks]
    parts = [f"Cell {number} says\n{block['stdout']}{block['stderr']}" for number, block in enumerate(blocks, 1)]
    return [("user", "\n\n".join(parts))] if parts else []


def with_ask(history, text):
    if STYLE == "merged" and history[-1][0] == "user":
        return history[:-1] + [("user", f"{history[-1][1]}\n\n{text}")]
    return history + [("user", text)]


def run(question, context, level):
    calls, steps, answer = [], [], {"content": "", "ready": False}

    def llm_query(prompt):
        calls.append({"root_model": "tiny", "prompt": prompt, "response": f"heard {prompt}"})
        return calls[-1]["response"]

    def rlm_query(prompt):
        if level + 1 >= DEPTH:
            return llm_query(prompt)
        nested = run(None, prompt, level + 1)
        calls.append({"root_model": "tiny", "prompt": prompt, "response": nested[-1]["final_answer"],
                      "metadata": {"run_metadata": {"max_iterations": STEPS}, "iterations": nested}})
        return calls[-1]["response"]

    names = {"context": context, "answer": answer, "llm_query": llm_query, "rlm_query": rlm_query}
    filled_in = f" You get {STEPS} turns for {len(context)} characters. Find out: {question or ''}"
    history = [("system", SYSTEM + (filled_in if STYLE == "closing" else ""))] + opening(question, context)
    for done in range(STEPS + 1):
        prompt = with_ask(history, ask(question, done))
        reply = "My best guess." if done == STEPS else REPLIES[min(level, 1)][done]
        blocks = []
        for code in re.findall(r"```repl\n(.*?)\n```", reply, re.S):
            stdout, stderr = io.StringIO(), ""
            with contextlib.redirect_stdout(stdout):
                try:
                    exec(code, names)
                except Exception as error:
                    stderr = f"\n{type(error).__name__}: {error}"
            data = [name for name, value in names.items() if isinstance(value, (str, int, list))]
            blocks.append({"code": code, "stdout": stdout.getvalue(), "stderr": stderr, "names": data, "calls": calls[:]})
            calls.clear()
        steps.append({
            "type": "iteration", "iteration": done + 1, "timestamp": f"2026-01-02T03:04:{done:02}", "response": reply,
            "prompt": [{"role": role, "content": content} for role, content in prompt],
            "final_answer": reply if done == STEPS else None,
            "code_blocks": [{"code": it["code"], "result": {"stdout": it["stdout"], "stderr": it["stderr"],
                             "locals": {"context": context}, "rlm_calls": it["calls"]}} for it in blocks],
        })
        history = (history if STYLE == "reminding" else prompt) + [("assistant", reply)] + feedback(blocks)
    return steps


with open(sys.argv[5], "w") as log:
    metadata = {"type": "metadata", "root_model": "tiny", "max_depth": DEPTH, "max_iterations": STEPS}
    for record in [metadata] + run("Which word?", "alpha beta " * 150, 0):
        print(json.dumps(record), file=log)
