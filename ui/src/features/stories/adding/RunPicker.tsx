import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { read } from "../../../api/queries";
import { Loading } from "../../../kit/Notice";
import { joined, runName } from "../../../viewer/format";
import { RunChooser } from "../../correct/RunChooser";
import { Chooser } from "./Chooser";

const FIRST = { offset: 0, limit: 30 };

interface Props {
  /** The runs that the story already tells of, which are offered first. */
  told: string[];
  /** Offers the two told runs together. */
  offersPair?: boolean;
  onChoose: (...runs: string[]) => void;
}

export function RunPicker({ told, offersPair, onChoose }: Props): ReactNode {
  const [wantsOther, setWantsOther] = useState(told.length === 0);
  const { data, error } = useQuery({
    ...read(
      "runs",
      `run:${told.slice(0, FIRST.limit).join(",")}`,
      { key: "depth", descending: false },
      FIRST,
    ),
    enabled: !wantsOther,
  });
  if (wantsOther || error) {
    return (
      <RunChooser except={undefined} none={null} firstQuery="" onChoose={(run) => run && onChoose(run)} />
    );
  }
  if (!data) return <Loading />;
  const pair = { key: "pair", name: "Both runs, side by side", choose: () => onChoose(...told) };
  const runs = data.runs.map((run) => ({
    key: run.id,
    name: runName(run),
    detail: joined(run.model, run.id.slice(0, 6)),
    choose: () => onChoose(run.id),
  }));
  const other = { key: "other", name: "Another run…", choose: () => setWantsOther(true) };
  return (
    <Chooser
      label="Choose a run"
      choices={[...(offersPair && told.length === 2 ? [pair] : []), ...runs, other]}
    />
  );
}
