/** The ways to narrow a table of calls. */

import type { CallTable, CallView } from "../../api/bindings";
import { leadOf, type Trouble, troublesOf } from "./rows";

export interface Filter {
  key: string;
  name: string;
  /** A reply is the log's words, and all else is Fathom's. */
  kind: "reply" | "remark" | "question" | Trouble["tone"];
  calls: CallView[];
}

/** Those that some call passes. */
export function filtersOf(
  table: CallTable,
  calls: CallView[],
  isLabelled: (call: CallView) => boolean,
): Filter[] {
  const filter = (kind: Filter["kind"], name: string, holds: (call: CallView) => boolean): Filter => ({
    key: `${kind} ${name}`,
    name,
    kind,
    calls: calls.filter(holds),
  });
  const troubles = new Map(calls.flatMap(troublesOf).map(({ name, tone }) => [name, tone]));
  return [
    ...table.replies.map(({ text }, index) => ({
      ...filter("reply", text.slice(leadOf(table).length), ({ row }) => row.reply_group === index),
      // Two long replies may begin alike.
      key: `reply ${index}`,
    })),
    filter(
      "remark",
      table.replies.length > 0 ? "Other" : "Free text",
      ({ row }) => row.reply_group === null && row.reply !== "",
    ),
    ...[...troubles].map(([name, tone]) =>
      filter(tone, name, (call) => troublesOf(call).some((it) => it.name === name)),
    ),
    filter("remark", "Odd", ({ row }) => row.odd !== null),
    filter("remark", "Labelled", isLabelled),
    filter("question", "Got it", (call) => call.has_question === true),
    filter("question", "Did not", (call) => call.has_question === false),
  ].filter((it) => it.calls.length > 0);
}
