const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { describe, it } = require("mocha");
const vscode = require("vscode");
const { eventually, open } = require("./editor.cjs");

const line = (sentence, tag = "$KEEP") =>
  `${["$START", ...sentence.split(" ")].map((word, at) => `${word}SEPL|||SEPR${at === 2 ? tag : "$KEEP"}`).join(" ")}\n`;

const findingsOf = ({ uri }) =>
  vscode.languages
    .getDiagnostics(uri)
    .filter(({ code }) => ["duplicate-row", "label-conflict"].includes(code.value))
    .map(({ code, range }) => `${range.start.line + 1} ${code.value}`)
    .sort();

async function fix(document, number, title) {
  const range = new vscode.Range(number - 1, 0, number - 1, 1);
  const actions = await vscode.commands.executeCommand("vscode.executeCodeActionProvider", document.uri, range);
  const { edit, command } = actions.find((action) => action.title.startsWith(title));
  await (edit
    ? vscode.workspace.applyEdit(edit)
    : vscode.commands.executeCommand(command.command, ...command.arguments));
}

describe("an audited tag file", () => {
  it("has problems that move with their lines, and are deleted or kept", async () => {
    const [first, second] = [line("He go home"), line("We are the ones")];
    const document = await open("repeats.gector", first + first + second + line("We are the ones", "$DELETE"));
    await vscode.commands.executeCommand("labelwright.audit");
    assert.deepEqual(findingsOf(document), ["2 duplicate-row", "4 label-conflict"]);
    await fix(document, 2, "Delete this line");
    await eventually(() => assert.deepEqual(findingsOf(document), ["3 label-conflict"]));
    await fix(document, 3, "Keep it");
    await document.save();
    await vscode.commands.executeCommand("labelwright.audit", document.uri);
    assert.deepEqual(findingsOf(document), []);
    assert.match(readFileSync(`${document.uri.fsPath}.kept`, "utf8"), /\nconflict \w+\n$/);
  });
});
