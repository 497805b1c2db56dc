/** Functions that run in the page. Each is sent as its source, so none may use anything else of this file. */

export const locate = (selector, text) =>
  [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text)) ?? null;

/** React attaches a new element's listeners a task after it draws it, and a key sent sooner is lost. */
export async function nextIdleFrame() {
  for (let frame = 0; frame < 2; frame++) {
    await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
  }
}

/**
 * The point at which to click `element`, or null while it is disabled or covered. A press that then lands beside it,
 * as the page shifted under the pointer, is swallowed and noted in `window.aim`.
 */
export function aimAt(element) {
  const middle = () => {
    const box = element.getClientRects()[0];
    if (!box) return null;
    const x = Math.floor((Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2);
    const y = Math.floor((Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2);
    return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
  };
  if (element.disabled) return null;
  if (!middle()) element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const point = middle();
  if (!point) return null;
  const listening = new AbortController();
  const aim = (window.aim = { hasMissed: false, listening });
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const check = (event) => {
      if (type === "pointerdown") aim.hasMissed = !element.contains(event.target);
      if (!aim.hasMissed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    window.addEventListener(type, check, { capture: true, signal: listening.signal });
  }
  return point;
}

/** Whether the last press hit its mark. One that led to a reload did. */
export function endAim() {
  window.aim?.listening.abort();
  return !window.aim?.hasMissed;
}

export function isUncovered(element) {
  const [box] = element.getClientRects();
  return !!box && element.contains(document.elementFromPoint(box.left + 2, box.top + box.height / 2));
}

export function selectText(passage, text) {
  const pointAt = (offset) => {
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    while (offset > walker.nextNode().length) offset -= walker.currentNode.length;
    return [walker.currentNode, offset];
  };
  const start = passage.textContent.indexOf(text);
  getSelection().setBaseAndExtent(...pointAt(start), ...pointAt(start + text.length));
}

/** Notes every command from now on, and holds back those in `calls.held`. The window's go through `fetch` too. */
export function watchCalls() {
  if (window.calls) return;
  const { fetch } = window;
  const calls = (window.calls = { names: [], pending: 0, held: {} });
  window.fetch = async (address, options) => {
    const last = String(address).split("?")[0].split("/").pop();
    const name = last === "call" ? JSON.parse(options.body).name : last;
    calls.names.push(name);
    calls.pending += 1;
    await calls.held[name]?.released;
    return fetch(address, options).finally(() => (calls.pending -= 1));
  };
}

export function ignoreKeys(isIgnoring) {
  window.ignoring?.abort();
  if (!isIgnoring) return;
  const { signal } = (window.ignoring = new AbortController());
  const ignore = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("keydown", ignore, { capture: true, signal });
}
