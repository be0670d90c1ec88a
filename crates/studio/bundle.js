// Puts the page, its scripts and the engine into one HTML file. `build` runs this once it has made the engine.

import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const OUT = "../../target/studio";
const common = { bundle: true, minify: true, write: false, target: "es2022", logLevel: "error" };

const worker = await build({ ...common, entryPoints: ["web/engine/worker.ts"], format: "iife" });
const page = await build({
  ...common,
  entryPoints: ["web/main.tsx"],
  format: "esm",
  outdir: OUT,
  loader: { ".md": "text" },
  define: { WORKER_SCRIPT: JSON.stringify(worker.outputFiles[0].text) },
});
const output = (ending) => page.outputFiles.find((file) => file.path.endsWith(ending)).text;
const parts = {
  style: output(".css"),
  // In a script, this would begin a comment that hides the closing tag.
  script: output(".js").replaceAll("<!--", "\\x3c!--"),
  engine: gzipSync(readFileSync(`${OUT}/engine/engine_bg.wasm`), { level: 9 }).toString("base64"),
};
const html = readFileSync("web/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
writeFileSync(`${OUT}/skirmish.html`, html);
console.log(`Wrote target/studio/skirmish.html, ${(Buffer.byteLength(html) / 1e6).toFixed(1)} MB.`);
