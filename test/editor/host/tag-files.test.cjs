const assert = require("node:assert/strict");
const { mkdirSync } = require("node:fs");
const { join } = require("node:path");
const { describe, it } = require("mocha");
const vscode = require("vscode");
const { eventually, hoverAt, open, problemsOf, replace, write } = require("./editor.cjs");

const tagged = (text) => text.replaceAll("/", "SEPL|||SEPR");

describe("a tag file", () => {
  it("is recognised by its content, and hovers with no set-up", async () => {
    const document = await open("train.txt", tagged("$START/$KEEP 😀/$KEEP tecnologies/$DELETE\n"));
    await eventually(async () =>
      assert.match(await hoverAt(document, "tecnologies"), /`Ġte` \| 3055 \| `\$DELETE` \| `\$INCORRECT` \| `1`/),
    );
    assert.equal(document.languageId, "gector");
  });

  it("is not taken for prose that mentions the delimiter", async () => {
    const document = await open("notes.txt", "Words and tags are joined by SEPL|||SEPR in these files.\n");
    assert.equal(document.languageId, "plaintext");
  });

  it("marks a half-typed item, goes on with the other lines, and follows edits", async () => {
    const document = await open("half.gector", tagged("$START/$KEEP half\r\n$START/$KEEP whole/$KEEP\r\n"));
    await eventually(() => assert.deepEqual(problemsOf(document), ["missing-delimiter: half"]));
    assert.match(await hoverAt(document, "whole"), /Ġwhole/);
    await replace(document, "half", tagged("half/$KEEP\r\n$START/$KEEP other"));
    await eventually(() => assert.deepEqual(problemsOf(document), ["missing-delimiter: other"]));
  });

  it("follows the nearest labelwright.json as it changes", async () => {
    mkdirSync(join(vscode.workspace.workspaceFolders[0].uri.fsPath, "nested"));
    const document = await open("nested/a.gector", tagged("$START/$KEEP tecnologies/$DELETE\n"));
    await eventually(async () => assert.match(await hoverAt(document, "tecnologies"), /Ġte/));
    write("nested/labelwright.json", '{ "tokenizer": "google-bert/bert-base-cased", "max_length": 4 }');
    await eventually(() =>
      assert.deepEqual(problemsOf(document), [`tag-past-max-length: ${tagged("tecnologies/$DELETE")}`]),
    );
    assert.match(await hoverAt(document, "tecnologies"), /Past max\\_length 4/);
    write("nested/labelwright.json", '{ "tokenizer": "./nowhere" }');
    await eventually(() =>
      assert.match(vscode.languages.getDiagnostics(document.uri)[0].message, /There is no folder .*nowhere/),
    );
  });
});
