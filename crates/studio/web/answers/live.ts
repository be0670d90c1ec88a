// The answer that follows every edit: a `sim` of the scenario.

import { computed, effect, signal } from "@preact/signals";
import type { CallOptions } from "../engine/engine-worker";
import type { Files, Sim } from "../engine/protocol";
import { ask, simOnAllCores } from "../engine/workers";
import { description } from "../game/edits";
import { files, opening, past, scenarioFile } from "../game/game";
import { Job } from "./job";

/** Typing is left this long to go on, before its result is worked out. */
const PAUSE_MILLISECONDS = 60;

/** The players that the user has picked, by team. */
export const pickedPlayers = signal<ReadonlyMap<string, string>>(new Map());
/** The battles that the user has asked for, in place of the usual number. */
export const battles = signal<number>();

const playersJson = computed(() => {
  const teams = description.value?.teams ?? [];
  return JSON.stringify(Object.fromEntries([...pickedPlayers.value].filter(([team]) => teams.includes(team))));
});

/** The fields that every question has, as JSON: the scenario, and who plays it. */
export const subject = computed(() => `{"file":${JSON.stringify(scenarioFile.value)},"play":${playersJson.value}}`);

export const liveJob = new Job();
/** The latest figures, whole or not, with the files that they are of. */
export const figures = signal<{ sim: Sim; files: Files; subject: string }>();
/** The figures from before the last edit. */
export const before = signal<Sim>();

const known = new WeakMap<Files, { sim: Sim; subject: string }>();

function run(current: Files, asked: string, count: number | undefined): void {
  const show = (sim: Sim) => {
    const earlier = past.peek().map((state) => known.get(state));
    before.value = earlier.findLast((it) => it?.subject === asked)?.sim;
    figures.value = { sim, files: current, subject: asked };
    known.set(current, { sim, subject: asked });
  };
  const work = async (options: CallOptions) => {
    let reply = await ask(current, "sim", JSON.parse(asked), options);
    show(JSON.parse(reply.json));
    if (count) {
      reply = await simOnAllCores(current, { ...JSON.parse(asked), battles: count }, options);
      show(JSON.parse(reply.json));
    }
    return reply;
  };
  liveJob.start(current, asked, work, show);
}

export const runAgain = (): void => run(files.peek(), subject.peek(), battles.peek());

export function answerAfterEachEdit(): void {
  effect(() => {
    opening.value;
    liveJob.clear();
    [figures.value, before.value, pickedPlayers.value, battles.value] = [undefined, undefined, new Map(), undefined];
  });
  let isDue = false;
  effect(() => {
    [files.value, subject.value, battles.value];
    // A drag goes on for seconds, so the first edit of a burst sets the time.
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      runAgain();
    }, PAUSE_MILLISECONDS);
  });
}
