// The studio: `engine` runs the lab in workers, `game` holds the files, `answers` asks about them, and `ui` shows it all.

import { render } from "preact";
import { answerAfterEachEdit } from "./answers/live";
import { editorWorker } from "./engine/workers";
import { gameOfLink, isLink } from "./game/archive";
import { describeAfterEachEdit } from "./game/edits";
import { redo, undo } from "./game/game";
import { lastGame, openNew, openStored, storeAfterEachEdit } from "./game/storage";
import { messageOf, tell } from "./notices";
import { openTemplate, openUploads, templates } from "./ui/gallery";
import { Studio } from "./ui/studio";
import "./style/frame.css";
import "./style/editing.css";
import "./style/answers.css";

/** Opens the game in the page's address, and says whether there is one. */
function openLink(): boolean {
  if (!isLink(location.hash)) return false;
  try {
    const { name, files, scenario } = gameOfLink(location.hash);
    openNew(name, files, scenario);
    return true;
  } catch (error) {
    tell(
      "link",
      `This link cannot be opened: ${messageOf(error)}. Ask for it again, or for a zip. Your own games are untouched.`,
      true,
    );
    return false;
  }
}

function listen(): void {
  addEventListener("hashchange", openLink);
  addEventListener("keydown", (event) => {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    const isTyping = event.target instanceof HTMLInputElement && !event.target.matches(".number, [type=checkbox]");
    if ((key !== "z" && key !== "y") || isTyping) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const onDrop = (event: DragEvent) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    openUploads([...event.dataTransfer.files]);
  };
  // The text editor would otherwise take a dropped file as text to insert.
  addEventListener("drop", onDrop, { capture: true });
}

const root = document.getElementById("studio") as HTMLElement;
try {
  const [last, all] = await Promise.all([lastGame(), editorWorker.call(new Map(), "templates", {})]);
  templates.value = all;
  if (!openLink()) {
    if (last) openStored(last);
    else if (all[0]) openTemplate(all[0]);
  }
  describeAfterEachEdit();
  answerAfterEachEdit();
  storeAfterEachEdit();
  listen();
  root.replaceChildren();
  render(<Studio />, root);
} catch (error) {
  root.textContent = `The studio cannot start in this browser: ${messageOf(error)}`;
}
