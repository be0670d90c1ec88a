// A number that can be dragged sideways, stepped with the arrow keys, or typed.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { tidy } from "../format";

const PIXELS_PER_STEP = 8;

/** How much one step changes a number: about a hundredth of a large one, or else its last digit. */
function stepOf(value: number): number {
  const decimals = String(value).split(".")[1]?.length ?? 0;
  return decimals > 0
    ? 10 ** -Math.max(decimals, Math.abs(value) < 1 ? 2 : 1)
    : 10 ** Math.max(String(Math.abs(value)).length - 3, 0);
}

/** Follows a drag that starts with this event. `onEnd` hears whether the pointer has moved at all. */
export function dragNumber(
  event: PointerEvent,
  start: number,
  onValue: (value: number) => void,
  onEnd?: (hasMoved: boolean) => void,
) {
  const ended = new AbortController();
  let last = start;
  let hasMoved = false;
  const move = ({ clientX }: PointerEvent) => {
    const steps = Math.trunc((clientX - event.clientX) / PIXELS_PER_STEP);
    const value = tidy(start + steps * stepOf(start));
    hasMoved ||= steps !== 0;
    if (value !== last) onValue(value);
    last = value;
  };
  const end = ({ type }: PointerEvent) => {
    ended.abort();
    onEnd?.(hasMoved || type === "pointercancel");
  };
  addEventListener("pointermove", move, ended);
  addEventListener("pointerup", end, ended);
  addEventListener("pointercancel", end, ended);
}

type Props = {
  label: string;
  value: number;
  /** The least that dragging and stepping go down to. By default a number that is not negative stays so. */
  least?: number;
  onChange: (value: number, gesture?: unknown) => Promise<void>;
  onTouch?: () => void;
};

export function DragNumber({ label, value, least = value < 0 ? -Infinity : 0, onChange, onTouch }: Props): JSX.Element {
  // What the user has made of it, until the files have caught up.
  const draft = useSignal<string>();
  const isHeld = useSignal(false);
  useLayoutEffect(() => {
    if (!isHeld.value) draft.value = undefined;
  }, [value]);
  const text = draft.value ?? String(value);
  const change = async (wanted: number, gesture?: unknown) => {
    const shown = String(wanted);
    draft.value = shown;
    await onChange(wanted, gesture);
    // If the edit was refused, `value` never changes.
    setTimeout(() => {
      if (!isHeld.value && draft.value === shown) draft.value = undefined;
    }, 600);
  };
  const onPointerDown = (event: PointerEvent) => {
    const input = event.target as HTMLInputElement;
    onTouch?.();
    if (document.activeElement === input) return;
    event.preventDefault();
    isHeld.value = true;
    const onEnd = (hasMoved: boolean) => {
      isHeld.value = false;
      if (hasMoved) change(Number(draft.value ?? value), event);
      else [input.focus(), input.select()];
    };
    dragNumber(event, Number(text), (dragged) => change(Math.max(dragged, least), event), onEnd);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction || Number.isNaN(Number(text))) return;
    event.preventDefault();
    change(Math.max(tidy(Number(text) + direction * stepOf(value) * (event.shiftKey ? 10 : 1)), least));
  };
  const onTyped = (event: Event) => {
    const typed = (event.target as HTMLInputElement).value.trim();
    if (typed !== "" && Number.isFinite(Number(typed))) change(Number(typed));
    else draft.value = undefined;
  };
  return (
    <input
      class="number"
      role="spinbutton"
      inputMode="decimal"
      aria-label={label}
      aria-valuenow={value}
      title="Drag sideways, or click and type"
      style={{ width: `${text.length + 1.4}ch` }}
      value={text}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
      onFocus={onTouch}
      onInput={(event) => (draft.value = event.currentTarget.value)}
      onChange={onTyped}
    />
  );
}
