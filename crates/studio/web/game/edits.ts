// The scenario as the forms see it, and their edits. The engine writes each into the text, and keeps the comments.

import { effect, signal } from "@preact/signals";
import type { Data, DataRecord, Description, Edit, Files } from "../engine/protocol";
import { editorWorker } from "../engine/workers";
import { dismiss, messageOf, tell } from "../notices";
import { commit, files, opening, scenarioFile } from "./game";

/** The last description of the open game that loaded, with the files that it is of. */
export const description = signal<Description & { files: Files }>();
/** Whether the files have a mistake, so that the description is an old one. */
export const isBroken = signal(false);

export function describeAfterEachEdit(): void {
  effect(() => {
    opening.value;
    description.value = undefined;
  });
  effect(() => {
    const [current, superseded] = [files.value, new AbortController()];
    const file = scenarioFile.value;
    const describe = async () => {
      const found = await editorWorker.call(current, "describe", { file }).catch(() => undefined);
      if (superseded.signal.aborted) return;
      isBroken.value = !found;
      if (found) description.value = { ...found, files: current };
    };
    // A burst of edits is described once.
    const timer = setTimeout(describe, 20);
    return () => {
      clearTimeout(timer);
      superseded.abort();
    };
  });
}

type Pending = { edit: () => Omit<Edit, "file"> & { file?: string }; gesture: unknown };

const pending: Pending[] = [];
let draining: Promise<void> | undefined;

async function drain(): Promise<void> {
  for (let next = pending.shift(); next; next = pending.shift()) {
    const [before, game] = [files.peek(), opening.peek()];
    try {
      const changed = await editorWorker.call(before, "edit", { file: scenarioFile.peek(), ...next.edit() });
      dismiss("edit");
      if (game !== opening.peek()) continue;
      // The user has typed in the meantime, so the edit is made again on the new text.
      if (files.peek() !== before) pending.unshift(next);
      else if (changed.length > 0) commit(new Map([...before, ...changed]), next.gesture);
    } catch (error) {
      tell("edit", `Nothing was changed.\n${messageOf(error)}`, true);
    }
  }
  draining = undefined;
}

function enqueue(next: Pending): Promise<void> {
  // Of the steps of a gesture that still wait, only the last matters.
  if (next.gesture !== undefined && pending.at(-1)?.gesture === next.gesture) pending.pop();
  pending.push(next);
  draining ??= drain();
  return draining;
}

/** Sets the value at a path. `null` removes it. */
export function setValue(path: string[], value: Data, gesture?: unknown): Promise<void> {
  return enqueue({ edit: () => ({ settings: [], values: [[path, value]] }), gesture });
}

/**
 * Replaces a whole list or map, to add or remove an entry. It starts from the files as they are now, since a description
 * that is behind them would undo the edits in between.
 */
export async function changeWhole(path: string[], change: (scenario: DataRecord) => Data): Promise<void> {
  await draining;
  try {
    const { scenario } = await editorWorker.call(files.peek(), "describe", { file: scenarioFile.peek() });
    await setValue(path, change(scenario));
  } catch (error) {
    tell("edit", `Nothing was changed.\n${messageOf(error)}`, true);
  }
}

/** Applies the settings of an answer. */
export function applySettings(file: string, settings: string[]): Promise<void> {
  return enqueue({ edit: () => ({ file, settings, values: [] }), gesture: undefined });
}
