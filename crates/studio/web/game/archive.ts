// A game as a zip, and as a link, whose fragment is that zip in Base64.

import { unzipSync, zipSync } from "fflate";
import type { Files } from "../engine/protocol";
import { isRon } from "./files";

const MAX_BYTES = 64 << 20;
const MAX_FILES = 1000;
const LINK_PREFIX = "#game=";
const GAME_FILE = /\.(ron|csv|tsv|xlsx|ods|json)$/i;

export function zipOf(files: Files): Uint8Array<ArrayBuffer> {
  return new Uint8Array(zipSync(Object.fromEntries(files), { level: 9, mtime: "2000-01-01" }));
}

/** The game's files in a zip. A folder that holds them all is left out of their names. */
export function filesOfZip(zip: Uint8Array): Files {
  let [bytes, count] = [0, 0];
  const entries = unzipSync(zip, {
    filter: ({ name, size, originalSize }) => {
      // A Mac adds hidden files, and a path must not lead out of the folder that it is unpacked into.
      if (!GAME_FILE.test(name) || /^[/\\]|:|(^|[/\\])(\.|__MACOSX)/.test(name)) return false;
      [bytes, count] = [bytes + Math.max(size, originalSize), count + 1];
      if (bytes > MAX_BYTES || count > MAX_FILES) throw new Error("it is past the limit of 64 MiB or 1,000 files");
      return true;
    },
  });
  const named = Object.entries(entries).map(([name, file]) => [name.replaceAll("\\", "/").normalize(), file] as const);
  const folder = named[0]?.[0].match(/^[^/]+\//)?.[0] ?? "";
  const start = named.every(([name]) => name.startsWith(folder)) ? folder.length : 0;
  return new Map(named.map(([name, file]) => [name.slice(start), file]));
}

/** The files that the user has picked or dropped, with each zip unpacked. */
export async function filesOfUpload(uploads: File[]): Promise<Files> {
  const files = new Map<string, Uint8Array>();
  for (const upload of uploads) {
    if (upload.size > MAX_BYTES) throw new Error(`${upload.name} is past the limit of 64 MiB`);
    const bytes = new Uint8Array(await upload.arrayBuffer());
    if (/\.zip$/i.test(upload.name)) for (const [name, file] of filesOfZip(bytes)) files.set(name, file);
    else if (GAME_FILE.test(upload.name)) files.set(upload.name.normalize(), bytes);
    else throw new Error(`${upload.name} is not a RON file, a sheet, a trained player or a zip`);
  }
  if (files.size === 0) throw new Error("there is no RON file or sheet in it");
  return files;
}

/** The digest tells a link with a changed character from a whole one, which a zip's reader does not. */
function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}

export function linkOf(name: string, files: Files, scenario: string): string {
  const base64 = btoa(Array.from(zipOf(files), (byte) => String.fromCharCode(byte)).join(""));
  const zip = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const details = new URLSearchParams({ name, scenario, digest: digestOf(zip) });
  return `${location.href.split("#")[0]}${LINK_PREFIX}${zip}&${details}`;
}

export const isLink = (fragment: string): boolean => fragment.startsWith(LINK_PREFIX);

export function gameOfLink(fragment: string): { name: string; files: Files; scenario?: string } {
  const parts = new URLSearchParams(fragment.slice(1));
  const [zip, scenario] = [parts.get("game") ?? "", parts.get("scenario") ?? ""];
  if (parts.get("digest") !== digestOf(zip)) throw new Error("it has been cut short or changed");
  const text = atob(zip.replaceAll("-", "+").replaceAll("_", "/"));
  const files = filesOfZip(Uint8Array.from(text, (character) => character.charCodeAt(0)));
  if (![...files.keys()].some(isRon)) throw new Error("it holds no game");
  const name = parts.get("name")?.slice(0, 100) || "Shared game";
  return { name, files, scenario: files.has(scenario) ? scenario : undefined };
}

export function download(name: string, contents: BlobPart): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(new Blob([contents])),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
