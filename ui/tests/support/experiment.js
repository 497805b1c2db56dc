import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { call, run, step, writeLines, writeLog } from "./logs.js";

/** Three samples at two depths, with a results file. At depth 2, the helper is asked about the north door unseen. */
export function writeExperiment(folder, dataset = "doors") {
  mkdirSync(join(folder, "logs"), { recursive: true });
  const rows = ["north", "south", "west"].flatMap((id) =>
    [1, 2].map((depth) => {
      const context = `Ada keeps the ${id} one of the ${dataset}, and has done so for many years.`.padEnd(
        500,
        ".",
      );
      const isBroken = id === "north" && depth === 2;
      const answer = isBroken ? "Nobody" : "Ada";
      const steps = [
        step({ code: "print(context[:70])", stdout: context.slice(0, 70), locals: { context } }),
        step({
          code: `print(llm_query(${isBroken ? "" : "f"}"Who keeps it? {context}"))`,
          stdout: answer,
          rlm_calls: [call(`Who keeps it? ${isBroken ? "{context}" : context}`, answer)],
        }),
        step({ message: `FINAL(${answer})`, answer }),
      ];
      const log = run({ depth, question: `Who keeps the ${id} one of the ${dataset}?`, steps });
      const trace_path = `logs/${id}-${depth}.jsonl`;
      writeLog(join(folder, trace_path), log);
      return { id, dataset, depth, answer, expected: "Ada", score: Number(!isBroken), trace_path };
    }),
  );
  writeLines(join(folder, "results.jsonl"), rows);
  return folder;
}
