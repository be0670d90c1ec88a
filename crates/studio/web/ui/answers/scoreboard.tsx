// The answer that is always in view: how often each team wins, beside how often it did before the last edit.

import type { JSX } from "preact";
import { battles, before, figures, liveJob, pickedPlayers, runAgain, subject } from "../../answers/live";
import { files } from "../../game/game";
import { grouped, percent, teamStyle } from "../format";
import { ErrorText, Working } from "./status";

const MAX_TEAMS = 8;
const PLAYERS = {
  "": "as written",
  tactics: "by its tactics",
  random: "at random",
  trained: "as a trained player",
  search: "by a search",
  best: "perfectly",
};

function PlayerPicker({ team }: { team: string }): JSX.Element {
  const pick = (player: string) => {
    pickedPlayers.value = new Map([...new Map(pickedPlayers.value).set(team, player)].filter(([, it]) => it));
  };
  return (
    <select
      class="quiet"
      aria-label={`Who plays ${team}`}
      value={pickedPlayers.value.get(team) ?? ""}
      onChange={(event) => pick(event.currentTarget.value)}
    >
      {Object.entries(PLAYERS).map(([player, words]) => (
        <option key={player} value={player}>
          plays {words}
        </option>
      ))}
    </select>
  );
}

export function Scoreboard(): JSX.Element {
  const shown = figures.value;
  const isStale = shown !== undefined && (shown.files !== files.value || shown.subject !== subject.value);
  const isIdle = !liveJob.isRunning.value;
  const answer = liveJob.answer.value;
  const isStopped =
    isIdle &&
    !liveJob.error.value &&
    !isStale &&
    shown &&
    (answer?.files !== shown.files || answer.subject !== shown.subject);
  const teams = Object.keys(shown?.sim.teams ?? {});
  const unwon = shown ? shown.sim.draws + shown.sim.timeouts + shown.sim.undecided : 0;
  return (
    <section
      class="scoreboard"
      aria-label="Win rates"
      data-state={isStale ? "stale" : isIdle && shown ? "done" : "running"}
    >
      <div class={isStale && isIdle ? "rates stale" : "rates"}>
        {Object.entries(shown?.sim.teams ?? {})
          .slice(0, MAX_TEAMS)
          .map(
            ([
              team,
              {
                win_rate,
                interval: [low, high],
              },
            ]) => {
              const earlier = before.value?.teams[team]?.win_rate;
              return (
                <div key={team} class="rate" style={teamStyle(teams, team)}>
                  <div class="who">
                    <b>{team}</b>
                    <PlayerPicker team={team} />
                  </div>
                  <div class="track" aria-hidden="true">
                    <i class="fill" style={{ width: percent(win_rate) }} />
                    <i class="interval" style={{ left: percent(low), width: percent(high - low) }} />
                    {earlier !== undefined && <i class="earlier" style={{ left: percent(earlier) }} />}
                  </div>
                  <div class="figure">
                    <output aria-live="off" aria-label={`Win rate of ${team}`}>
                      {percent(win_rate)}
                    </output>
                    <small title="The 95% interval">
                      {percent(low)} to {percent(high)}
                    </small>
                    {earlier !== undefined && <small class="was">was {percent(earlier)}</small>}
                  </div>
                </div>
              );
            },
          )}
      </div>
      <div class="row footing">
        {shown && (
          <small>
            {isStale && isIdle && liveJob.error.value && <b class="badge">Stale: the last good result</b>}
            {isStopped && <b class="badge">Stopped</b>}
            Wins in {grouped(shown.sim.battles)} battles, of {shown.sim.rounds.mean.toFixed(1)} rounds on average.
            {unwon > 0 && ` Nobody wins ${grouped(unwon)}.`}
          </small>
        )}
        <Working job={liveJob} />
        {isIdle && (isStopped || isStale || !shown) && !liveJob.error.value && (
          <button type="button" onClick={runAgain}>
            Run
          </button>
        )}
        <select
          class="quiet"
          aria-label="Battles"
          value={battles.value ?? ""}
          onChange={(event) => (battles.value = Number(event.currentTarget.value) || undefined)}
        >
          <option value="">Quick</option>
          {[1e5, 1e6, 1e7].map((count) => (
            <option key={count} value={count}>
              {grouped(count)} battles
            </option>
          ))}
        </select>
      </div>
      <ErrorText text={liveJob.error.value} />
    </section>
  );
}
