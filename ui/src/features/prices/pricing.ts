import { toast } from "sonner";
import { commands, type Price } from "../../api/bindings";
import { report } from "../../api/errors";

export const isSameLine = (one: Price, other: Price): boolean =>
  one.model === other.model && one.date === other.date;

/** `replaced` is the line that was being edited. If it is the user's and has moved to another model or date, it goes. */
export async function savePrice(price: Price, replaced: Price | null): Promise<void> {
  const saved = await commands.setPrice(price);
  if (replaced?.edited && !isSameLine(replaced, saved))
    await commands.removePrice(replaced.model, replaced.date);
  toast(`Saved the price of ${saved.model} from ${saved.date}`);
}

export function removePrice(price: Price): void {
  if (!price.edited)
    return void toast("A listed price cannot be removed. Edit it to put your own in its place.");
  commands.removePrice(price.model, price.date).then(() => {
    toast(`Removed your price of ${price.model}`, {
      duration: 12_000,
      action: { label: "Undo", onClick: () => void savePrice(price, null).catch(report) },
    });
  }, report);
}
