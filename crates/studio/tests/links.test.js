// A zip with random damage is refused with an error, or gives files with safe names. FUZZ_SECONDS makes it go on longer.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const entryPoints = [fileURLToPath(new URL("../web/game/archive.ts", import.meta.url))];
const [{ text }] = buildSync({ entryPoints, bundle: true, write: false, format: "esm" }).outputFiles;
const { filesOfZip, gameOfLink, linkOf, zipOf } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

globalThis.location = { href: "" };
const read = (name) => new Uint8Array(readFileSync(new URL(`../../../assets/starter/${name}`, import.meta.url)));
const files = new Map(["rules.ron", "battle.ron"].map((name) => [name, read(name)]));

let state = 1;
const below = (bound) => {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
};

function attempt(work) {
  try {
    return work();
  } catch (error) {
    assert(error instanceof Error && error.message);
  }
}

test("damage to a link or a zip is refused, or does no harm", () => {
  const [link, zip] = [linkOf("Game", files, "battle.ron"), zipOf(files)];
  assert.deepEqual(gameOfLink(link).files, files);
  const until = Date.now() + 1000 * Number(process.env.FUZZ_SECONDS ?? 0);
  for (let round = 0; round < 2000 || Date.now() < until; round++) {
    const place = below(link.length);
    const changed = link.slice(0, place) + String.fromCharCode(below(128)) + link.slice(place + below(3));
    assert.deepEqual(attempt(() => gameOfLink(changed).files) ?? files, files);

    // The zip's directory, at its end, says how much there is to unpack.
    const damaged = zip.slice();
    for (let count = below(6); count >= 0; count--)
      damaged[zip.length - 1 - below(round % 2 ? 140 : zip.length)] = below(256);
    for (const [name, bytes] of attempt(() => filesOfZip(damaged)) ?? []) {
      assert(!/^\/|(^|\/)\.\./.test(name) && bytes.length <= 64 << 20, name);
    }
  }
});

test("a zip that would unpack to too much is refused", () => {
  assert.throws(() => filesOfZip(zipOf(new Map([["a.ron", new Uint8Array((64 << 20) + 1)]]))), /past the limit/);
});
