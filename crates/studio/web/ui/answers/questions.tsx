// The lab's questions. Each is a sentence with blanks, which becomes a request.

import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Job } from "../../answers/job";
import { subject } from "../../answers/live";
import type { Description } from "../../engine/protocol";
import { ask, editorWorker } from "../../engine/workers";
import { charactersOf, numbersOf } from "../../game/data";
import { files, scenarioFile } from "../../game/game";
import { tidy } from "../format";
import { labelOf } from "../forms/value";
import { touchedNumber } from "../selection";
import { Report } from "./report";
import { ErrorText, Working } from "./status";

const MAX_NUMBERS = 2000;

const jobs = new Map<string, Job>();

export function clearAnswers(): void {
  for (const job of jobs.values()) job.clear();
}

type Blanks = Record<string, string>;
/** The fields that every question about a scenario has. */
type Common = { file: string; play: object };

type QuestionProps = {
  name: string;
  verb: string;
  about: string;
  request: (blanks: Blanks, common: Common) => object | Promise<object>;
  /** Whether it is quick enough to be asked again after every edit. */
  isLive?: boolean;
  children?: ComponentChildren;
};

function Question({ name, verb, about, request, isLive, children }: QuestionProps): JSX.Element {
  const job = jobs.get(name) ?? new Job();
  jobs.set(name, job);
  const form = useRef<HTMLFormElement>(null);
  const run = () => {
    const [current, asked] = [files.peek(), subject.peek()];
    const blanks = Object.fromEntries(new FormData(form.current ?? undefined)) as Blanks;
    job.start(current, asked, async (options) => ask(current, name, await request(blanks, JSON.parse(asked)), options));
  };
  useEffect(() => {
    const timer = isLive ? setTimeout(run, 100) : undefined;
    return () => clearTimeout(timer);
  }, [isLive && files.value, isLive && subject.value]);
  return (
    <>
      <form
        class="question"
        ref={form}
        onChange={isLive ? run : undefined}
        onSubmit={(event) => {
          event.preventDefault();
          run();
        }}
      >
        {children}
        {job.isRunning.value ? (
          <Working job={job} />
        ) : (
          <button type="submit" class="primary">
            {verb}
          </button>
        )}
      </form>
      <ErrorText text={job.error.value} />
      {job.answer.value ? <Report job={job} name={name} /> : <p class="about">{about}</p>}
    </>
  );
}

function Pick({ name, label, options }: { name: string; label: string; options: string[] }): JSX.Element {
  return (
    <select name={name} aria-label={label}>
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

/** The blanks for a number of the game and a range around its value. */
function Range({ scenario }: Description): JSX.Element {
  const numbers = numbersOf(scenario).slice(0, MAX_NUMBERS);
  const chosen = numbers.find(({ path }) => labelOf(path) === labelOf(touchedNumber.value ?? [])) ?? numbers[0];
  const [value, key] = [chosen?.value ?? 1, JSON.stringify(chosen?.path)];
  const whole = Number.isInteger(value) ? Math.round : tidy;
  const ends = [whole(value / 2), Number.isInteger(value) ? Math.max(value * 2, value + 4) : tidy(value * 1.5)].sort(
    (a, b) => a - b,
  );
  return (
    <>
      <select
        name="path"
        aria-label="The number to vary"
        value={key}
        onChange={(event) => (touchedNumber.value = JSON.parse(event.currentTarget.value))}
      >
        {numbers.map(({ path }) => (
          <option key={labelOf(path)} value={JSON.stringify(path)}>
            {labelOf(path)}
          </option>
        ))}
      </select>
      from{" "}
      <input key={`low ${key}`} name="low" aria-label="From" type="number" step="any" required defaultValue={ends[0]} />
      to{" "}
      <input key={`high ${key}`} name="high" aria-label="To" type="number" step="any" required defaultValue={ends[1]} />
    </>
  );
}

async function vary({ path = "[]", low, high }: Blanks): Promise<string[]> {
  return [`${await editorWorker.call(files.peek(), "path", { parts: JSON.parse(path) })}=${low}..${high}`];
}

export const Replay = (): JSX.Element => (
  <Question
    name="run"
    verb="Watch"
    about="One battle, turn by turn."
    isLive
    request={({ battle }, common) => ({ ...common, battle: Number(battle) })}
  >
    Battle number <input name="battle" aria-label="Battle number" type="number" min={0} defaultValue={0} />
  </Question>
);

export const Odds = (): JSX.Element => (
  <Question
    name="odds"
    verb="Work out the exact odds"
    about="Follows every way that the dice can fall, so the answer has no margin of error. It suits duels and small fights; for a large one it gives up and says so."
    request={(_, common) => common}
  />
);

export const Sweep = (game: Description): JSX.Element => (
  <Question
    name="sweep"
    verb="Sweep"
    about="Draws the win rate at each value of one number, to show where the cliffs and the plateaus are."
    request={async (blanks, common) => ({ ...common, team: blanks.team, vary: await vary(blanks) })}
  >
    How often does <Pick name="team" label="Team" options={game.teams} /> win, with <Range {...game} />
  </Question>
);

export const Tune = (game: Description): JSX.Element => (
  <Question
    name="tune"
    verb="Tune"
    about="Finds the value of one number that gives the win rate you want. One click then writes it into the game."
    request={async (blanks, { file, play }) => ({
      files: [file],
      play,
      team: blanks.team,
      target: Number(blanks.target) / 100,
      vary: await vary(blanks),
    })}
  >
    Make <Pick name="team" label="Team" options={game.teams} /> win
    <span>
      <input
        name="target"
        aria-label="Target win rate"
        type="number"
        min={0}
        max={100}
        step="any"
        required
        defaultValue={50}
      />
      %
    </span>
    by changing <Range {...game} />
  </Question>
);

const RANKINGS = {
  stats: "a point of each stat for",
  items: "each item for",
  gear: "each set of gear for",
  without: "doing without each ability and item, for",
  options: "each option of the choice",
};

/** The names of the choices among a scenario's actions, however deep. */
function choicesIn(data: unknown): string[] {
  if (!data || typeof data !== "object") return [];
  const { type, from, name = from } = data as { type?: string; from?: string; name?: string };
  const own = name && (type === "Choose" || type === "Reward") ? [name] : [];
  return [...own, ...Object.values(data).flatMap(choicesIn)];
}

export function Rank({ scenario }: Description): JSX.Element {
  const kind = useSignal("stats");
  const subjects =
    kind.value === "options" ? [...new Set(choicesIn(scenario))] : charactersOf(scenario).map((it) => String(it.name));
  return (
    <Question
      name="rank"
      verb="Rank"
      about="Sorts stats, items, abilities or a run's rewards by how many wins each is worth."
      request={({ of = "" }, common) => ({ ...common, [kind.value]: of })}
    >
      Rank
      <select
        aria-label="What to rank"
        value={kind.value}
        onChange={(event) => (kind.value = event.currentTarget.value)}
      >
        {Object.entries(RANKINGS).map(([field, words]) => (
          <option key={field} value={field}>
            {words}
          </option>
        ))}
      </select>
      <Pick name="of" label="Whose" options={subjects} />
    </Question>
  );
}

export const Advice = ({ teams }: Description): JSX.Element => (
  <Question
    name="advise"
    verb="Advise"
    about="Has good players take over a team, to show how much better they do, and which lines of its tactics to change. It takes a minute or more."
    request={({ team }, common) => ({ ...common, team })}
  >
    What would a good player do as <Pick name="team" label="Team" options={teams} />
  </Question>
);

export const Matchups = (): JSX.Element => (
  <Question
    name="matchups"
    verb="Play them all"
    about="Has every class fight every other. With teams, it also finds the metagame: which teams good players would bring."
    request={({ size, play }) => ({ rules: scenarioFile.peek(), play, teams: Number(size) || undefined })}
  >
    Every class against every other, in
    <select name="size" aria-label="Size of the teams">
      <option value="">duels</option>
      <option value="2">teams of 2</option>
      <option value="3">teams of 3</option>
    </select>
    played by <Pick name="play" label="Who plays" options={["tactics", "random", "trained", "search"]} />
  </Question>
);
