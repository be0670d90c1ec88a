// The game that is open, and its history. Every edit, by form or by text, is a new set of files here.

import { batch, signal } from "@preact/signals";
import type { Files } from "../engine/protocol";
import { scenariosIn } from "./files";

const MAX_UNDO_STEPS = 500;

export const files = signal<Files>(new Map());
export const gameName = signal("");
/** The file that questions are about. */
export const scenarioFile = signal("battle.ron");
/** It is another number whenever another game is opened. */
export const opening = signal(0);
export const past = signal<Files[]>([]);
export const future = signal<Files[]>([]);

let lastGesture: unknown;

export function open(name: string, opened: Files, scenario?: string): void {
  batch(() => {
    [gameName.value, files.value, past.value, future.value] = [name, opened, [], []];
    scenarioFile.value = scenario ?? scenariosIn(opened)[0] ?? "battle.ron";
    opening.value += 1;
  });
}

/** Makes an edit. Edits in a row with the same `gesture`, such as the steps of one drag, are undone as one. */
export function commit(edited: Files, gesture?: unknown): void {
  batch(() => {
    if (gesture === undefined || gesture !== lastGesture)
      past.value = [...past.value, files.value].slice(-MAX_UNDO_STEPS);
    [files.value, future.value, lastGesture] = [edited, [], gesture];
  });
}

function travel(from: typeof past, to: typeof past): void {
  const target = from.value.at(-1);
  if (!target) return;
  batch(() => {
    [to.value, from.value] = [[...to.value, files.value], from.value.slice(0, -1)];
    [files.value, lastGesture] = [target, undefined];
  });
}

export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);
