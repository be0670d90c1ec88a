// The pane with the win rates, and under them the other questions.

import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { liveJob } from "../answers/live";
import { description } from "../game/edits";
import { opening } from "../game/game";
import { Play } from "./answers/play";
import { Advice, clearAnswers, Matchups, Odds, Rank, Replay, Sweep, Tune } from "./answers/questions";
import { Report } from "./answers/report";
import { questionTab } from "./selection";
import { Tabs } from "./tabs";

const QUESTIONS = {
  report: ["Why", () => <Report job={liveJob} name="sim" />],
  replay: ["Watch", Replay],
  play: ["Play", Play],
  sweep: ["Sweep", Sweep],
  tune: ["Tune", Tune],
  rank: ["Rank", Rank],
  advice: ["Advice", Advice],
  matchups: ["Matchups", Matchups],
  odds: ["Exact odds", Odds],
} as const;

export function AnswerPane(): JSX.Element {
  useSignalEffect(() => {
    opening.value;
    clearAnswers();
  });
  const [, Question] = QUESTIONS[questionTab.value as keyof typeof QUESTIONS];
  return (
    <section class="pane answer-pane" aria-label="Questions">
      <div class="tab-row">
        <Tabs
          label="Questions"
          tabs={Object.entries(QUESTIONS).map(([id, [title]]) => [id, title])}
          selected={questionTab}
        />
      </div>
      <div class="pane-body" role="tabpanel">
        {description.value && <Question key={opening.value} {...description.value} />}
      </div>
    </section>
  );
}
