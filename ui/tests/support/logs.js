/** Small RLMLogger logs of our own. */

import { writeFileSync } from "node:fs";
import { repl } from "./provider.js";

export function step({ message = "", code, answer = null, ...result }) {
  const blocks =
    code === undefined
      ? []
      : [
          {
            code,
            result: { stdout: "", stderr: "", locals: {}, rlm_calls: [], execution_time: 0.5, ...result },
          },
        ];
  return {
    type: "iteration",
    response: message + (code === undefined ? "" : repl(code)),
    code_blocks: blocks,
    final_answer: answer,
    iteration_time: 1,
  };
}

export function run({
  model = "made-up",
  depth = 1,
  system = "Use the REPL.",
  question = "What is it?",
  contextChars = 500,
  steps,
}) {
  const prompt = [
    { role: "system", content: system },
    {
      role: "user",
      content: `Answer the following: ${question}\n\nYour context is a str of ${contextChars} total characters.`,
    },
  ];
  const timestamp = (second) => new Date(Date.UTC(2026, 0, depth, 0, 0, second)).toISOString();
  return {
    run_metadata: {
      type: "metadata",
      timestamp: timestamp(0),
      root_model: model,
      max_depth: depth,
      max_iterations: 500,
    },
    iterations: steps.map((step, index) => ({
      ...step,
      iteration: index + 1,
      timestamp: timestamp(index + 1),
      prompt,
    })),
  };
}

export const call = (prompt, response, nested) => ({
  root_model: "made-up",
  prompt,
  response,
  execution_time: 0.2,
  metadata: nested,
});

export function writeLines(path, records) {
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return path;
}

export const writeLog = (path, { run_metadata, iterations }) =>
  writeLines(path, [run_metadata, ...iterations]);

/** The ledger's last line is printed past the cut at steps 1 and 2. Step 4 is forced, and not told the question. */
export function cutRun() {
  const ledger = Array.from({ length: 400 }, (_, row) => `Berth ${row} is let to boat ${row * 37}.\n`);
  const outputs = [ledger, ledger, ledger.slice(-3)].map((lines) => lines.join(""));
  const steps = outputs.map((stdout, index) => step({ code: `print(part${index})`, stdout }));
  const log = run({ model: "cutting", steps: [...steps, step({ message: "No idea.", answer: "none" })] });
  const history = [{ role: "system", content: "Use the REPL." }];
  log.iterations.forEach((iteration, index) => {
    const ask = index < 3 ? "Answer the following: Which boat has the last berth?" : "Time is up.";
    iteration.prompt = [...history, { role: "user", content: ask }];
    history.push(
      { role: "assistant", content: iteration.response },
      { role: "user", content: `${outputs[index]?.slice(0, 2000)}[more]` },
    );
  });
  return log;
}
