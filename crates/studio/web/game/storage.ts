// Keeps games in the browser. A game is stored from its first edit on.
//
// Each stored game has a revision. A tab writes only over the revision that it has read, so if another tab has written
// in between, this tab's work becomes a game of its own.

import { effect, signal } from "@preact/signals";
import { type DBSchema, openDB } from "idb";
import type { Files } from "../engine/protocol";
import { dismiss, messageOf, tell } from "../notices";
import { files, gameName, open, scenarioFile } from "./game";

export type StoredGame = {
  id: string;
  revision: number;
  name: string;
  files: Files;
  scenario: string;
  savedAt: number;
};

interface Schema extends DBSchema {
  games: { key: string; value: StoredGame };
}

export const saveState = signal<"unedited" | "saving" | "saved" | "failed">("unedited");

const connect = async () =>
  openDB<Schema>("skirmish-studio", 1, {
    upgrade: (database) => database.createObjectStore("games", { keyPath: "id" }),
  });
let connection: ReturnType<typeof connect> | undefined;
const database = () => {
  connection ??= connect();
  return connection;
};

/** Where the open game is stored, and what was last opened or handed over to be stored. */
type Slot = { id: string; revision: number; name: string; files: Files; scenario?: string };

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let slot: Slot | undefined;
let saving: Promise<void> = Promise.resolve();

/** The stored games, the latest first. */
export async function storedGames(): Promise<StoredGame[]> {
  try {
    return (await (await database()).getAll("games")).sort((a, b) => b.savedAt - a.savedAt);
  } catch (error) {
    reportFailure(error);
    return [];
  }
}

/** Opens a game that is not stored, such as a template or a link's. It replaces none that is. */
export function openNew(name: string, opened: Files, scenario?: string): void {
  slot = { id: newId(), revision: 0, name, files: opened };
  saveState.value = "unedited";
  open(name, opened, scenario);
}

export function openStored(game: StoredGame): void {
  slot = { ...game };
  saveState.value = "saved";
  history.replaceState(game.id, "");
  open(game.name, game.files, game.scenario);
}

/** The game that this tab had before a reload, or else the latest. */
export async function lastGame(): Promise<StoredGame | undefined> {
  const games = await storedGames();
  return games.find((game) => game.id === history.state) ?? games[0];
}

export async function deleteGame(id: string): Promise<void> {
  await (await database()).delete("games", id);
  if (slot?.id === id) [slot.revision, saveState.value] = [0, "unedited"];
}

/** Stores the open game now, edited or not. */
export function keep(): void {
  const own = slot;
  if (!own) return;
  [own.name, own.files, own.scenario, saveState.value] = [gameName.peek(), files.peek(), scenarioFile.peek(), "saving"];
  const mine = saving
    .then(() => write(own))
    .then(() => {
      dismiss("storage");
      if (saving === mine && own === slot) saveState.value = "saved";
    })
    .catch((error) => {
      saveState.value = "failed";
      reportFailure(error);
    });
  saving = mine;
}

async function write(own: Slot): Promise<void> {
  const transaction = (await database()).transaction("games", "readwrite");
  const written = async () => {
    const stored = await transaction.store.get(own.id);
    if (stored && stored.revision !== own.revision) {
      [own.id, own.name] = [newId(), `${own.name} (second tab)`];
      if (own === slot) gameName.value = own.name;
      tell("tabs", `Another tab has changed this game too. Both are kept: this one is now “${own.name}”.`);
    }
    await transaction.store.put({ scenario: "", ...own, revision: own.revision + 1, savedAt: Date.now() });
  };
  await Promise.all([written(), transaction.done]);
  own.revision += 1;
  // A reload then opens this game, and not the link that it may have come from.
  if (own === slot) history.replaceState(own.id, "", location.href.split("#")[0]);
}

function reportFailure(error: unknown): void {
  const cause =
    error instanceof Error && error.name === "QuotaExceededError" ? "its storage is full" : messageOf(error);
  tell("storage", `This browser will not keep your game (${cause}). Use Download to keep your work.`, true);
}

export function storeAfterEachEdit(): void {
  effect(() => {
    const [name, current, scenario] = [gameName.value, files.value, scenarioFile.value];
    const hasOtherScenario = slot?.scenario !== undefined && scenario !== slot.scenario;
    if (slot && (name !== slot.name || current !== slot.files || hasOtherScenario)) keep();
  });
  addEventListener("beforeunload", (event) => {
    if (saveState.peek() === "saving" || saveState.peek() === "failed") event.preventDefault();
  });
}
