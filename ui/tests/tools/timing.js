/** The benchmark's functions that run in the page. Each stands alone, as it is sent there as text. */

/** Seconds from a change of route, a key or a bare page's redraw until something new that matches `selector` is drawn. */
export async function timed({ route, key, table }, selector) {
  const old = new Map([...document.querySelectorAll(selector)].map((it) => [it, it.textContent]));
  const isThere = () => [...document.querySelectorAll(selector)].some((it) => old.get(it) !== it.textContent);
  const arrival = new Promise((done) => {
    const observer = new MutationObserver(() => isThere() && done(observer.disconnect()));
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  const began = performance.now();
  if (route) location.hash = route;
  else if (key)
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  else window.redraw(table);
  await arrival;
  // A frame's callbacks run before its layout and painting, and a task that they queue runs after.
  await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return (performance.now() - began) / 1000;
}

/** The seconds of the longest frame while the element scrolls. */
export async function slowestFrame(selector) {
  const element = document.querySelector(selector);
  let [last, slowest] = [await new Promise(requestAnimationFrame), 0];
  for (let frame = 0; frame < 60; frame++) {
    element.scrollTop += 200;
    const now = await new Promise(requestAnimationFrame);
    [last, slowest] = [now, Math.max(slowest, now - last)];
  }
  return slowest / 1000;
}

/** The texts of the list's head and of its rows in view, and the widths of its columns. */
export function tableOnScreen() {
  const { bottom } = document.querySelector(".list").getBoundingClientRect();
  const rows = [...document.querySelectorAll(".list [role=row]")]
    .filter((row) => row.getBoundingClientRect().top < bottom)
    .map((row) => [...row.children].filter((cell) => cell.offsetWidth > 0));
  return {
    widths: rows[0].map((cell) => cell.offsetWidth),
    rows: rows.map((cells) => cells.map((cell) => cell.textContent)),
  };
}

/** Puts a plain table of text in the app's place. It keeps the font, and has no framework, calls, icons or tags. */
export function becomeBare(tables) {
  const table = document.createElement("table");
  table.style.cssText = "width: 100%; table-layout: fixed; border-spacing: 0; white-space: nowrap";
  const columns = table.appendChild(document.createElement("colgroup"));
  for (const width of tables[0].widths)
    columns.appendChild(document.createElement("col")).style.width = `${width}px`;
  const body = table.createTBody();
  document.body.replaceChildren(table);
  window.redraw = (number) => {
    body.replaceChildren();
    for (const texts of tables[number].rows) {
      const row = body.insertRow();
      row.style.height = "32px";
      for (const text of texts) {
        const cell = row.insertCell();
        cell.textContent = text;
        cell.style.overflow = "hidden";
      }
    }
  };
}
