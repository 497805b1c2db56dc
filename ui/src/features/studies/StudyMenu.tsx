import * as Menu from "@radix-ui/react-dropdown-menu";
import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { read } from "../../api/queries";
import { isWindow } from "../../api/transport";
import { useActions } from "../../kit/actions";
import { lastParts } from "../import/paths";
import { ask, chooseStudy, openStudy } from "./switching";

const SWITCHES = [
  { title: "New study…", run: () => ask({ kind: "new" }) },
  { title: "Open a study’s folder…", run: () => chooseStudy("folder") },
  { title: "Open a .fathom file…", run: () => chooseStudy("file") },
];
const RENAME = { title: "Rename this study…", run: () => ask({ kind: "rename" }) };

export function StudyMenu(): ReactNode {
  const { data: status } = useQuery(read("status"));
  const name = status?.name;
  useEffect(() => void (document.title = name ? `${name} – Fathom` : "Fathom"), [name]);
  const own = status && !status.is_read_only ? [RENAME] : [];
  const switches = isWindow ? SWITCHES : [];
  useActions([...own, ...switches]);
  const item = ({ title, run }: { title: string; run: () => unknown }): ReactNode => (
    <Menu.Item key={title} onSelect={run}>
      {title}
    </Menu.Item>
  );
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="study-name" title={name}>
        <span className="clip">{name ?? "Fathom"}</span>
        <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu study-menu" align="start" sideOffset={4}>
          {status && <Menu.Label className="heading">Kept in {status.folder}</Menu.Label>}
          {own.map(item)}
          {status && <Menu.Separator />}
          {switches.map(item)}
          {isWindow ? (
            <RecentStudies />
          ) : (
            <Menu.Label className="heading">
              To work on another study, start <code>fathom --study FOLDER serve</code>
            </Menu.Label>
          )}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function RecentStudies(): ReactNode {
  const { data = [] } = useQuery({ ...read("recentStudies"), staleTime: 0 });
  const others = data.filter((study) => !study.is_open);
  if (others.length === 0) return null;
  return (
    <>
      <Menu.Separator />
      <Menu.Label className="heading">Recent</Menu.Label>
      {others.map(({ name, folder }) => (
        <Menu.Item key={folder} className="recent" title={folder} onSelect={() => openStudy(folder)}>
          <span className="clip">{name}</span>
          <span className="clip small muted">{lastParts(folder, 3)}</span>
        </Menu.Item>
      ))}
    </>
  );
}
