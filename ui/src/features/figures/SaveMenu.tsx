import * as Menu from "@radix-ui/react-dropdown-menu";
import { save } from "@tauri-apps/plugin-dialog";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useActions } from "../../kit/actions";
import { report } from "../../api/backend";
import { commands, type FigureKind } from "../../api/bindings";
import { fileName } from "../../viewer/format";

const FORMATS = { svg: "as SVG", png: "as PNG", csv: "data as CSV" };

interface Props {
  kind: FigureKind;
  query: string;
  title: string;
}

export function SaveMenu({ kind, query, title }: Props): ReactNode {
  const saveAs = async (ending: string): Promise<void> => {
    const filters = [{ name: ending.toUpperCase(), extensions: [ending] }];
    const path = await save({ title: `Save “${title}”`, defaultPath: `${kind}.${ending}`, filters });
    if (path === null) return;
    await commands.saveFigure(kind, query, path);
    toast.success(`Saved ${fileName(path)}`);
  };
  const choices = Object.entries(FORMATS).map(([ending, name]) => ({
    name,
    title: `Save “${title}” ${name}…`,
    run: () => saveAs(ending).catch(report),
  }));
  useActions(choices);
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="quiet" aria-label={`Save ${title}`}>
        Save <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" align="end" sideOffset={4}>
          {choices.map(({ name, run }) => (
            <Menu.Item key={name} onSelect={run}>
              Save {name}…
            </Menu.Item>
          ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
