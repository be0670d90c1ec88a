// A question that is being answered, or has been.

import { signal } from "@preact/signals";
import type { CallOptions } from "../engine/engine-worker";
import type { Files, Progress, Reply, Sim } from "../engine/protocol";
import { messageOf } from "../notices";

/** One question's latest reply, and the state of the work on the next. */
export class Job {
  /** It stays when a later try fails. `subject` says what else it depends on, besides the files. */
  readonly answer = signal<{ reply: Reply; files: Files; subject: string }>();
  readonly error = signal<string>();
  readonly isRunning = signal(false);
  readonly progress = signal<Progress>();
  #running: AbortController | undefined;

  /** Starts the work, in place of any that is under way. */
  async start(
    files: Files,
    subject: string,
    work: (options: CallOptions) => Promise<Reply>,
    onInterim?: (sim: Sim) => void,
  ) {
    this.stop();
    const own = new AbortController();
    [this.#running, this.isRunning.value] = [own, true];
    try {
      const reply = await work({
        signal: own.signal,
        onNews: ({ progress, interim }) => {
          this.error.value = undefined;
          if (progress) this.progress.value = progress;
          if (interim) onInterim?.(interim);
        },
      });
      if (own.signal.aborted) return;
      [this.answer.value, this.error.value] = [{ reply, files, subject }, undefined];
    } catch (error) {
      if (!own.signal.aborted) this.error.value = messageOf(error);
    } finally {
      if (this.#running === own) this.stop();
    }
  }

  stop(): void {
    this.#running?.abort();
    [this.#running, this.isRunning.value, this.progress.value] = [undefined, false, undefined];
  }

  clear(): void {
    this.stop();
    [this.answer.value, this.error.value] = [undefined, undefined];
  }
}
