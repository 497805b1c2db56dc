import { expect, test } from "vitest";
import { paint, previewEnd } from "./paint";
import { styles } from "./syntax";

const styled = (text, syntax, kind) =>
  paint(text, styles(text, syntax))
    .filter(({ kinds }) => kinds.includes(kind))
    .map((piece) => piece.text)
    .join("");

test("overlapping ranges share the text between them", () => {
  const ranges = [
    { start: 8, end: 13, kind: "a" },
    { start: 12, end: 99, kind: "b" },
  ];
  expect(paint("hello", ranges, 10)).toEqual([
    { text: "he", kinds: ["a"] },
    { text: "l", kinds: ["a", "b"] },
    { text: "lo", kinds: ["b"] },
  ]);
});

test("no syntax adds, drops or moves a character", () => {
  const parts = [
    "**",
    "_",
    "`",
    "```",
    "\n",
    "# ",
    'f"{x}"',
    "'''",
    "😀",
    "<a>",
    "![](x)",
    "\u001b[31m",
    "\u001b[",
    "$",
    "\\",
    " ",
    "def",
  ];
  let seed = 1;
  const pick = () => parts[(seed = (seed * 48271) % 2147483647) % parts.length];
  for (let round = 0; round < 300; round++) {
    const text = Array.from({ length: 20 }, pick).join("");
    for (const syntax of ["prose", "python", "plain"]) {
      expect(
        paint(text, styles(text, syntax))
          .map((piece) => piece.text)
          .join(""),
      ).toBe(text);
    }
  }
});

test("Markdown is styled, but a dunder name is not emphasis", () => {
  expect(styled("**bold** __init__ a*b*c", "prose", "strong")).toBe("**bold**");
});

test("a missing f shows in the colours of a string", () => {
  expect(styled('"a {context}"', "python", "py-string")).toContain("context");
  expect(styled('f"a {context}"', "python", "py-string")).not.toContain("context");
});

test("a preview cuts long text only, and never half an emoji", () => {
  expect(previewEnd("a\nb\nc\nd\ne\n", 4)).toBe(10);
  expect(previewEnd("a\n".repeat(50), 4)).toBe(7);
  expect(previewEnd(`a${"😀".repeat(500)}`, 1)).toBe(111);
});
