// The form for the ruleset: a card for each class, ability, item and status.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Data, DataRecord, Description } from "../../engine/protocol";
import { freeName, recordOf, statsOf } from "../../game/data";
import { changeWhole } from "../../game/edits";
import { spaced } from "../format";
import { Value } from "./value";

const MAX_CARDS = 40;
const SECTIONS = { classes: "Classes", abilities: "Abilities", items: "Items", statuses: "Statuses" };

function Card({
  title,
  path,
  fields,
  action,
}: {
  title: string;
  path: string[];
  fields: DataRecord;
  action?: JSX.Element;
}) {
  return (
    <section class="card">
      <h3>
        {title}
        {action}
      </h3>
      <dl>
        {Object.entries(fields).map(([field, data]) => (
          <div key={field}>
            <dt>{spaced(field)}</dt>
            <dd>
              <Value path={[...path, field]} data={data} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function duplicate(section: string, original: string, taken: string[]): void {
  const name = prompt(`A name for the copy of ${original}`, freeName(original, taken))?.trim();
  if (!name) return;
  changeWhole([section], (scenario) => {
    const entries = recordOf(recordOf(scenario.rules)[section]);
    if (Object.hasOwn(entries, name)) throw new Error(`There is a ${name} already.`);
    return { ...entries, [name]: entries[original] ?? {} };
  });
}

export function Rules({ scenario }: Description): JSX.Element {
  const [rules, search] = [recordOf(scenario.rules), useSignal("")];
  const isWanted = ([name]: [string, Data]) => name.toLowerCase().includes(search.value.trim().toLowerCase());
  const general = Object.entries(rules).filter(
    (entry) => !(entry[0] in SECTIONS) && entry[0] !== "tables" && isWanted(entry),
  );
  const cards = (section: string, title: string) => {
    const all = recordOf(rules[section]);
    const found = Object.entries(all).filter(isWanted);
    return (
      found.length > 0 && (
        <div key={section} class="section">
          <h2>{title}</h2>
          {found.slice(0, MAX_CARDS).map(([name, data]) => (
            <Card
              key={name}
              title={name}
              path={[section, name]}
              fields={
                section === "classes" ? { ...recordOf(data), stats: statsOf(rules, recordOf(data)) } : recordOf(data)
              }
              action={
                <button
                  type="button"
                  class="quiet"
                  aria-label={`Copy ${name}`}
                  onClick={() => duplicate(section, name, Object.keys(all))}
                >
                  Copy
                </button>
              }
            />
          ))}
          {found.length > MAX_CARDS && <p class="hint">Search to find the other {found.length - MAX_CARDS}.</p>}
        </div>
      )
    );
  };
  return (
    <div class="form">
      <input
        type="search"
        placeholder="Search the rules by name"
        aria-label="Search the rules"
        onInput={(event) => (search.value = event.currentTarget.value)}
      />
      {Object.entries(SECTIONS).map(([section, title]) => cards(section, title))}
      {general.length > 0 && (
        <div class="section">
          <h2>For everyone</h2>
          <Card title="The ruleset" path={[]} fields={Object.fromEntries(general)} />
        </div>
      )}
    </div>
  );
}
