// A CSV or TSV file as a grid.

import Papa from "papaparse";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  ClipboardModule,
  EditModule,
  ExportModule,
  FormatModule,
  FrozenColumnsModule,
  InteractionModule,
  KeybindingsModule,
  ResizeColumnsModule,
  SelectRangeModule,
  Tabulator,
} from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator_simple.css";
import { withText } from "../../game/files";
import { commit, files } from "../../game/game";

Tabulator.registerModule([
  ClipboardModule,
  EditModule,
  ExportModule,
  FormatModule,
  FrozenColumnsModule,
  InteractionModule,
  KeybindingsModule,
  ResizeColumnsModule,
  SelectRangeModule,
]);

/** Empty rows and columns after the last, to type into. */
const SPARE = 3;

/** `preamble` is a first line such as `sep=;`, which spreadsheets write. */
type Sheet = { preamble: string; delimiter: string; rows: string[][] };

function parse(name: string, text: string): Sheet {
  const [preamble = "", declared] = text.match(/^sep=(.)\n/) ?? [];
  const delimiter = declared ?? (/\.tsv$/i.test(name) ? "\t" : "");
  const { data, meta } = Papa.parse<string[]>(text.slice(preamble.length).replace(/\n+$/, ""), { delimiter });
  return { preamble, delimiter: meta.delimiter, rows: data };
}

function print({ preamble, delimiter, rows }: Sheet): string {
  const width = rows.reduce((most, row) => Math.max(most, row.findLastIndex(Boolean) + 1), 0);
  const used = rows.slice(0, rows.findLastIndex((row) => row.some(Boolean)) + 1);
  const whole = used.map((row) => (row.some(Boolean) ? Array.from({ length: width }, (_, x) => row[x] ?? "") : [""]));
  return `${preamble}${Papa.unparse(whole, { delimiter, newline: "\n" })}\n`;
}

export function SheetEditor({ name, text }: { name: string; text: string }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  /** The text that the grid shows, and the way to make it show another. */
  const shown = useRef<{ text: string; show?: (text: string) => void }>({ text });
  useLayoutEffect(() => {
    if (!holder.current) return;
    let sheet = parse(name, shown.current.text);
    const columnCount = () => sheet.rows.reduce((most, row) => Math.max(most, row.length), 0) + SPARE;
    const columns = () =>
      Array.from({ length: columnCount() }, (_, x) => ({
        title: String(x + 1),
        field: `c${x}`,
        editor: "input" as const,
        minWidth: 56,
        maxInitialWidth: 260,
      }));
    const data = () =>
      Array.from({ length: sheet.rows.length + SPARE }, (_, y) => ({
        y,
        ...Object.fromEntries((sheet.rows[y] ?? []).map((cell, x) => [`c${x}`, cell])),
      }));
    const grid = new Tabulator(holder.current, {
      height: "100%",
      index: "y",
      data: data(),
      columns: columns(),
      rowHeader: { formatter: "rownum", field: "line", frozen: true, resizable: false, width: 44, hozAlign: "right" },
      rowFormatter: (row) => row.getElement().classList.toggle("headings", row.getData().y === 0),
      editTriggerEvent: "dblclick",
      selectableRange: 1,
      selectableRangeColumns: true,
      selectableRangeRows: true,
      selectableRangeClearCells: true,
      clipboard: "copy",
      clipboardCopyRowRange: "range",
      clipboardCopyStyled: false,
      clipboardCopyConfig: { rowHeaders: false, columnHeaders: false },
    });
    const redraw = () => {
      if (grid.getColumns().length - 1 !== columnCount()) grid.setColumns(columns());
      grid.replaceData(data());
    };
    let gesture: object | undefined;
    const write = (left: number, top: number, cells: string[][]) => {
      cells.forEach((row, down) => {
        while (sheet.rows.length <= top + down) sheet.rows.push([]);
        for (const [across, cell] of row.entries()) (sheet.rows[top + down] ?? [])[left + across] = cell;
      });
      // Clearing a range edits its cells one by one, and is undone as one.
      gesture ??= { timer: setTimeout(() => (gesture = undefined)) };
      shown.current.text = print(sheet);
      commit(withText(files.peek(), name, shown.current.text), gesture);
    };
    grid.on("cellEdited", (cell) => {
      write(Number(cell.getField().slice(1)), cell.getData().y, [[String(cell.getValue() ?? "")]]);
      if (grid.getDataCount() < sheet.rows.length + 1 || grid.getColumns().length <= columnCount() - SPARE + 1)
        setTimeout(redraw);
    });
    // The grid's own pasting would drop whatever goes past its edges.
    const paste = (event: ClipboardEvent) => {
      const range = grid.getRanges()[0];
      if (!range || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      const pasted = event.clipboardData?.getData("text/plain").replace(/\r\n/g, "\n").replace(/\n$/, "") ?? "";
      const delimiter = pasted.includes("\t") || !pasted.includes("\n") ? "\t" : sheet.delimiter;
      const left = Number(
        range
          .getColumns()
          .find((column) => column.getField() !== "line")
          ?.getField()
          .slice(1) ?? 0,
      );
      write(left, range.getRows()[0]?.getData().y ?? 0, Papa.parse<string[]>(pasted, { delimiter }).data);
      redraw();
    };
    holder.current.addEventListener("paste", paste);
    shown.current.show = (other) => {
      [shown.current.text, sheet] = [other, parse(name, other)];
      redraw();
    };
    return () => grid.destroy();
  }, [name]);
  useLayoutEffect(() => {
    if (text !== shown.current.text) shown.current.show?.(text);
  }, [text]);
  return (
    <div class="sheet">
      <p class="hint">
        Double-click a cell to edit it, or paste cells from a spreadsheet. The first row has the headings.
      </p>
      <div ref={holder} />
    </div>
  );
}
