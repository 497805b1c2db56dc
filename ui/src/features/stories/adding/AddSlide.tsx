import * as Menu from "@radix-ui/react-dropdown-menu";
import { useMutation } from "@tanstack/react-query";
import { ChartColumn, Footprints, LayoutGrid, Play, Plus, Quote, Type } from "lucide-react";
import { type ReactNode, useState } from "react";
import { commands } from "../../../api/bindings";
import { useActions } from "../../../kit/actions";
import { Dialog } from "../../../kit/Dialog";
import { Problem } from "../../../kit/Notice";
import { ActionMenu } from "../ActionMenu";
import { insert, wordsSlide } from "../deck";
import type { Draft } from "../draft";
import { FigurePicker, GalleryPicker, QuotePicker, ReplayPicker, StepPicker } from "./pickers";
import { sourcesOf } from "./sources";

const KINDS = [
  { name: "step", icon: <Footprints />, Picker: StepPicker },
  { name: "quote", icon: <Quote />, Picker: QuotePicker },
  { name: "figure", icon: <ChartColumn />, Picker: FigurePicker },
  { name: "failure gallery", icon: <LayoutGrid />, Picker: GalleryPicker },
  { name: "replay", icon: <Play />, Picker: ReplayPicker },
];
type Kind = (typeof KINDS)[number];

export function AddSlide({ draft, onDone }: { draft: Draft; onDone: () => void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [kind, setKind] = useState<Kind | null>(null);
  const actions = [
    { title: "Add a slide of words", icon: <Type />, run: () => draft.edit(insert(wordsSlide())) },
    ...KINDS.map((it) => ({ title: `Add a ${it.name}…`, icon: it.icon, run: () => setKind(it) })),
  ];
  useActions([{ keys: ["A"], run: () => setOpen(true) }, ...actions]);
  return (
    <Menu.Root modal={false} open={isOpen} onOpenChange={setOpen}>
      <Menu.Trigger className="button">
        <Plus /> Add a slide <kbd className="push">A</kbd>
      </Menu.Trigger>
      <ActionMenu
        actions={actions}
        onCloseAutoFocus={(event) => {
          event.preventDefault();
          if (!kind) onDone();
        }}
      />
      {kind && <PickDialog kind={kind} draft={draft} onClose={() => setKind(null)} />}
    </Menu.Root>
  );
}

function PickDialog({ kind, draft, onClose }: { kind: Kind; draft: Draft; onClose: () => void }): ReactNode {
  const { mutate, error, isPending } = useMutation({
    mutationFn: commands.makeSlide,
    onSuccess: (slide) => {
      draft.edit(insert(slide));
      onClose();
    },
  });
  const told = new Set(draft.deck.cards.flatMap(({ slide }) => sourcesOf(slide).map(({ run }) => run)));
  return (
    <Dialog title={`Add a ${kind.name}`} width={600} onClose={onClose}>
      <kind.Picker told={[...told]} onChoose={(request) => isPending || mutate(request)} />
      {error && <Problem error={error} />}
    </Dialog>
  );
}
