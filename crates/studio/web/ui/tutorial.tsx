// The manual's tutorial, a step at a time. A step's example can be put into a game of its own.

import { signal } from "@preact/signals";
import { marked } from "marked";
import type { JSX } from "preact";
import text from "../../../../docs/tutorial.md";
import { filesOfTexts, withText } from "../game/files";
import { commit, files, gameName } from "../game/game";
import { openNew } from "../game/storage";
import { editorTab } from "./selection";

const GAME_NAME = "tutorial";

// Links lead to other pages of the manual, which the studio does not have.
const steps = text.replace(/\[([^\]\n]+)\]\([^)\s]+\)/g, "$1").split(/^(?=## )/m);
const place = signal(0);

function tryExample(example: string): void {
  if (gameName.value === GAME_NAME) commit(withText(files.value, "battle.ron", example));
  else openNew(GAME_NAME, filesOfTexts([["battle.ron", example]]));
  editorTab.value = "file:battle.ron";
}

export function Tutorial({ onClose }: { onClose: () => void }): JSX.Element {
  const step = steps[place.value] ?? "";
  const example = step.match(/^```ron\n([^`]*)^```/m)?.[1];
  return (
    <aside class="pane tutorial" aria-label="Tutorial">
      <div class="tab-row">
        <button type="button" disabled={place.value === 0} onClick={() => place.value--}>
          Back
        </button>
        <button type="button" disabled={place.value === steps.length - 1} onClick={() => place.value++}>
          Next
        </button>
        {example && (
          <button type="button" class="primary" onClick={() => tryExample(example)}>
            Try this step
          </button>
        )}
        <button type="button" class="quiet" aria-label="Close the tutorial" onClick={onClose}>
          ✕
        </button>
      </div>
      <article
        key={place.value}
        class="pane-body"
        dangerouslySetInnerHTML={{ __html: marked.parse(step, { async: false }) }}
      />
    </aside>
  );
}
