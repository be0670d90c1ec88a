// The form for the map: paint its terrain, and put characters on it.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { DataRecord, Description, Square } from "../../engine/protocol";
import { characterPath, charactersOf, listOf, recordOf, teamOf } from "../../game/data";
import { setValue } from "../../game/edits";
import { Board, isAt, Token, terrainStyle } from "../board";
import { teamStyle } from "../format";
import { DragNumber } from "./drag-number";

const LARGEST_SIDE = 64;

function resized(rows: string[], width: number, height: number): string[] {
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => [...(rows[y] ?? "")][x] ?? ".").join(""),
  );
}

function rowsOf(map: DataRecord): string[] {
  const [width = 0, height = 0] = listOf(map.size).map(Number);
  return map.rows ? listOf(map.rows).map(String) : resized([], Math.min(width, 1000), Math.min(height, 1000));
}

export function MapForm({ scenario, teams }: Description): JSX.Element {
  /** A terrain's character, or the place of a character in the list. */
  const brush = useSignal<string | number>("#");
  /** The rows as they have been painted, until the files have caught up. */
  const draft = useSignal<{ rows: string[]; stroke: object }>();
  const isPainting = useSignal(false);
  useLayoutEffect(() => {
    if (!isPainting.value) draft.value = undefined;
  }, [scenario]);
  if (!scenario.map) {
    return (
      <div class="form empty">
        <p>This battle has no map, so everybody can reach everybody.</p>
        <button type="button" class="primary" onClick={() => setValue(["map"], { rows: resized([], 10, 6) })}>
          Add a map
        </button>
      </div>
    );
  }
  const [map, characters, rules] = [recordOf(scenario.map), charactersOf(scenario), recordOf(scenario.rules)];
  const rows = draft.value?.rows ?? rowsOf(map);
  const [width, height] = [[...(rows[0] ?? "")].length, rows.length];
  const setRows = (changed: string[], gesture?: unknown) => {
    const { size: _, ...rest } = map;
    return map.rows
      ? setValue(["map", "rows"], changed, gesture)
      : setValue(["map"], { ...rest, rows: changed }, gesture);
  };
  const paint = async ([x, y]: Square) => {
    const current = draft.value?.rows ?? rows;
    const row = [...(current[y] ?? "")];
    if (typeof brush.value !== "string" || row[x] === brush.value) return;
    const painted = {
      rows: current.with(y, row.with(x, brush.value).join("")),
      stroke: (isPainting.value && draft.value?.stroke) || {},
    };
    draft.value = painted;
    await setRows(painted.rows, painted.stroke);
    // If the edit was refused, the scenario never changes.
    setTimeout(() => {
      if (draft.value === painted) draft.value = undefined;
    }, 600);
  };
  const stroke = (square: Square) => {
    paint(square);
    isPainting.value = true;
    addEventListener("pointerup", () => (isPainting.value = false), { once: true });
  };
  const press = (square: Square) =>
    typeof brush.value === "number"
      ? setValue([...characterPath(characters, brush.value), "at"], square)
      : paint(square);
  const terrain = Object.entries(recordOf(rules.terrain)).map(([symbol, it]) => [
    symbol,
    String(listOf(recordOf(it).tags)[0] ?? symbol),
  ]);
  const token = (it: DataRecord) => <Token name={String(it.name)} style={teamStyle(teams, teamOf(it))} />;
  const side = (value: number) => Math.min(Math.max(Math.round(value), 1), LARGEST_SIDE);
  return (
    <div class="form">
      <div class="palette">
        {[[".", "open"], ["#", "wall"], ...terrain].map(([symbol = "", name]) => (
          <button
            key={symbol}
            type="button"
            aria-pressed={brush.value === symbol}
            onClick={() => (brush.value = symbol)}
          >
            <span class="swatch" style={terrainStyle(symbol)} />
            {name}
          </button>
        ))}
      </div>
      <div class="palette">
        {characters.slice(0, 40).map((it, place) => (
          <button
            key={place}
            type="button"
            aria-label={`Place ${it.name}`}
            aria-pressed={brush.value === place}
            onClick={() => (brush.value = place)}
          >
            {token(it)}
            {String(it.name)}
          </button>
        ))}
      </div>
      <Board
        rows={rows}
        isHex={map.grid === "Hex"}
        content={(square) => characters.filter((it) => isAt(it.at, square)).map(token)[0]}
        onPress={press}
        onStroke={stroke}
      />
      <div class="row">
        <span class="field">
          <small>width</small>
          <DragNumber
            label="Width of the map"
            value={width}
            least={1}
            onChange={(to, gesture) => setRows(resized(rows, side(to), height), gesture)}
          />
        </span>
        <span class="field">
          <small>height</small>
          <DragNumber
            label="Height of the map"
            value={height}
            least={1}
            onChange={(to, gesture) => setRows(resized(rows, width, side(to)), gesture)}
          />
        </span>
        <select
          aria-label="Grid"
          value={String(map.grid ?? "Square")}
          onChange={(event) => setValue(["map", "grid"], event.currentTarget.value)}
        >
          <option value="Square">Squares, 4 neighbours</option>
          <option value="Diagonal">Squares, 8 neighbours</option>
          <option value="Hex">Hexes</option>
        </select>
        <button type="button" class="quiet" onClick={() => setValue(["map"], null)}>
          Remove the map
        </button>
      </div>
      <p class="hint">
        Pick a terrain and paint, or pick a character and click its square. Those without a square start at their team's
        edge.
      </p>
    </div>
  );
}
