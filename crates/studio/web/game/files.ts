// A game's files as text.

import type { Files } from "../engine/protocol";

/** The text of a file, unless it is no UTF-8, as a workbook is not. */
export function textOf(bytes: Uint8Array | undefined): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}

/** The files with a new text for one, which keeps its byte-order mark and its kind of line end. */
export function withText(files: Files, name: string, text: string): Files {
  const old = new TextDecoder("utf-8", { ignoreBOM: true }).decode(files.get(name));
  const saved =
    (old.startsWith("\ufeff") ? "\ufeff" : "") + (old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  return new Map(files).set(name, new TextEncoder().encode(saved));
}

export function filesOfTexts(texts: [name: string, text: string][]): Files {
  return new Map(texts.map(([name, text]) => [name, new TextEncoder().encode(text)]));
}

export const isRon = (name: string): boolean => /\.ron$/i.test(name);
export const isSheet = (name: string): boolean => /\.[ct]sv$/i.test(name);

/** The files that may be scenarios, `battle.ron` first. */
export function scenariosIn(files: Files): string[] {
  const isScenario = (name: string) => isRon(name) && !/^Ruleset\s*\(/m.test(textOf(files.get(name)) ?? "");
  const isUsual = (name: string) => Number(name === "battle.ron");
  return [...files.keys()].filter(isScenario).sort((a, b) => isUsual(b) - isUsual(a));
}
