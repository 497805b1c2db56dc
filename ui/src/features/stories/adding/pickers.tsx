/** What has to be chosen for each kind of slide. */

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { toast } from "sonner";
import type { SlideRequest } from "../../../api/bindings";
import { read } from "../../../api/queries";
import { Loading, Problem } from "../../../kit/Notice";
import { duration } from "../../../viewer/format";
import { FIGURE_KINDS, FIGURES } from "../../figures/kinds";
import { runRoute } from "../../routes";
import { Chooser } from "./Chooser";
import { RunPicker } from "./RunPicker";

export interface PickerProps {
  told: string[];
  onChoose: (request: SlideRequest) => void;
}

export function StepPicker({ told, onChoose }: PickerProps): ReactNode {
  const [run, setRun] = useState("");
  const { data: view, error } = useQuery({ ...read("view", run), enabled: run !== "" });
  if (!run) return <RunPicker told={told} onChoose={setRun} />;
  const steps = view?.outline.filter(({ is_step }) => is_step);
  const choices = steps?.map(({ path, action, seconds }) => ({
    key: path,
    name: `Step ${path} · ${action.caption}`,
    detail: duration(seconds),
    choose: () => onChoose({ kind: "step", run, step: path }),
  }));
  return (
    <>
      {error ? <Problem error={error} /> : !choices && <Loading />}
      {!!choices?.length && <Chooser label="Choose a step" choices={choices} />}
      {choices?.length === 0 && <p className="muted">This run is a bare result, with no steps.</p>}
      <button className="link" onClick={() => setRun("")}>
        ← Choose another run
      </button>
    </>
  );
}

/** A quote is selected in its run, where all of the text is. */
export function QuotePicker({ told }: PickerProps): ReactNode {
  const navigate = useNavigate();
  const read = (run: string): void => {
    toast("Select the words to quote, then choose Add to story.", { duration: 8000 });
    void navigate(runRoute(run));
  };
  return <RunPicker told={told} onChoose={read} />;
}

export function ReplayPicker({ told, onChoose }: PickerProps): ReactNode {
  return <RunPicker told={told} offersPair onChoose={(...runs) => onChoose({ kind: "replay", runs })} />;
}

export function FigurePicker({ onChoose }: PickerProps): ReactNode {
  const [query, setQuery] = useState("");
  const choices = FIGURE_KINDS.map((figure) => ({
    key: figure,
    name: FIGURES[figure].name,
    choose: () => onChoose({ kind: "figure", figure, query }),
  }));
  return (
    <>
      <QueryField query={query} onChange={setQuery} />
      <Chooser label="Choose a figure" choices={choices} />
    </>
  );
}

export function GalleryPicker({ onChoose }: PickerProps): ReactNode {
  const [query, setQuery] = useState("");
  const { data: codes = [] } = useQuery(read("codebook"));
  const choices = [{ name: null, title: "Any label", group: "" }, ...codes].map(({ name, title, group }) => ({
    key: `code ${name ?? ""}`,
    name: title,
    detail: group,
    choose: () => onChoose({ kind: "gallery", query, code: name }),
  }));
  return (
    <>
      <QueryField query={query} onChange={setQuery} />
      <Chooser label="Choose the label whose runs to show" choices={choices} />
    </>
  );
}

function QueryField({ query, onChange }: { query: string; onChange: (query: string) => void }): ReactNode {
  return (
    <div className="fields">
      <label>
        Of these runs
        <input
          className="input"
          placeholder="All runs, or a query like depth:2"
          spellCheck={false}
          value={query}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
    </div>
  );
}
