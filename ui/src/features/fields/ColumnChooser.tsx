/** Which of the user's own fields the runs table shows. */

import * as Menu from "@radix-ui/react-dropdown-menu";
import { useQuery } from "@tanstack/react-query";
import { ChevronDown, Square, SquareCheck } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { FieldView } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { openFieldLabels } from "../codebook/FieldLabelsDialog";
import { fieldsOf, someValues } from "./fields";

/** More would leave no room to read any. */
const MOST_COLUMNS = 6;

const useChosen = create(persist<{ names: string[] }>(() => ({ names: [] }), { name: "field-columns" }));

function useOwnFields(): FieldView[] {
  const { data } = useQuery(fieldsOf());
  return useMemo(() => data?.filter((field) => !field.is_setting) ?? [], [data]);
}

/** Those of the chosen fields that this study has, in the order of choice. */
export function useFieldColumns(): FieldView[] {
  const fields = useOwnFields();
  const names = useChosen((state) => state.names);
  return useMemo(
    () => names.flatMap((name) => fields.filter((field) => field.name === name)).slice(0, MOST_COLUMNS),
    [names, fields],
  );
}

function toggle({ name }: FieldView): void {
  useChosen.setState(({ names }) => ({
    names: names.includes(name) ? names.filter((other) => other !== name) : [...names, name],
  }));
}

export function ColumnChooser(): ReactNode {
  const fields = useOwnFields();
  const shown = useFieldColumns();
  const isFull = shown.length === MOST_COLUMNS;
  const [isOpen, setOpen] = useState(false);
  useActions([fields.length > 0 && { title: "Choose columns…", keys: ["C"], run: () => setOpen(true) }]);
  if (fields.length === 0) return null;
  return (
    <Menu.Root modal={false} open={isOpen} onOpenChange={setOpen}>
      <Menu.Trigger className="button" title="Show your own fields as columns (C)">
        Columns <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu column-chooser" align="end" sideOffset={4} collisionPadding={8}>
          <Menu.Label className="menu-title">Your own fields, up to {MOST_COLUMNS} at a time</Menu.Label>
          {fields.map((field) => (
            <Menu.CheckboxItem
              key={field.name}
              checked={shown.includes(field)}
              disabled={isFull && !shown.includes(field)}
              onCheckedChange={() => toggle(field)}
              onSelect={(event) => event.preventDefault()}
            >
              {shown.includes(field) ? <SquareCheck /> : <Square />}
              <span className="clip" title={field.name}>
                {field.name}
              </span>
              <span className="clip small muted">{someValues(field, 3)}</span>
            </Menu.CheckboxItem>
          ))}
          <Menu.Separator />
          <Menu.Item onSelect={openFieldLabels}>Take a field as labels…</Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
