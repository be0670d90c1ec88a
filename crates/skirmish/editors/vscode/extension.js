// Starts `skirmish lsp` for RON files.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("skirmish").get("program"), args: ["lsp"] };
  client = new LanguageClient("skirmish", "Skirmish", server, { documentSelector: [{ language: "ron" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
