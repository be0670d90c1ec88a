// The text editor's link to the language server, and its colouring of RON.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { hoverTooltips, LSPClient, LSPPlugin, serverCompletion } from "@codemirror/lsp-client";
import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import DOMPurify from "dompurify";
import { editorWorker } from "../../engine/workers";
import { files } from "../../game/game";
import { showPlace } from "../selection";

type Position = { line: number; character: number };
type Range = { start: Position; end: Position };
type Published = {
  uri: string;
  version?: number;
  diagnostics: { range: Range; severity: number; message: string; data: { replacement: string | null } }[];
};

export const uriOf = (name: string): string => `file:///${name.split("/").map(encodeURIComponent).join("/")}`;

/** The client's own handler would drop the quick fixes. */
function markDiagnostics(client: LSPClient, { uri, version, diagnostics }: Published): boolean {
  const file = client.workspace.getFile(uri);
  const view = file?.getView();
  const plugin = view && LSPPlugin.get(view);
  if (!view || !plugin || version !== file?.version) return true;
  const offset = (position: Position) => plugin.unsyncedChanges.mapPos(plugin.fromPosition(position, plugin.syncedDoc));
  const marks = diagnostics.map(({ range, severity, message, data: { replacement } }): Diagnostic => {
    const fix = (insert: string) => ({
      name: `Write ${insert}`,
      apply: (editor: EditorView, from: number, to: number) => editor.dispatch({ changes: { from, to, insert } }),
    });
    const [from, to] = [offset(range.start), offset(range.end)];
    return {
      from,
      to,
      message,
      severity: severity === 1 ? "error" : "warning",
      actions: replacement ? [fix(replacement)] : [],
    };
  });
  view.dispatch(setDiagnostics(view.state, marks));
  return true;
}

const listeners = new Set<(message: string) => void>();

async function exchange(message: object | null): Promise<void> {
  for (const reply of await editorWorker.call(files.peek(), "language", { message })) {
    for (const listener of listeners) listener(JSON.stringify(reply));
  }
}

export const languageClient = new LSPClient({
  timeout: 60_000,
  sanitizeHTML: (html) => DOMPurify.sanitize(html, { FORBID_TAGS: ["a", "img", "style", "form"] }),
  extensions: [serverCompletion(), hoverTooltips()],
  notificationHandlers: { "textDocument/publishDiagnostics": markDiagnostics },
}).connect({
  subscribe: (listener) => listeners.add(listener),
  unsubscribe: (listener) => listeners.delete(listener),
  send: (text) => {
    const message = JSON.parse(text);
    exchange(message);
    if (/did(Open|Change)$/.test(message.method)) exchange(null);
  },
});

/** Goes to the definition of the name at the cursor, in whichever file it is. */
export function goToDefinition(view: EditorView): boolean {
  const plugin = LSPPlugin.get(view);
  if (!plugin) return false;
  languageClient.sync();
  const params = { textDocument: { uri: plugin.uri }, position: plugin.toPosition(view.state.selection.main.head) };
  languageClient
    .request<object, { uri: string; range: Range }[] | null>("textDocument/definition", params)
    .then((found) => {
      const { uri, range } = found?.[0] ?? {};
      if (uri && range)
        showPlace(decodeURIComponent(uri.slice("file:///".length)), range.start.line + 1, range.start.character + 1);
    });
  return true;
}

const ron = StreamLanguage.define<{ closing?: RegExp }>({
  startState: () => ({}),
  token(stream, state) {
    if (state.closing) {
      if (stream.match(state.closing)) state.closing = undefined;
      else stream.skipToEnd();
      return "comment";
    }
    if (stream.match("/*")) {
      state.closing = /.*?\*\//;
      return "comment";
    }
    if (stream.match(/\/\/.*/)) return "comment";
    if (stream.match(/r(#+)".*?"\1|"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(/-?\d[\d_.]*|(true|false)\b/)) return "number";
    if (stream.match(/[A-Z]\w*/)) return "typeName";
    if (stream.match(/\w+/)) return "propertyName";
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
});

export const ronColours: Extension = [
  ron,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--muted)" },
      { tag: tags.string, color: "var(--string)" },
      { tag: tags.number, color: "var(--accent)", fontWeight: "600" },
      { tag: tags.typeName, color: "var(--variant)", fontWeight: "600" },
    ]),
  ),
];
