// A job's reply: the lab's own page, with buttons that apply its answers and save it.

import type { JSX } from "preact";
import type { Job } from "../../answers/job";
import { subject } from "../../answers/live";
import { download } from "../../game/archive";
import { applySettings } from "../../game/edits";
import { files } from "../../game/game";

export function Report({ job, name }: { job: Job; name: string }): JSX.Element | null {
  const answer = job.answer.value;
  if (!answer) return null;
  const { json, csv, page, applicable } = answer.reply;
  const isStale = answer.files !== files.value || answer.subject !== subject.value;
  const forms = Object.entries({ html: page, csv, json }).filter(([, contents]) => contents);
  return (
    <div class="report">
      <div class="row">
        {applicable.map(({ file, settings }, place) => (
          <button
            key={place}
            type="button"
            class="primary"
            disabled={isStale}
            title={settings.join("\n")}
            onClick={() => applySettings(file, settings)}
          >
            {name === "advise" ? `Apply change ${place + 1}` : `Apply ${settings.join(", ")}`}
          </button>
        ))}
        {isStale && !job.isRunning.value && <b class="badge">Stale: the game has changed since</b>}
        <span class="saving">
          {forms.map(([ending, contents]) => (
            <button
              key={ending}
              type="button"
              class="quiet"
              aria-label={`Save as ${ending.toUpperCase()}`}
              onClick={() => download(`${name}.${ending}`, contents ?? "")}
            >
              ↓ {ending.toUpperCase()}
            </button>
          ))}
        </span>
      </div>
      {/* A new frame for each page, since a frame's second page would become a step of the browser's Back button. */}
      <iframe
        key={json}
        title={`The result of ${name}`}
        sandbox="allow-scripts"
        srcdoc={page ?? ""}
        class={isStale ? "stale" : undefined}
      />
    </div>
  );
}
