// A map as a grid of buttons, for painting and for playing.

import type { ComponentChildren, JSX } from "preact";
import type { Square } from "../engine/protocol";

const MAX_SQUARES = 4096;

/** The style that colours a square by its terrain's character. */
export function terrainStyle(symbol: string): string {
  const known: Record<string, string> = { ".": "var(--panel)", "#": "var(--wall)" };
  const hue = { "~": 235, w: 235, T: 145, f: 145 }[symbol] ?? ((symbol.codePointAt(0) ?? 0) * 47) % 360;
  return `--ground: ${known[symbol] ?? `color-mix(in oklab, oklch(0.65 0.13 ${hue}) 42%, var(--panel))`}`;
}

export const isAt = (square: unknown, [x, y]: Square): boolean =>
  Array.isArray(square) && square[0] === x && square[1] === y;

export function Token({ name, style, isActive }: { name: string; style: string; isActive?: boolean }): JSX.Element {
  // "West Pike 2" is P2, and "Ada" is Ad.
  const [, word = name, number] = name.match(/(\S*[^\s\d]\S*)(?: (\d+))?$/) ?? [];
  const letters = [...word];
  return (
    <span class={isActive ? "token active" : "token"} style={style} title={name}>
      {letters[0]}
      {number ?? letters[1]}
    </span>
  );
}

type Props = {
  rows: string[];
  isHex: boolean;
  content: (square: Square) => ComponentChildren;
  isMarked?: (square: Square) => boolean;
  onPress: (square: Square) => void;
  /** The pointer has been pressed on a square, or has been moved onto it while pressed. */
  onStroke?: (square: Square) => void;
};

export function Board({ rows, isHex, content, isMarked, onPress, onStroke }: Props): JSX.Element {
  const width = [...(rows[0] ?? "")].length;
  if (width * rows.length > MAX_SQUARES)
    return <p class="hint">This map is too large to show here: the limit is 4,096 squares.</p>;
  const moveFocus = (event: KeyboardEvent, [x, y]: Square) => {
    const next = { ArrowLeft: [x - 1, y], ArrowRight: [x + 1, y], ArrowUp: [x, y - 1], ArrowDown: [x, y + 1] }[
      event.key
    ];
    if (!next) return;
    event.preventDefault();
    (event.target as HTMLElement).closest(".board")?.querySelector<HTMLElement>(`[data-square="${next}"]`)?.focus();
  };
  return (
    <div class={`board${isHex ? " hex" : ""}${onStroke ? " paintable" : ""}`} style={`--columns: ${width}`}>
      {rows.map((row, y) => (
        <div key={y}>
          {[...row].map((symbol, x) => (
            <button
              key={x}
              type="button"
              class={isMarked?.([x, y]) ? "marked" : undefined}
              style={terrainStyle(symbol)}
              data-square={`${x},${y}`}
              aria-label={`Square ${x}, ${y}: ${symbol}`}
              tabIndex={x + y === 0 ? 0 : -1}
              onClick={() => onPress([x, y])}
              onKeyDown={(event) => moveFocus(event, [x, y])}
              onPointerDown={(event) => {
                // A finger would otherwise stay with the square that it came down on.
                event.currentTarget.releasePointerCapture(event.pointerId);
                onStroke?.([x, y]);
              }}
              onPointerEnter={(event) => event.buttons === 1 && onStroke?.([x, y])}
            >
              {content([x, y]) || (".#".includes(symbol) ? "" : symbol)}
            </button>
          ))}
        </div>
      ))}
    </div>
  );
}
