// Reading a scenario's plain data.

import type { Data, DataRecord } from "../engine/protocol";

export function isRecord(data: Data | undefined): data is DataRecord {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

export const recordOf = (data: Data | undefined): DataRecord => (isRecord(data) ? data : {});
export const listOf = (data: Data | undefined): Data[] => (Array.isArray(data) ? data : []);

export const charactersOf = (scenario: DataRecord): DataRecord[] => listOf(scenario.characters).map(recordOf);
export const teamOf = (character: DataRecord): string => String(character.team ?? character.name);

/** A class's stats as the forms show them: its own, over the ruleset's unless it has a parent that may differ. */
export function statsOf(rules: DataRecord, entry: DataRecord): DataRecord {
  return { ...(entry.extends ? {} : recordOf(rules.stats)), ...recordOf(entry.stats) };
}

/** The path of a character: by its name, unless another has the same. */
export function characterPath(characters: DataRecord[], place: number): string[] {
  const name = characters[place]?.name;
  return ["characters", characters.filter((other) => other.name === name).length === 1 ? String(name) : String(place)];
}

/** A name that none of `taken` is: `stem`, or `stem` with a letter. */
export function freeName(stem: string, taken: Data[]): string {
  let name = stem;
  for (let next = 1; taken.includes(name); next++)
    name = `${stem} ${next < 26 ? String.fromCharCode(65 + next) : next}`;
  return name;
}

export type NumberAt = { path: string[]; value: number };

/** The numbers that a sweep or a tuning can vary. */
export function numbersOf(scenario: DataRecord): NumberAt[] {
  const found: NumberAt[] = [];
  const visit = (data: Data | undefined, path: string[]) => {
    if (typeof data === "number") found.push({ path, value: data });
    else if (data && typeof data === "object")
      for (const [key, part] of Object.entries(data)) visit(part, [...path, key]);
  };
  const [characters, rules] = [charactersOf(scenario), recordOf(scenario.rules)];
  for (const [name, entry] of Object.entries(recordOf(rules.classes))) {
    visit({ ...recordOf(entry), stats: statsOf(rules, recordOf(entry)) }, ["classes", name]);
  }
  characters.forEach(({ level = 1, count = 1, stats }, place) => {
    visit({ level, count, stats: stats ?? null }, characterPath(characters, place));
  });
  visit({ ...rules, classes: null }, []);
  return found;
}
