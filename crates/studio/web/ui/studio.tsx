// The whole page: its bar, its panes and its notices.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { download, linkOf, zipOf } from "../game/archive";
import { scenariosIn } from "../game/files";
import { files, future, gameName, past, redo, scenarioFile, undo } from "../game/game";
import { saveState } from "../game/storage";
import { dismiss, notices, tell } from "../notices";
import { AnswerPane } from "./answer-pane";
import { Scoreboard } from "./answers/scoreboard";
import { EditorPane } from "./editor-pane";
import { Gallery } from "./gallery";
import { Tutorial } from "./tutorial";

/** Chrome opens no longer address. */
const MAX_LINK_LENGTH = 2_000_000;
const SAVE_STATES = { unedited: "", saving: "Saving…", saved: "Kept in this browser", failed: "Not kept" };

async function share(): Promise<void> {
  const link = linkOf(gameName.value, files.value, scenarioFile.value);
  if (link.length > MAX_LINK_LENGTH)
    return tell("share", "This game is too large for a link. Use Download, and send the zip.", true);
  try {
    await navigator.clipboard.writeText(link);
    const reach =
      location.protocol === "file:"
        ? " This studio is a file on your disk, so others must put their own studio's address before the #."
        : "";
    tell("share", `A link that holds the whole game has been copied.${reach}`);
  } catch {
    tell("share", `Copy this link, which holds the whole game:\n${link}`);
  }
}

function ScenarioPicker(): JSX.Element | null {
  const scenarios = [...new Set([...scenariosIn(files.value), scenarioFile.value])];
  return scenarios.length < 2 ? null : (
    <select
      aria-label="Scenario"
      value={scenarioFile.value}
      onChange={(event) => (scenarioFile.value = event.currentTarget.value)}
    >
      {scenarios.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Notices(): JSX.Element {
  return (
    <div class="notices">
      {notices.value.map(({ topic, text, isError }) => (
        <div key={topic} class={isError ? "notice bad" : "notice"} role={isError ? "alert" : "status"}>
          <pre>{text}</pre>
          <button type="button" class="quiet" aria-label="Dismiss" onClick={() => dismiss(topic)}>
            ✕
          </button>
        </div>
      ))}
    </div>
  );
}

export function Studio(): JSX.Element {
  const [hasGallery, hasTutorial] = [useSignal(false), useSignal(false)];
  return (
    <>
      <header>
        <h1>Skirmish</h1>
        <button type="button" onClick={() => (hasGallery.value = true)}>
          Games
        </button>
        <input
          class="name"
          aria-label="Name of the game"
          maxLength={100}
          value={gameName.value}
          onInput={(event) => (gameName.value = event.currentTarget.value)}
        />
        <ScenarioPicker />
        <small class="save-state">{SAVE_STATES[saveState.value]}</small>
        <button type="button" class="quiet" disabled={past.value.length === 0} onClick={undo}>
          Undo
        </button>
        <button type="button" class="quiet" disabled={future.value.length === 0} onClick={redo}>
          Redo
        </button>
        <button type="button" class="quiet" onClick={share}>
          Share
        </button>
        <button
          type="button"
          class="quiet"
          onClick={() => download(`${gameName.value || "game"}.zip`, zipOf(files.value))}
        >
          Download
        </button>
        <button type="button" aria-pressed={hasTutorial.value} onClick={() => (hasTutorial.value = !hasTutorial.value)}>
          Tutorial
        </button>
      </header>
      <main class={hasTutorial.value ? "with-tutorial" : undefined}>
        {hasTutorial.value && <Tutorial onClose={() => (hasTutorial.value = false)} />}
        <Scoreboard />
        <EditorPane />
        <AnswerPane />
      </main>
      {hasGallery.value && <Gallery onClose={() => (hasGallery.value = false)} />}
      <Notices />
    </>
  );
}
