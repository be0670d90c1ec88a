// A RON file in CodeMirror. It has no history of its own: undo is the game's, so that it takes in the forms' edits too.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isRon, withText } from "../../game/files";
import { commit, files } from "../../game/game";
import { dragNumber } from "../forms/drag-number";
import { wantedPlace } from "../selection";
import { goToDefinition, languageClient, ronColours, uriOf } from "./language";

/** After a pause this long, typing is a new step to undo. */
const UNDO_PAUSE_MILLISECONDS = 800;
const CHECK_PAUSE_MILLISECONDS = 200;

/** Marks a change that comes from the game, and so is no edit. */
const fromGame = Annotation.define<true>();

/** Dragging a number with Alt held changes it. */
const numberDragging = EditorView.domEventHandlers({
  pointerdown(event, view) {
    const offset = event.altKey ? view.posAtCoords(event) : null;
    if (offset === null) return false;
    const line = view.state.doc.lineAt(offset);
    const found = [...line.text.matchAll(/\d+(\.\d+)?/g)].find(
      (it) => line.from + it.index <= offset && offset <= line.from + it.index + it[0].length,
    );
    if (!found) return false;
    const from = line.from + found.index;
    let written = found[0];
    dragNumber(event, Number(written), (value) => {
      const changes = { from, to: from + written.length, insert: String(Math.max(value, 0)) };
      written = changes.insert;
      view.dispatch({ changes });
    });
    return true;
  },
});

/** The one stretch in which two texts differ, so that the cursor and the scrolling stay. */
function difference(old: string, text: string) {
  let [from, tail] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export function TextEditor({ name, text }: { name: string; text: string }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  useLayoutEffect(() => {
    let [burst, lastTyped] = [{}, 0];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onUpdate = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged) return;
      clearTimeout(timer);
      timer = setTimeout(() => languageClient.sync(), CHECK_PAUSE_MILLISECONDS);
      if (transactions.some((it) => it.annotation(fromGame))) return;
      if (Date.now() - lastTyped > UNDO_PAUSE_MILLISECONDS) burst = {};
      lastTyped = Date.now();
      commit(withText(files.peek(), name, state.doc.toString()), burst);
    });
    const view = new EditorView({
      doc: text,
      parent: holder.current ?? undefined,
      extensions: [
        [lineNumbers(), lintGutter(), highlightActiveLine(), bracketMatching(), closeBrackets(), autocompletion()],
        [indentUnit.of("    "), EditorView.contentAttributes.of({ "aria-label": name })],
        keymap.of([
          { key: "F12", run: goToDefinition },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...searchKeymap,
          ...lintKeymap,
        ]),
        isRon(name) ? [ronColours, numberDragging, languageClient.plugin(uriOf(name), "ron")] : [],
        onUpdate,
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [name]);
  useLayoutEffect(() => {
    const old = editor.current?.state.doc.toString() ?? text;
    if (old !== text) editor.current?.dispatch({ changes: difference(old, text), annotations: fromGame.of(true) });
  }, [text]);
  useSignalEffect(() => {
    const [place, view] = [wantedPlace.value, editor.current];
    if (!place || !view) return;
    // The tab may be about to change to another file's.
    const timer = setTimeout(() => {
      const line = view.state.doc.line(Math.min(place.line, view.state.doc.lines));
      view.dispatch({ selection: { anchor: Math.min(line.from + place.column - 1, line.to) }, scrollIntoView: true });
      view.focus();
      wantedPlace.value = undefined;
    }, 30);
    return () => clearTimeout(timer);
  });
  return <div class="text" ref={holder} />;
}
