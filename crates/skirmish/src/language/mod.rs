//! The language server: diagnostics, completion, hover, definitions, references and an outline for RON files.
//!
//! [`Server`] turns messages of the Language Server Protocol into replies, and does no input or output of messages
//! itself. `skirmish lsp` connects it to standard input and output, and the studio to its editor.

mod completion;
mod diagnostics;
mod hover;
mod navigation;
mod reference;
mod workspace;

use std::collections::BTreeSet;

pub use lsp_server::Message;
use lsp_server::{ErrorCode, Notification, Request, Response};
use serde_json::{Value, json};
use skirmish_rules::Files;

use crate::Engine;
use workspace::Workspace;

/// A language server for the files of one engine.
pub struct Server {
    workspace: Workspace,
    /// Whether a document has changed since diagnostics were last published.
    is_stale: bool,
    /// The documents whose last published diagnostics were not empty.
    marked: BTreeSet<String>,
}

impl Server {
    /// A server with no open document.
    pub fn new(engine: &Engine) -> Self {
        Self { workspace: Workspace::new(engine), is_stale: false, marked: BTreeSet::new() }
    }

    /// Has it read these files in place of those on the disk. Open documents still come first.
    pub fn set_files(&mut self, files: Files) {
        self.workspace.set_files(files);
        self.is_stale = true;
    }

    /// Takes one message, and gives the reply if it is a request.
    pub fn receive(&mut self, message: Message) -> Option<Message> {
        match message {
            Message::Request(request) => return Some(self.answer(request).into()),
            Message::Notification(notification) => self.notice(&notification),
            Message::Response(_) => {}
        }
        None
    }

    /// The diagnostics to publish, if anything has changed. Call it when no message waits, so that a burst of typing is
    /// checked once.
    pub fn diagnostics(&mut self) -> Vec<Message> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let mut found = diagnostics::of_open_documents(&self.workspace);
        let marked = found.iter().filter(|(_, list)| !list.is_empty()).map(|(uri, _)| uri.clone()).collect();
        for uri in std::mem::replace(&mut self.marked, marked) {
            found.entry(uri).or_default();
        }
        let publish = |(uri, diagnostics): (String, Vec<Value>)| {
            let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
            if let Some(version) = self.workspace.version(&uri) {
                params["version"] = version.into();
            }
            Notification::new("textDocument/publishDiagnostics".into(), params).into()
        };
        found.into_iter().map(publish).collect()
    }

    fn notice(&mut self, Notification { method, params }: &Notification) {
        let document = &params["textDocument"];
        let (uri, version) = (document["uri"].as_str().unwrap_or(""), document["version"].as_i64());
        let change = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (&**method, change.unwrap_or(document)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.workspace.open(uri, version, text)
            }
            ("textDocument/didClose", _) => self.workspace.close(uri),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {}
            _ => return,
        }
        self.is_stale = true;
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let at_cursor =
            |answer: fn(&workspace::Spot<'_>) -> Option<Value>| answer(&self.workspace.spot(&params)?);
        let result = match &*method {
            "initialize" => Some(capabilities()),
            "shutdown" => None,
            "textDocument/codeAction" => Some(diagnostics::quick_fixes(&params)),
            "textDocument/completion" => at_cursor(completion::complete),
            "textDocument/hover" => at_cursor(hover::describe),
            "textDocument/definition" => at_cursor(navigation::definitions),
            "textDocument/references" => at_cursor(navigation::references),
            "textDocument/documentSymbol" => at_cursor(navigation::outline),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("unknown method `{method}`"),
                );
            }
        };
        Response::new_ok(id, result)
    }
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "serverInfo": { "name": "skirmish", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "completionProvider": { "triggerCharacters": ["\"", "'", "(", ".", "{"] },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
        },
    })
}
