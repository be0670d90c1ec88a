// A job's progress, and its error.

import type { JSX } from "preact";
import type { Job } from "../../answers/job";
import { files } from "../../game/game";
import { grouped } from "../format";
import { showPlace } from "../selection";

export function Working({ job }: { job: Job }): JSX.Element | null {
  if (!job.isRunning.value) return null;
  const { unit, done = 0, total } = job.progress.value ?? {};
  return (
    <span class="working">
      {total ? <progress max={total} value={done} /> : <progress />}
      <small>{unit === "practice" ? "practising" : unit && `${grouped(done)} ${unit}`}</small>
      <button type="button" onClick={() => job.stop()}>
        Stop
      </button>
    </span>
  );
}

/** An error as the command line words it, with a way to its place. */
export function ErrorText({ text }: { text: string | undefined }): JSX.Element | null {
  if (!text) return null;
  const [, file = "", line, column] = text.match(/^ *--> (.*):(\d+):(\d+)$/m) ?? [];
  return (
    <div class="error" role="alert">
      <pre>{text}</pre>
      {files.value.has(file) && (
        <button type="button" onClick={() => showPlace(file, Number(line), Number(column))}>
          Show me
        </button>
      )}
    </div>
  );
}
