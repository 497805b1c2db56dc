import { expect, test } from "vitest";
import type { CodeChoice, CodeUsage } from "../../api/bindings";
import { type Meanings, sectionsOf, withLentKeys } from "./loans";

const KEYS = ["1", "2", "3", "q"];

const code = (name: string, usage: CodeUsage, key: string | null = null): CodeChoice => ({
  name,
  title: name,
  definition: "",
  group: "",
  key,
  colour: 0,
  retired: false,
  usage,
});

function shown(meanings: Meanings, ...codes: CodeChoice[]): string[] {
  const { used, flagged } = sectionsOf(withLentKeys({ codes, keys: KEYS }, meanings), KEYS);
  return [...used, ...flagged].map(({ key, name }) => `${key ?? "-"} ${name}`);
}

test("free numbers go to the codes that are used, then to those that are flagged, and to no others", () => {
  const codes = [code("mine", "own", "2"), code("a", "used"), code("b", "flagged"), code("c", "flagged")];
  const rest = [code("d", "unused"), code("e", "dropped")];
  expect(shown(new Map(), ...codes, ...rest)).toEqual(["2 mine", "1 a", "3 b", "- c"]);
});

test("an import, a colleague's label or a retired code changes no key's meaning", () => {
  const meanings: Meanings = new Map();
  expect(shown(meanings, code("old", "own", "1"), code("a", "flagged"))).toEqual(["1 old", "2 a"]);
  const later = [code("b", "used"), code("c", "flagged"), code("a", "flagged")];
  expect(shown(meanings, ...later)).toEqual(["3 b", "2 a", "- c"]);
});

test("a new code takes a lent key, and only its borrower moves", () => {
  const meanings: Meanings = new Map();
  const flagged = [code("a", "flagged"), code("b", "flagged")];
  shown(meanings, ...flagged);
  expect(shown(meanings, code("mine", "own", "1"), ...flagged)).toEqual(["1 mine", "2 b", "3 a"]);
});
