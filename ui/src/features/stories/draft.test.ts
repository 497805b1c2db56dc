import { expect, test, vi } from "vitest";
import type { SavedStory } from "../../api/bindings";
import { type Change, changeHiding, insert, moveTo, remove, wordsSlide } from "./deck";
import { Draft } from "./draft";
import { hideText } from "./hiding";

const titled =
  (title: string): Change =>
  (deck) => ({ ...deck, title });

function open(...headings: string[]) {
  const slides = headings.map((heading) => ({ ...wordsSlide(), heading }));
  const study = {
    stored: {
      id: "a",
      revision: 1,
      changed: "",
      story: { title: "", slides, hidden_text: [] },
    } as SavedStory,
    onRefusal: vi.fn(),
    async save(saved: SavedStory) {
      await new Promise((resolve) => setTimeout(resolve));
      if (saved.revision !== study.stored.revision) throw new Error("changed elsewhere");
      return (study.stored = { ...saved, revision: saved.revision + 1 });
    },
  };
  const draft = new Draft(study.stored, study);
  return { study, draft, order: () => draft.deck.cards.map(({ slide }) => slide.heading).join("") };
}

test("what is typed during a save goes with the next, and is undone as one", async () => {
  const { study, draft } = open();
  for (const title of ["a", "ab", "abc"]) draft.edit(titled(title), "title");
  expect(await draft.save()).toBe(true);
  expect(study.stored).toMatchObject({ revision: 3, story: { title: "abc" } });
  draft.undo();
  expect(draft.deck.title).toBe("");
});

test("a change made elsewhere is taken, but never over unsaved words", async () => {
  const { study, draft } = open();
  const changeElsewhere = (title: string): void => {
    const { revision, story } = study.stored;
    study.stored = { ...study.stored, revision: revision + 1, story: { ...story, title } };
  };
  changeElsewhere("theirs");
  draft.hear(study.stored);
  expect(draft.deck.title).toBe("theirs");

  changeElsewhere("theirs again");
  draft.edit(titled("mine"));
  expect([await draft.save(), await draft.save()]).toEqual([false, false]);
  draft.hear(study.stored);
  expect([draft.deck.title, study.stored.story.title]).toEqual(["mine", "theirs again"]);
  expect(study.onRefusal).toHaveBeenCalledOnce();
});

test("slides move, go and come back, and the one on show stays in the deck", () => {
  const { draft, order } = open("a", "b", "c");
  draft.edit(moveTo(9));
  draft.edit(moveTo(9));
  expect([order(), draft.deck.at]).toEqual(["bca", 2]);
  draft.edit(remove);
  expect([order(), draft.deck.at]).toEqual(["bc", 1]);
  draft.undo();
  draft.undo();
  expect([order(), draft.deck.at]).toEqual(["abc", 0]);
  draft.redo();
  expect(order()).toBe("bca");

  const empty = open();
  empty.draft.edit(insert({ ...wordsSlide(), heading: "x" }));
  expect([empty.order(), empty.draft.deck.at]).toEqual(["x", 0]);
});

test("a text is hidden once, whatever its case and spacing", () => {
  const { draft } = open();
  for (const text of [" Acme\n Ltd", "acme ltd", " "]) draft.edit(changeHiding(hideText(text)));
  expect(draft.deck.hiding.hidden_text).toEqual(["Acme Ltd"]);
});
