import type { Place, Span } from "../../api/bindings";

const passageOf = (node: Node): HTMLElement | null =>
  (node instanceof Element ? node : node.parentElement)?.closest("[data-place]") ?? null;

/** The selected text as a span. A selection that runs on past its passage ends with it. */
export function selectedSpan(): { span: Span; quote: string } | null {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const passage = passageOf(range.startContainer) ?? passageOf(range.endContainer);
  if (!passage?.dataset.place) return null;

  const offset = (node: Node, within: number): number => {
    const before = document.createRange();
    before.selectNodeContents(passage);
    before.setEnd(node, within);
    return before.toString().length;
  };
  const text = passage.textContent;
  const from = passage.contains(range.startContainer) ? offset(range.startContainer, range.startOffset) : 0;
  const to = passage.contains(range.endContainer) ? offset(range.endContainer, range.endOffset) : text.length;
  const quote = text.slice(from, to);
  if (!quote.trim()) return null;
  const start = Number(passage.dataset.start);
  return {
    span: { place: JSON.parse(passage.dataset.place) as Place, start: start + from, end: start + to },
    quote,
  };
}
