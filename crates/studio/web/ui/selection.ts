// What the user is looking at.

import { signal } from "@preact/signals";

/** A form's name, or `file:` and a file's. */
export const editorTab = signal("characters");
export const questionTab = signal("report");
/** A place that the text editor should show, from 1. */
export const wantedPlace = signal<{ line: number; column: number }>();
/** The path of the number that was last touched, which a sweep and a tuning start from. */
export const touchedNumber = signal<string[]>();

export function showPlace(file: string, line: number, column: number): void {
  [editorTab.value, wantedPlace.value] = [`file:${file}`, { line, column }];
}
