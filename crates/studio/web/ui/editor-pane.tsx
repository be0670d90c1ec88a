// The pane in which the game is edited: by form, or file by file.

import type { JSX } from "preact";
import { description, isBroken } from "../game/edits";
import { isSheet, textOf, withText } from "../game/files";
import { commit, files, opening } from "../game/game";
import { tell } from "../notices";
import { SheetEditor } from "./files/sheet";
import { TextEditor } from "./files/text";
import { Characters } from "./forms/characters";
import { MapForm } from "./forms/map";
import { Rules } from "./forms/rules";
import { editorTab } from "./selection";
import { Tabs } from "./tabs";

const FORMS = { characters: ["Characters", Characters], rules: ["Rules", Rules], map: ["Map", MapForm] } as const;

function addFile(): void {
  const name = prompt("The name of the new file, ending in .ron or .csv", "monsters.csv")?.trim().normalize();
  if (!name) return;
  if (!/^[^./\\:][^/\\:]*\.(ron|csv|tsv)$/i.test(name)) {
    tell("edit", "A file's name ends in .ron, .csv or .tsv, and has no slash or colon.", true);
    return;
  }
  if (!files.value.has(name)) commit(withText(files.value, name, isSheet(name) ? "name\n" : ""));
  editorTab.value = `file:${name}`;
  if (isSheet(name))
    tell(
      "edit",
      `To use its rows, add this to the ruleset:\nimport: [(file: ${JSON.stringify(name)}, into: "classes")],`,
    );
}

function removeFile(name: string): void {
  commit(new Map([...files.value].filter(([other]) => other !== name)));
  editorTab.value = "characters";
}

function File({ name }: { name: string }): JSX.Element {
  const [text, key] = [textOf(files.value.get(name)), `${opening.value} ${name}`];
  if (text === undefined)
    return <p class="form empty">The game reads this file, but only text in UTF-8 can be edited here.</p>;
  return isSheet(name) ? (
    <SheetEditor key={key} name={name} text={text} />
  ) : (
    <TextEditor key={key} name={name} text={text} />
  );
}

export function EditorPane(): JSX.Element {
  const file = [...files.value.keys()].find((name) => editorTab.value === `file:${name}`);
  const [, Form] = FORMS[editorTab.value as keyof typeof FORMS] ?? FORMS.characters;
  const tabs: [string, string][] = [
    ...Object.entries(FORMS).map(([id, [title]]): [string, string] => [id, title]),
    ...[...files.value.keys()].map((name): [string, string] => [`file:${name}`, name]),
  ];
  return (
    <section class="pane editor-pane" aria-label="The game">
      <div class="tab-row">
        <Tabs label="Ways to edit" tabs={tabs} selected={editorTab} />
        {file && (
          <button type="button" class="quiet" title={`Take ${file} out of the game`} onClick={() => removeFile(file)}>
            Delete
          </button>
        )}
        <button type="button" class="quiet" aria-label="Add a file" title="Add a file" onClick={addFile}>
          +
        </button>
      </div>
      <div class="pane-body" role="tabpanel">
        {file && <File name={file} />}
        {!file && isBroken.value && (
          <p class="form warning">The forms wait until the mistake in the files is mended or undone.</p>
        )}
        {!file && description.value && (
          <div inert={isBroken.value} class={isBroken.value ? "stale" : undefined}>
            <Form key={opening.value} {...description.value} />
          </div>
        )}
      </div>
    </section>
  );
}
