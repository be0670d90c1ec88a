// The script of a worker: it holds one instance of the engine, and carries out one call at a time.

import { Worker as Engine, initSync } from "engine";
import type { FromWorker, ToWorker } from "./protocol";

const send = (message: FromWorker) => postMessage(message);
Object.assign(globalThis, { reportNews: (json: string) => send({ news: JSON.parse(json) }) });

let engine: Engine;

self.onmessage = ({ data: { module, files, call } }: MessageEvent<ToWorker>) => {
  try {
    if (module) {
      initSync({ module });
      engine = Engine.start();
    }
    if (files) {
      engine.clear_files();
      for (const [name, bytes] of files) engine.add_file(name, bytes);
    }
    const result = JSON.parse(engine.call(JSON.stringify(call)));
    send({ result: call.call === "edit" ? result.map((name: string) => [name, engine.edited_file(name)]) : result });
  } catch (error) {
    // The engine throws texts. Anything else has ended the instance.
    send(typeof error === "string" ? { refusal: error } : { crash: String(error) });
  }
};
