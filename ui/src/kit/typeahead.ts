/** Keys pressed while the screen is about to change wait for it, so that none acts on what is going away. */

const waiting: KeyboardEvent[] = [];
let holds = 0;
let isReplaying = false;

/** The browser acts on these only when they come from the keyboard, so they cannot be put off. */
const NATIVE = /^(Tab|Page|ArrowUp|ArrowDown|Shift|Control|Alt|Meta|Dead)/;

const afterRender = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Keys wait until `work` has ended, and are then pressed in order. */
export function holdKeysFor(work: Promise<unknown>): void {
  const release = (): void => {
    holds -= 1;
    if (!isReplaying) void replay();
  };
  holds += 1;
  work.then(release, release);
}

/** Listens in the capture phase, ahead of every other handler. */
export function holdKey(event: KeyboardEvent): void {
  if ((holds === 0 && !isReplaying) || !event.isTrusted || event.isComposing || NATIVE.test(event.key))
    return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!event.repeat) waiting.push(event);
}

async function replay(): Promise<void> {
  isReplaying = true;
  do {
    await afterRender();
    const event = holds === 0 && waiting.shift();
    if (event) press(event);
  } while (holds === 0 && waiting.length > 0);
  isReplaying = false;
}

function press({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): void {
  const target = document.activeElement ?? document.body;
  const init = { key, code, ctrlKey, metaKey, altKey, shiftKey, bubbles: true, cancelable: true };
  const isUnhandled = target.dispatchEvent(new KeyboardEvent("keydown", init));
  if (!isUnhandled || !target.matches("input, textarea") || ((ctrlKey || metaKey) && !altKey)) return;
  // A made-up event types nothing by itself.
  if (key === "Backspace") document.execCommand("delete");
  else if (key.length === 1) document.execCommand("insertText", false, key);
}
