// Playing a battle oneself: pick an action, and then its target or its square.

import { effect, signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { subject } from "../../answers/live";
import { EngineWorker } from "../../engine/engine-worker";
import type { Choice, Description, Files, Screen, Sighting, Square } from "../../engine/protocol";
import { files, opening } from "../../game/game";
import { messageOf } from "../../notices";
import { Board, isAt, Token } from "../board";
import { percent, spaced, teamStyle } from "../format";
import { ErrorText } from "./status";

const MAX_LOG_LINES = 300;
/** What a pool without a maximum has for one. */
const NO_MAXIMUM = 1e12;

/** The battle so far. It keeps the files that it began with. */
type Battle = { files: Files; request: object; choices: number[]; screens: Screen[] };

const battle = signal<Battle>();
const busy = signal<AbortController>();
const error = signal<string>();
const hint = signal<string>();
let worker: EngineWorker | undefined;

effect(() => {
  opening.value;
  busy.peek()?.abort();
  [battle.value, error.value] = [undefined, undefined];
});

async function act(work: (worker: EngineWorker, options: { signal: AbortSignal }) => Promise<void>): Promise<void> {
  if (busy.value) return;
  const own = new AbortController();
  [busy.value, error.value, hint.value] = [own, undefined, undefined];
  try {
    worker ??= new EngineWorker();
    await work(worker, own);
  } catch (cause) {
    [battle.value, error.value] = [undefined, own.signal.aborted ? undefined : messageOf(cause)];
  }
  busy.value = undefined;
}

/** The same seed and choices give the same battle, so undoing is playing it again without the last choice. */
const playAgain = (from: Omit<Battle, "screens">) =>
  act(async (worker, options) => {
    battle.value = {
      ...from,
      screens: await worker.call(from.files, "play", { request: from.request, choices: from.choices }, options),
    };
  });

const choose = (now: Battle, choice: number) =>
  act(async (worker, options) => {
    const screen = await worker.call(now.files, "choose", { choice }, options);
    battle.value = { ...now, choices: [...now.choices, choice], screens: [...now.screens, screen] };
  });

const askForHint = (now: Battle, choices: Choice[]) =>
  act(async (worker, options) => {
    const [choice, value] = (await worker.call(now.files, "hint", {}, options)) ?? [-1, null];
    const reason =
      value === null ? "" : ` Its playouts came to ${value >= 0 && value <= 1 ? percent(value) : value.toFixed(1)}.`;
    hint.value = `A search would choose: ${choices[choice]?.label}.${reason}`;
  });

type FighterProps = { who: Sighting; style: string; isActive: boolean; onPick?: () => void };

function Fighter({ who, style, isActive, onPick }: FighterProps): JSX.Element {
  const [[, [health, most]] = ["", [0, 0]], ...pools] = Object.entries(who.vitals.pools);
  const texts = new Map(who.texts);
  const shown = pools.filter(([, [now, max]]) => (max === NO_MAXIMUM ? now !== 0 : max !== 0));
  return (
    <button
      type="button"
      class={`fighter${isActive ? " active" : ""}${health <= 0 ? " defeated" : ""}${onPick ? " marked" : ""}`}
      style={style}
      disabled={!onPick}
      onClick={onPick}
    >
      <span class="row">
        <b>{who.name}</b>
        <small>
          {health} / {most}
        </small>
      </span>
      <span class="track">
        <i class="fill" style={{ width: percent(Math.max(health / most, 0) || 0) }} />
      </span>
      <span class="chips">
        {who.in_reserve && <small>in reserve</small>}
        {shown.map(([pool, [now, max]]) => (
          <small key={pool}>{`${spaced(pool)} ${now}${max === NO_MAXIMUM ? "" : `/${max}`}`}</small>
        ))}
        {!isActive &&
          Object.keys(who.vitals.hand ?? {}).map((card) => (
            <small key={card} class="held">
              holds {card}
              {texts.has(card) && `: ${texts.get(card)}`}
            </small>
          ))}
        {Object.entries(who.vitals.statuses).map(([status, stacks]) => (
          <small key={status} class="status">
            {stacks > 1 ? `${status} ×${stacks}` : status}
            {texts.has(status) && `: ${texts.get(status)}`}
          </small>
        ))}
      </span>
    </button>
  );
}

function Table({ now, screen, teams }: { now: Battle; screen: Screen; teams: string[] }): JSX.Element {
  const picked = useSignal<string>();
  const choices = screen.choices.map((choice, place) => ({ ...choice, place }));
  const actions = Map.groupBy(
    choices.filter((it) => !it.is_walk),
    (it) => it.action,
  );
  const selected =
    picked.value ??
    (actions.size === 1 && choices.length > 1 && !choices.some((it) => it.is_walk)
      ? [...actions.keys()][0]
      : undefined);
  const open = selected === undefined ? choices.filter((it) => it.is_walk) : (actions.get(selected) ?? []);
  const make = (choice?: { place: number }) => choice && choose(now, choice.place);
  const standsAt = (square: Square) =>
    screen.characters.find((it) => isAt(it.at, square) && (it.vitals.pools.health?.[0] ?? 0) > 0);
  const choiceAt = (square: Square) =>
    open.find((it) =>
      it.square ? isAt(it.square, square) : it.target !== null && it.target === standsAt(square)?.name,
    );
  const unplayable = screen.tooltips.filter(
    (it) => it.kind === "card" && it.count > 0 && !actions.has(it.name) && !screen.topic,
  );
  const card = (name: string, own: typeof choices) => {
    const tooltip = screen.tooltips.find((it) => it.name === name);
    const cost = Object.entries(tooltip?.cost ?? {}).map(([pool, price]) => `${price} ${spaced(pool)}`);
    const [only] = own.length === 1 ? own : [];
    return (
      <button
        key={name}
        type="button"
        class="move"
        disabled={own.length === 0}
        aria-pressed={selected === name && !only}
        onClick={() => {
          if (only) make(only);
          else picked.value = picked.value === name ? undefined : name;
        }}
      >
        <b>
          {name}
          {tooltip?.kind === "card" && tooltip.count > 1 && ` ×${tooltip.count}`}
        </b>
        {cost.length > 0 && <small class="cost">{cost.join(", ")}</small>}
        <small>{own[0]?.text ?? tooltip?.text}</small>
        {only?.target && only.target !== screen.who && <small>→ {only.target}</small>}
        {own.length === 0 && <small>{spaced(tooltip?.refusal ?? "")}</small>}
      </button>
    );
  };
  const prompt = selected
    ? `${selected}: click a target.`
    : `${screen.who}${screen.topic ? `, ${screen.topic}` : ""}: pick a move${open.length > 0 ? ", or a square to walk to" : ""}.`;
  return (
    <>
      <div class={screen.map ? "fighters last" : "fighters"}>
        {[...Map.groupBy(screen.characters, (it) => it.team)].map(([team, members]) => (
          <div key={team}>
            {members.slice(0, 30).map((who) => {
              const choice = open.find((it) => it.target === who.name);
              return (
                <Fighter
                  key={who.name}
                  who={who}
                  style={teamStyle(teams, team)}
                  isActive={who.name === screen.who}
                  onPick={choice && (() => make(choice))}
                />
              );
            })}
          </div>
        ))}
      </div>
      {screen.map && (
        <Board
          rows={screen.map.rows}
          isHex={screen.map.grid.toLowerCase() === "hex"}
          content={(square) =>
            [standsAt(square)].map(
              (who) =>
                who && (
                  <Token
                    key={who.name}
                    name={who.name}
                    style={teamStyle(teams, who.team)}
                    isActive={who.name === screen.who}
                  />
                ),
            )[0]
          }
          isMarked={(square) => choiceAt(square) !== undefined}
          onPress={(square) => make(choiceAt(square))}
        />
      )}
      <p class="prompt" role="status">
        {screen.outcome
          ? screen.outcome.winner
            ? `The battle is won by ${screen.outcome.winner}.`
            : `The battle is over: ${screen.outcome.outcome}.`
          : (hint.value ?? prompt)}
      </p>
      <div class="moves">
        {[...actions].map(([name, own]) => card(name, own))}
        {unplayable.map(({ name }) => card(name, []))}
      </div>
    </>
  );
}

export function Play({ teams }: Description): JSX.Element {
  const [team, now] = [useSignal(teams[0]), battle.value];
  const screen = now?.screens.at(-1);
  const begin = () => {
    const request = { ...JSON.parse(subject.value), teams: [team.value], seed: Math.floor(Math.random() * 1e9) };
    playAgain({ files: files.value, request, choices: [] });
  };
  const lines = now?.screens.flatMap((it) => it.events).filter((event) => event.text) ?? [];
  return (
    <div class="play">
      <div class="question">
        Play as
        <select
          aria-label="Your team"
          value={team.value}
          onChange={(event) => (team.value = event.currentTarget.value)}
        >
          {teams.map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </select>
        <button type="button" class={now && !screen?.outcome ? undefined : "primary"} onClick={begin}>
          New battle
        </button>
        {now && screen && (
          <>
            <button
              type="button"
              disabled={now.choices.length === 0}
              onClick={() => playAgain({ ...now, choices: now.choices.slice(0, -1) })}
            >
              Take back
            </button>
            <button type="button" disabled={!screen.who} onClick={() => askForHint(now, screen.choices)}>
              Hint
            </button>
            {now.files !== files.value && <b class="badge">Your edits count from the next battle</b>}
          </>
        )}
        {busy.value && (
          <span class="working">
            <progress />
            <button type="button" onClick={() => busy.value?.abort()}>
              Stop
            </button>
          </span>
        )}
      </div>
      <ErrorText text={error.value} />
      {now && screen ? (
        <>
          <Table key={now.screens.length} now={now} screen={screen} teams={teams} />
          <ol class="log" aria-label="Log, the latest first">
            {lines
              .slice(-MAX_LOG_LINES)
              .toReversed()
              .map(({ id, event, text }) => (
                <li key={id} class={event === "round" ? "round" : undefined}>
                  {text}
                </li>
              ))}
          </ol>
        </>
      ) : (
        <p class="about">Feel the fight for yourself. The other teams play as the win rates above say.</p>
      )}
    </div>
  );
}
