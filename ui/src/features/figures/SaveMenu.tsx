import * as Menu from "@radix-ui/react-dropdown-menu";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { commands, type FigureKind } from "../../api/bindings";
import { report } from "../../api/errors";
import { saveFile } from "../../platform/files";
import { useActions } from "../../kit/actions";

const FORMATS = { svg: "as SVG", png: "as PNG", csv: "data as CSV" };

interface Props {
  kind: FigureKind;
  query: string;
  title: string;
}

export function SaveMenu({ kind, query, title }: Props): ReactNode {
  const saveAs = async (ending: string): Promise<void> => {
    const filter = { name: ending.toUpperCase(), extensions: [ending] };
    const saved = await saveFile({ title: `Save “${title}”`, name: `${kind}.${ending}`, filter }, (path) =>
      commands.saveFigure(kind, query, path),
    );
    if (saved) toast.success(`Saved ${saved.name}`);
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
