// Any part of a scenario as a form: each number can be dragged, also inside a formula, and each text retyped.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Data } from "../../engine/protocol";
import { isRecord } from "../../game/data";
import { setValue } from "../../game/edits";
import { spaced } from "../format";
import { touchedNumber } from "../selection";
import { DragNumber } from "./drag-number";

/** A number in a formula. Digits in a name or in quotes are not one, and those of dice are. */
const FORMULA_PARTS = /('[^']*'|(?!d\d)[\p{L}_][\p{L}\d_]*|\d+(?:\.\d+)?)/u;
/** The fields whose texts are names or sentences. */
const WORDS = [
  "text",
  "name",
  "extends",
  "upgrade",
  "status",
  "ability",
  "item",
  "class",
  "card",
  "use",
  "slot",
  "kind",
];

export const labelOf = (path: string[]): string => path.join(" › ");

export function NumberAt({ path, value, least }: { path: string[]; value: number; least?: number }): JSX.Element {
  return (
    <DragNumber
      label={labelOf(path)}
      value={value}
      least={least}
      onChange={(changed, gesture) => setValue(path, changed, gesture)}
      onTouch={() => (touchedNumber.value = path)}
    />
  );
}

function Text({ path, text }: { path: string[]; text: string }): JSX.Element {
  const isTyping = useSignal(false);
  if (isTyping.value) {
    return (
      <input
        class="formula"
        aria-label={labelOf(path)}
        defaultValue={text}
        size={text.length + 4}
        ref={(input) => input?.focus()}
        onChange={(event) => setValue(path, event.currentTarget.value)}
        onBlur={() => (isTyping.value = false)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
    );
  }
  const isWords = WORDS.includes(path.at(-1) ?? "") || path.includes("messages") || /^\d+$/.test(path.at(-1) ?? "");
  const parts = isWords ? [text] : text.split(FORMULA_PARTS);
  const isNumber = (part: string) => !isWords && /^\d/.test(part);
  // Neighbours that are not numbers are one piece to click on.
  const pieces = parts.reduce<string[]>((all, part) => {
    const last = all.at(-1);
    return last === undefined || isNumber(last) || isNumber(part) ? all.concat(part) : all.with(-1, last + part);
  }, []);
  return (
    <span class={isWords ? "words" : "formula"}>
      {pieces.map((piece, place) =>
        isNumber(piece) ? (
          <DragNumber
            key={place}
            label={`${labelOf(path)}: number ${(place + 1) >> 1}`}
            value={Number(piece)}
            onChange={(value, gesture) => setValue(path, pieces.with(place, String(value)).join(""), gesture)}
          />
        ) : (
          piece && (
            <button key={place} type="button" title="Click to retype" onClick={() => (isTyping.value = true)}>
              {piece}
            </button>
          )
        ),
      )}
    </span>
  );
}

export function Value({ path, data }: { path: string[]; data: Data }): JSX.Element {
  if (typeof data === "number") return <NumberAt path={path} value={data} />;
  if (typeof data === "string") return <Text path={path} text={data} />;
  if (typeof data === "boolean") {
    return <input type="checkbox" aria-label={labelOf(path)} checked={data} onChange={() => setValue(path, !data)} />;
  }
  if (Array.isArray(data)) {
    return (
      <span class={data.some(isRecord) ? "steps" : "fields"}>
        {data.map((item, place) => (
          <Value key={place} path={[...path, String(place)]} data={item} />
        ))}
      </span>
    );
  }
  const variant = typeof data?.type === "string" && /^[A-Z]/.test(data.type) ? data.type : undefined;
  const fields = Object.entries(data ?? {}).filter(([key]) => !variant || key !== "type");
  return (
    <span class="fields">
      {variant && <b class="variant">{variant}</b>}
      {fields.map(([key, value]) => (
        <span key={key} class={Array.isArray(value) && value.some(isRecord) ? "field nested" : "field"}>
          <small>{spaced(key)}</small>
          <Value path={[...path, key]} data={value} />
        </span>
      ))}
    </span>
  );
}
