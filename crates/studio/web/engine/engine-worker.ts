// The page's handle on one worker.

import type { Calls, Files, FromWorker, News, ToWorker } from "./protocol";

const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

/** The engine, compiled once for all workers. The page has it gzipped, in Base64. */
const compiled: Promise<WebAssembly.Module> = (async () => {
  const text = atob(document.getElementById("engine")?.textContent ?? "");
  const gzipped = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  const bytes = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
})();

export type CallOptions = { onNews?: (news: News) => void; signal?: AbortSignal };

/** Carries out calls in order. A worker cannot be interrupted, so one that is stopped or has crashed is replaced. */
export class EngineWorker {
  #worker = new Worker(script);
  #hasModule = false;
  #files: Files | undefined;
  #queue: Promise<unknown> = compiled;

  call<K extends keyof Calls>(files: Files, call: K, fields: Calls[K][0], options: CallOptions = {}) {
    const result = this.#queue.then(async () => this.#send(await compiled, files, { call, ...fields }, options));
    this.#queue = result.catch(() => {});
    return result as Promise<Calls[K][1]>;
  }

  #send(module: WebAssembly.Module, files: Files, call: ToWorker["call"], { onNews, signal }: CallOptions) {
    signal?.throwIfAborted();
    let panic: string | undefined;
    const finished = new AbortController();
    return new Promise((resolve, reject) => {
      const replace = (reason: unknown) => {
        this.#worker.terminate();
        [this.#worker, this.#hasModule, this.#files] = [new Worker(script), false, undefined];
        reject(reason);
      };
      signal?.addEventListener("abort", () => replace(signal.reason), { signal: finished.signal });
      this.#worker.onerror = (event) => replace(new Error(crashMessage(event.message, panic)));
      this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("news" in data) {
          panic ??= data.news.panic;
          onNews?.(data.news);
        } else if ("result" in data) resolve(data.result);
        else if ("refusal" in data) reject(new Error(data.refusal));
        else replace(new Error(crashMessage(data.crash, panic)));
      };
      const message: ToWorker = {
        call,
        module: this.#hasModule ? undefined : module,
        files: files === this.#files ? undefined : files,
      };
      [this.#hasModule, this.#files] = [true, files];
      this.#worker.postMessage(message);
    }).finally(() => finished.abort());
  }
}

function crashMessage(cause: string, panic: string | undefined): string {
  // Rust ends without a panic when it gets no more memory.
  const what = panic ? `has met a fault in Skirmish (${panic})` : `has stopped, most likely out of memory (${cause})`;
  return `A worker ${what}, and has been replaced. Ask a smaller question, or use the command line.`;
}
