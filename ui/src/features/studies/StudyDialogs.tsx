import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { commands } from "../../api/bindings";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { choosePaths } from "../../platform/files";
import { FormDialog } from "../../kit/FormDialog";
import { importPaths } from "../import/importing";
import { ask, switchStudy, useStudyDialog } from "./switching";

const close = (): void => ask(null);

export function StudyDialogs(): ReactNode {
  const asking = useStudyDialog();
  const current = useQuery(read("status")).data?.name ?? "";
  if (asking?.kind === "unrelated") return <Unrelated {...asking} current={current} />;
  if (asking?.kind === "new") return <NewStudy />;
  return (
    asking && (
      <FormDialog
        title="Rename this study"
        verb="Rename"
        width={440}
        submit={(field) => commands.renameStudy(field("name")).then(sync)}
        onClose={close}
      >
        <NameField name={current} />
        <p className="small muted">Its folder stays where it is.</p>
      </FormDialog>
    )
  );
}

function NameField({ name = "", label = "Name" }: { name?: string; label?: string }): ReactNode {
  return (
    <label>
      {label}
      <input
        className="input"
        name="name"
        required
        maxLength={80}
        spellCheck={false}
        data-autofocus
        defaultValue={name}
        onFocus={({ target }) => target.select()}
      />
    </label>
  );
}

function NewStudy(): ReactNode {
  const [folder, setFolder] = useState<string | null>(null);
  const choose = async (): Promise<void> => {
    const [chosen] = await choosePaths({ title: "Where to keep the study", kind: "folder" });
    if (chosen) setFolder(chosen);
  };
  return (
    <FormDialog
      title="New study"
      verb="Create"
      width={440}
      submit={(field) => switchStudy(commands.newStudy(field("name"), folder))}
      onClose={close}
    >
      <NameField />
      <p className="small muted wrap">
        It will be kept in {folder ?? "Fathom’s data folder"}.{" "}
        <button className="link" type="button" onClick={choose}>
          Choose another folder…
        </button>
      </p>
    </FormDialog>
  );
}

function Unrelated({ name, paths, current }: { name: string; paths: string[]; current: string }): ReactNode {
  const addHere = (): void => {
    close();
    importPaths(paths);
  };
  return (
    <FormDialog
      title="Start a new study for these files?"
      verb="Create and import"
      submit={(field) => switchStudy(commands.newStudy(field("name"), null), paths)}
      other={{ verb: "Add to this study", run: addHere }}
      onClose={close}
    >
      <p className="muted wrap">
        They seem to be from another project than “{current}”. A study of their own keeps their figures and
        labels apart.
      </p>
      <NameField name={name} label="Name of the new study" />
    </FormDialog>
  );
}
