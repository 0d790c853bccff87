const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { basename } = require("node:path");
const { describe, it } = require("mocha");
const vscode = require("vscode");
const { eventually, hoverAt, open, positionOf, problemsOf, replace, write } = require("./editor.cjs");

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

  it("keeps its unsaved edits, and has its problems again, when the language server is killed", async function () {
    if (process.platform === "win32") this.skip();
    const document = await open("killed.gector", tagged("$START/$KEEP tecnologies/$KEEP\n"));
    await eventually(async () => assert.match(await hoverAt(document, "tecnologies"), /Ġte/));
    await replace(document, tagged("tecnologies/$KEEP"), "first");
    const server = execFileSync("pgrep", ["-P", String(process.pid), "-f", "dist/server.js"], { encoding: "utf8" });
    process.kill(Number(server), "SIGKILL");
    await replace(document, "first", "second");
    await eventually(() => assert.deepEqual(problemsOf(document), ["missing-delimiter: second"]));
  });

  it("follows the nearest labelwright.json as it changes", async () => {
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

describe("editing a tag file", () => {
  const execute = (name, ...args) => vscode.commands.executeCommand(`vscode.execute${name}`, ...args);
  const START = "$START/$KEEP";

  it("says what a tag does, its id, and how often it is used", async () => {
    write("own/labelwright.json", '{ "vocab": "tags.txt", "word_delimiter": "::", "start_token": true }');
    write("own/tags.txt", "$KEEP\n$TRANSFORM_VERB_VB_VBD\n[UNK]\n[PAD]\n");
    const document = await open(
      "own/train.txt",
      "$START::$KEEP eat::$TRANSFORM_VERB_VB_VBD go::$TRANSFORM_VERB_VB_VBD\n",
    );
    await eventually(async () =>
      assert.match(await hoverAt(document, "VBD"), /Turns `go` into `went`.*Id 1 in the vocabulary · used 2 times/s),
    );
    assert.deepEqual(problemsOf(document), []);
  });

  it("shows the corrected sentence and the cut", async () => {
    write("short/labelwright.json", '{ "max_length": 4, "start_token": true }');
    const document = await open("short/a.gector", tagged(`${START} he/$TRANSFORM_CASE_CAPITAL runs/$KEEP\n${START}\n`));
    const hints = () => execute("InlayHintProvider", document.uri, new vscode.Range(0, 0, 2, 0));
    await eventually(async () =>
      assert.deepEqual(
        (await hints()).map(({ label }) => label),
        ["✂ max_length 4", "→ He runs"],
      ),
    );
    assert.deepEqual((await hints())[0].position, positionOf(document, "runs"));
  });

  it("formats, and fixes all, each in one undo step", async () => {
    const text = tagged(` ${START}  a/$REPLACE_b`).concat("SEPL__SEPR$APPEND_c \r\n\r\n", tagged("d/$KEEP\r\n"));
    const document = await open("untidy.gector", text);
    await eventually(() => assert.ok(problemsOf(document).includes("blank-line: ")));
    for (const [command, expected] of [
      ["editor.action.formatDocument", text.trimStart().replace("  ", " ").replace(" \r", "\r")],
      ["labelwright.fixAll", tagged(`${START} a/$REPLACE_b\r\n${START} b/$APPEND_c\r\n${START} d/$KEEP\r\n`)],
    ]) {
      await vscode.commands.executeCommand(command);
      await eventually(() => assert.equal(document.getText(), expected));
      await vscode.commands.executeCommand("undo");
      await eventually(() => assert.equal(document.getText(), text));
    }
  });

  it("finds and renames a tag across the workspace, open or not", async () => {
    write("deep/closed.data", tagged(`${START} $RARE/$RARER a/$RARE\n`));
    write("deep/prose.md", "The tag $RARE is ours.\n");
    const document = await open("rename.gector", tagged(`${START} 😀/$RARE\n`));
    const position = positionOf(document, "RARE");
    const places = async () =>
      (await execute("ReferenceProvider", document.uri, position)).map(
        ({ uri, range }) => `${basename(uri.path)}:${range.start.character}`,
      );
    await eventually(async () => assert.deepEqual((await places()).sort(), ["closed.data:58", "rename.gector:36"]));

    await assert.rejects(
      execute("DocumentRenameProvider", document.uri, position, "two words"),
      /cannot be empty, or hold a space/,
    );
    await vscode.workspace.applyEdit(await execute("DocumentRenameProvider", document.uri, position, "$OURS"));
    assert.equal(document.getText(), tagged(`${START} 😀/$OURS\n`));
    assert.equal((await open("deep/closed.data")).getText(), tagged(`${START} $RARE/$RARER a/$OURS\n`));
  });
});
