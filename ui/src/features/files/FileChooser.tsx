/** A browser's stand-in for the system's file dialog: the folders that the server was started with. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { ChevronRight, File as FileIcon, Folder, Square, SquareCheck } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import type { FolderEntry } from "../../api/bindings";
import { read } from "../../api/queries";
import { type FileRequest, useFileRequest } from "../../platform/files";
import { uploadChosen } from "../../platform/uploads";
import { Dialog } from "../../kit/Dialog";
import { keyLabel } from "../../kit/keys";
import { Problem } from "../../kit/Notice";
import { counted, fileSize, whole } from "../../viewer/format";

/** A folder of logs may hold many thousands. The rest are reached by typing. */
const MOST_ROWS = 200;

export function FileChooser(): ReactNode {
  const request = useFileRequest();
  const { data: served } = useQuery({ ...read("served"), enabled: request !== null });
  return request && served && <Chooser {...request} served={served} />;
}

type Props = FileRequest & { served: FolderEntry[]; answer: (paths: string[]) => void };

function Chooser({ title, kind, mustStayInPlace, served, answer }: Props): ReactNode {
  const isOneFolder = served.length === 1 && served[0]?.is_folder;
  const [trail, setTrail] = useState(isOneFolder ? served : []);
  const [typed, setTyped] = useState("");
  const [pointed, point] = useState("");
  const [ticked, setTicked] = useState<string[]>([]);
  const filter = useRef<HTMLInputElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const here = trail.at(-1);
  const listing = useQuery({ ...read("listFolder", here?.path ?? ""), enabled: !!here, gcTime: 0 });
  const uploading = useMutation({ mutationFn: uploadChosen, onSuccess: answer });

  const wantsFolder = kind.startsWith("folder");
  const entries = here ? listing.data : served;
  const matching = entries?.filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()));
  const isOffered = (entry: FolderEntry): boolean => entry.is_folder || !wantsFolder;
  const current = matching?.find(({ path }) => path === pointed) ?? matching?.find(isOffered);
  const chosen = wantsFolder ? (here ? [here.path] : []) : ticked;
  const failure = listing.error ?? uploading.error;

  const show = (folders: FolderEntry[]): void => {
    setTrail(folders);
    setTyped("");
    filter.current?.focus();
  };
  const select = (entry: FolderEntry): void => {
    const { path } = entry;
    if (entry.is_folder) show([...trail, entry]);
    else if (kind === "file") answer([path]);
    else setTicked(ticked.includes(path) ? ticked.filter((it) => it !== path) : [...ticked, path]);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Backspace" && typed === "" && !event.repeat && trail.length > Number(isOneFolder))
      show(trail.slice(0, -1));
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (chosen.length > 0) answer(chosen);
  };

  return (
    <Dialog title={title} width={640} onClose={() => answer([])}>
      {served.length === 0 ? (
        <p className="muted">
          This server was started without a folder, so it reads none of its machine’s files. To choose among
          them, start it again as <code>fathom serve FOLDER</code>.
        </p>
      ) : (
        <>
          <nav className="file-trail" aria-label="Folders">
            {!isOneFolder && <button onClick={() => show([])}>Served folders</button>}
            {trail.map(({ path, name }, depth) => (
              <Fragment key={path}>
                {(depth > 0 || !isOneFolder) && <ChevronRight />}
                <button className="clip" title={path} onClick={() => show(trail.slice(0, depth + 1))}>
                  {name}
                </button>
              </Fragment>
            ))}
          </nav>
          <Command
            className="chooser file-chooser"
            label={title}
            value={current?.path ?? ""}
            onValueChange={point}
            shouldFilter={false}
            vimBindings={false}
            onKeyDown={onKeyDown}
          >
            <Command.Input
              ref={filter}
              className="input"
              data-autofocus
              placeholder="Type to filter"
              value={typed}
              onValueChange={setTyped}
            />
            <Command.List key={here?.path}>
              {matching?.slice(0, MOST_ROWS).map((entry) => (
                <Command.Item
                  key={entry.path}
                  value={entry.path}
                  disabled={!isOffered(entry)}
                  onSelect={() => select(entry)}
                >
                  {entry.is_folder ? (
                    <Folder className="folder" />
                  ) : kind === "files" ? (
                    ticked.includes(entry.path) ? (
                      <SquareCheck className="ticked" role="img" aria-label="Chosen" />
                    ) : (
                      <Square />
                    )
                  ) : (
                    <FileIcon />
                  )}
                  <span className="clip grow" title={entry.path}>
                    {here ? entry.name : entry.path}
                  </span>
                  {entry.is_folder ? (
                    <ChevronRight />
                  ) : (
                    <span className="small muted number">
                      {entry.bytes !== null && fileSize(entry.bytes)}
                    </span>
                  )}
                </Command.Item>
              ))}
              {matching?.length === 0 && (
                <p className="chooser-note">{typed ? "No name matches." : "This folder is empty."}</p>
              )}
              {matching && matching.length > MOST_ROWS && (
                <p className="chooser-note">{whole(matching.length - MOST_ROWS)} more. Type to find one.</p>
              )}
            </Command.List>
          </Command>
        </>
      )}
      {failure && <Problem error={failure} />}
      <div className="dialog-foot">
        {!mustStayInPlace && (
          <button
            className="link file-upload"
            disabled={uploading.isPending}
            onClick={() => picker.current?.click()}
          >
            Upload from this computer…
          </button>
        )}
        <input
          ref={picker}
          type="file"
          hidden
          multiple={kind === "files"}
          {...(wantsFolder && { webkitdirectory: "" })}
          onChange={({ target }) => uploading.mutate([...(target.files ?? [])])}
        />
        <button className="button" onClick={() => answer([])}>
          Cancel
        </button>
        {kind !== "file" && served.length > 0 && (
          <button className="button primary" disabled={chosen.length === 0} onClick={() => answer(chosen)}>
            Choose{" "}
            {wantsFolder ? "this folder" : ticked.length > 0 ? counted(ticked.length, "file") : "files"}{" "}
            <kbd>{keyLabel("Mod Enter")}</kbd>
          </button>
        )}
      </div>
    </Dialog>
  );
}
