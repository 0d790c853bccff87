const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { setTimeout } = require("node:timers/promises");
const vscode = require("vscode");

const uriOf = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);

function write(name, text) {
  mkdirSync(dirname(uriOf(name).fsPath), { recursive: true });
  writeFileSync(uriOf(name).fsPath, text);
}

/** Opens a file of the workspace, first writing `text` to it if given. */
async function open(name, text) {
  if (text !== undefined) write(name, text);
  return (await vscode.window.showTextDocument(uriOf(name))).document;
}

/** Repeats an assertion until it holds: the language server answers in its own time. */
async function eventually(check) {
  for (const deadline = Date.now() + 45_000; ; await setTimeout(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const positionOf = (document, text) => document.positionAt(document.getText().lastIndexOf(text));

async function hoverAt(document, text) {
  const hovers = await vscode.commands.executeCommand(
    "vscode.executeHoverProvider",
    document.uri,
    positionOf(document, text),
  );
  return hovers.flatMap(({ contents }) => contents.map(({ value }) => value.replaceAll(" &emsp;", ""))).join("\n");
}

async function lensTitles(document) {
  const lenses = await vscode.commands.executeCommand("vscode.executeCodeLensProvider", document.uri);
  return lenses.map(({ command }) => command.title);
}

async function replace(document, text, replacement) {
  const start = positionOf(document, text);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(start, start.translate(0, text.length)), replacement);
  await vscode.workspace.applyEdit(edit);
}

/** Errors and warnings, each as `code: the text that it marks`. */
function problemsOf(document) {
  return vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .map(({ code, range }) => `${code.value ?? code}: ${document.getText(range)}`);
}

module.exports = { eventually, hoverAt, lensTitles, open, positionOf, problemsOf, replace, write };
