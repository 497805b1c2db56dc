import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { commands, type Sending } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { useSettled } from "../../kit/useSettled";
import { dollars } from "../../viewer/amounts";
import { counted, sentenceCase, usage } from "../../viewer/format";
import type { Order } from "./draft";

const list = new Intl.ListFormat("en-GB");

function destination({ host, local }: Sending): string {
  if (host === null) return "built into Fathom";
  return local ? `on this machine (${host})` : `at ${host}`;
}

/** What would be sent where, and its likely cost. Nothing is sent to find that out. */
export function Preview({ order }: { order: Order }): ReactNode {
  const settled = useSettled(JSON.stringify(order));
  const { data: preview, error } = useQuery({
    queryKey: [["previewSweep", "previewRerun"], settled],
    queryFn: () => {
      const asked = JSON.parse(settled) as Order;
      return "sweep" in asked ? commands.previewSweep(asked.sweep) : commands.previewRerun(asked.request);
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (error) return <p className="muted">{messageOf(error)}</p>;
  if (!preview) return <p className="muted">Estimating…</p>;
  const skipped = preview.skipped.map(
    ({ runs, reason }) => `${counted(runs, "run")} cannot start. ${reason}`,
  );
  const isFree = preview.sendings.every(({ local, host }) => local || host === null);
  return (
    <>
      <h3>
        {counted(preview.runs, "run")}
        {preview.dollars !== null && !isFree && `, likely about ${dollars(preview.dollars)}`}
        {preview.dollars === null && !isFree && ", cost unknown"}
        {isFree && ", and nothing leaves this machine"} <small className="muted">a rough estimate</small>
      </h3>
      {preview.sendings.map((sending) => (
        <p key={sending.role + sending.model} className="wrap">
          {sentenceCase(list.format(sending.what))} → <b>{sending.model}</b> {destination(sending)}{" "}
          <span className="muted">
            · about {counted(sending.calls, "call")}, {usage(sending.usage)}
          </span>
        </p>
      ))}
      {[...preview.warnings, ...skipped].map((text) => (
        <p key={text} className="row small lab-warning">
          <TriangleAlert />
          <span className="wrap">{text}</span>
        </p>
      ))}
    </>
  );
}
