import { commands, type SavedStory } from "../../api/bindings";
import { report } from "../../api/errors";
import { Draft } from "./draft";

const drafts = new Map<string, Draft>();

/** A story has one draft in this window, so coming back finds its slide and its history. */
export function draftOf(saved: SavedStory): Draft {
  const draft = drafts.get(saved.id) ?? new Draft(saved, { save: commands.saveStory, onRefusal: report });
  drafts.set(saved.id, draft);
  return draft;
}
