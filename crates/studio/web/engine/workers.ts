// The workers: one for each core for the lab's questions, and one that keeps the editor quick whatever those are doing.

import { type CallOptions, EngineWorker } from "./engine-worker";
import type { Files, Reply } from "./protocol";

export const CORES = Math.min(Math.max(navigator.hardwareConcurrency || 2, 2), 16);

/** It edits files and runs the language server. Its calls are short. */
export const editorWorker = new EngineWorker();

const idle = [new EngineWorker()];
const waiting: ((worker: EngineWorker) => void)[] = [];
let started = idle.length;

function take(): EngineWorker | Promise<EngineWorker> {
  if (idle.length === 0 && started < CORES) {
    started += 1;
    return new EngineWorker();
  }
  return idle.shift() ?? new Promise((resolve) => waiting.push(resolve));
}

/** Asks one of the lab's requests, on the next worker that is free. */
export async function ask(files: Files, name: string, request: object, options: CallOptions): Promise<Reply> {
  const worker = await take();
  try {
    return await worker.call(files, "ask", { name, request }, options);
  } finally {
    (waiting.shift() ?? ((free) => idle.push(free)))(worker);
  }
}

/** Asks for a `sim` in one part for each core, and merges the parts into what one `sim` would have given. */
export async function simOnAllCores(files: Files, sim: { battles: number }, { onNews, signal }: CallOptions) {
  const done = new Array<number>(CORES).fill(0);
  const part = async (_: number, place: number) => {
    const options: CallOptions = {
      signal,
      onNews: ({ progress }) => {
        if (progress?.unit !== "battles") return;
        done[place] = progress.done;
        onNews?.({ progress: { unit: "battles", done: done.reduce((a, b) => a + b), total: sim.battles } });
      },
    };
    const { json } = await ask(files, "shard", { sim, part: place + 1, parts: CORES }, options);
    return [`part-${place + 1}.json`, new TextEncoder().encode(json)] as const;
  };
  const parts = new Map(await Promise.all(done.map(part)));
  return ask(parts, "merge", { files: [...parts.keys()] }, { signal });
}
