// The dialog with the user's games and the templates.

import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Template } from "../engine/protocol";
import { filesOfUpload } from "../game/archive";
import { filesOfTexts, scenariosIn } from "../game/files";
import { commit, files } from "../game/game";
import { deleteGame, keep, openNew, openStored, type StoredGame, storedGames } from "../game/storage";
import { messageOf, tell } from "../notices";

export const templates = signal<Template[]>([]);

export const openTemplate = ({ name, files }: Template): void => openNew(name, filesOfTexts(files));

/** Files with a scenario are a new game. Others, such as a sheet, go into the open one. */
export async function openUploads(uploads: File[]): Promise<void> {
  try {
    const opened = await filesOfUpload(uploads);
    if (scenariosIn(opened).length === 0) {
      commit(new Map([...files.value, ...opened]));
      tell("upload", `Put into this game: ${[...opened.keys()].join(", ")}. Undo takes that back.`);
      return;
    }
    openNew(uploads[0]?.name.replace(/\.\w+$/, "") ?? "", opened);
    keep();
  } catch (error) {
    tell("upload", `Nothing was opened: ${messageOf(error)}.`, true);
  }
}

export function Gallery({ onClose }: { onClose: () => void }): JSX.Element {
  const [dialog, games] = [useRef<HTMLDialogElement>(null), useSignal<StoredGame[]>([])];
  const list = async () => {
    games.value = await storedGames();
  };
  useLayoutEffect(() => {
    // Not in a deferred effect, which could open the dialog after a quick choice has closed it.
    dialog.current?.showModal();
    list();
  }, []);
  const andClose = (work: () => unknown) => () => [work(), dialog.current?.close()];
  return (
    <dialog ref={dialog} class="gallery" aria-label="Games" onClose={onClose}>
      <div class="row">
        <h2>Games</h2>
        <label class="button">
          Open files or a zip
          <input
            type="file"
            multiple
            onChange={(event) => andClose(() => openUploads([...(event.currentTarget.files ?? [])]))()}
          />
        </label>
        <button type="button" class="quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          ✕
        </button>
      </div>
      {games.value.length > 0 && <h3>Yours, kept in this browser</h3>}
      <ul aria-label="Your games">
        {games.value.map((game) => (
          <li key={game.id}>
            <button type="button" class="tile" onClick={andClose(() => openStored(game))}>
              <b>{game.name}</b>
              <small>{new Date(game.savedAt).toLocaleString()}</small>
            </button>
            <button
              type="button"
              class="quiet delete"
              aria-label={`Delete ${game.name}`}
              onClick={() => confirm(`Delete ${game.name} for good?`) && deleteGame(game.id).then(list)}
            >
              ✕
            </button>
          </li>
        ))}
      </ul>
      <h3>Start from a template</h3>
      <ul aria-label="Templates">
        {templates.value.map((template, place) => (
          <li key={template.name}>
            <button
              type="button"
              class="tile"
              style={`--team: var(--series-${place % 6})`}
              onClick={andClose(() => openTemplate(template))}
            >
              <b>{template.name}</b>
              <small>{template.about}</small>
            </button>
          </li>
        ))}
      </ul>
    </dialog>
  );
}
