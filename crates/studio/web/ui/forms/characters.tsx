// The form for who is in the battle, team by team.

import type { JSX } from "preact";
import type { DataRecord, Description } from "../../engine/protocol";
import { characterPath, charactersOf, freeName, listOf, recordOf, statsOf, teamOf } from "../../game/data";
import { changeWhole, setValue } from "../../game/edits";
import { teamStyle } from "../format";
import { NumberAt, Value } from "./value";

const MAX_SHOWN = 200;

function add(team: string, className: string): Promise<void> {
  return changeWhole(["characters"], (scenario) => {
    const all = charactersOf(scenario);
    const name = freeName(
      className,
      all.map((it) => it.name ?? null),
    );
    const place = all.findLastIndex((it) => teamOf(it) === team) + 1 || all.length;
    return all.toSpliced(place, 0, { name, class: className, team });
  });
}

function Character({ scenario, place }: { scenario: DataRecord; place: number }): JSX.Element {
  const [all, rules] = [charactersOf(scenario), recordOf(scenario.rules)];
  const [character, path, classes] = [all[place] ?? {}, characterPath(all, place), recordOf(rules.classes)];
  const [name, className] = [String(character.name), String(character.class)];
  const counted = (field: string) => {
    const value = character[field] ?? 1;
    const at = [...path, field];
    return (
      <span class="field">
        <small>{field}</small>
        {typeof value === "number" ? <NumberAt path={at} value={value} least={1} /> : <Value path={at} data={value} />}
      </span>
    );
  };
  const [own, ofClass] = [recordOf(character.stats), statsOf(rules, recordOf(classes[className]))];
  const shared = Object.entries(ofClass).filter(([stat, value]) => typeof value === "number" && !(stat in own));
  return (
    <li class="character">
      <div class="row">
        <input
          class="name"
          aria-label={`Name of ${name}`}
          key={name}
          defaultValue={name}
          onChange={async ({ currentTarget: input }) => {
            await setValue([...path, "name"], input.value);
            input.value = name;
          }}
        />
        <select
          aria-label={`Class of ${name}`}
          value={className}
          onChange={(event) => setValue([...path, "class"], event.currentTarget.value)}
        >
          {Object.keys(classes).map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </select>
        {counted("level")}
        {counted("count")}
        <button
          type="button"
          class="quiet"
          aria-label={`Remove ${name}`}
          title="Remove"
          onClick={() => changeWhole(["characters"], (now) => listOf(now.characters).toSpliced(place, 1))}
        >
          ✕
        </button>
      </div>
      <div class="row stats" title={`The stats of the class ${className}, which all of its members share`}>
        <Value path={["classes", className, "stats"]} data={Object.fromEntries(shared)} />
      </div>
      {Object.keys(own).length > 0 && (
        <div class="row stats">
          <small>Its own:</small>
          <Value path={[...path, "stats"]} data={own} />
        </div>
      )}
    </li>
  );
}

export function Characters({ scenario, teams }: Description): JSX.Element {
  const [all, classes] = [charactersOf(scenario), Object.keys(recordOf(recordOf(scenario.rules).classes))];
  const present = [...new Set(all.slice(0, MAX_SHOWN).map(teamOf))];
  const adder = (team: string, label: string) => (
    <select
      class="adder"
      aria-label={label}
      value=""
      onChange={({ currentTarget: select }) => {
        add(team, select.value);
        select.value = "";
      }}
    >
      <option value="">+ {label}</option>
      {classes.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
  return (
    <div class="form">
      <p class="hint">Drag any blue number sideways, and watch the answer follow.</p>
      {present.map((team) => (
        <section key={team} class="card team" style={teamStyle(teams, team)}>
          <h2>{team}</h2>
          <ul>
            {all
              .slice(0, MAX_SHOWN)
              .map((it, place) => teamOf(it) === team && <Character key={place} scenario={scenario} place={place} />)}
          </ul>
          {adder(team, `Add to ${team}`)}
        </section>
      ))}
      {adder(freeName("newcomers", teams), "Add a team")}
      {(all.length > MAX_SHOWN || teams.length > present.length) && (
        <p class="hint">The other characters are in the scenario's file, where its actions bring them in.</p>
      )}
    </div>
  );
}
