const assert = require("node:assert/strict");
const { describe, it } = require("mocha");
const vscode = require("vscode");
const { eventually, hoverAt, lensTitles, open, problemsOf, replace, write } = require("./editor.cjs");

const template = (data, body) =>
  `---\nkind: query\ntokenizer: openai-community/gpt2\ndata: ${data}\nlength: 6\npad_side: left\n---\n${body}\n`;
const hasLens = (document, title) =>
  eventually(async () => assert.ok((await lensTitles(document)).includes(title), title));

describe("a template", () => {
  it("steps through its rows, past a broken one, and around the end", async () => {
    write("steps.jsonl", '{"query": "one two"}\n{"query": \n{"query": "a b c d e f g h"}\n');
    const document = await open("steps.lwprompt", template("steps.jsonl", "{query}?"));
    await eventually(async () =>
      assert.deepEqual(await lensTitles(document), [
        "◀",
        "Row 1 of 3",
        "▶",
        "Preview",
        "3 / 6 tokens",
        "nothing cut",
        "3 padding on the left",
      ]),
    );
    await vscode.commands.executeCommand("labelwright.nextRow");
    await eventually(() => assert.deepEqual(problemsOf(document), ["malformed-row: steps.jsonl"]));
    await vscode.commands.executeCommand("labelwright.nextRow");
    await hasLens(document, "✂ 5 characters cut from query");
    await vscode.commands.executeCommand("labelwright.nextRow");
    await hasLens(document, "Row 1 of 3");
  });

  it("shows each field's value and cut inline, and its own text's subwords on hover", async () => {
    write("inline.csv", "query\r\na b c d e f g h\r\n");
    const document = await open(
      "inline.lwprompt",
      template("inline.csv", "{query}\nAnswerless").replaceAll("\n", "\r\n"),
    );
    await eventually(async () =>
      assert.match(await hoverAt(document, "less"), /\| 4 \| `Answer` \| 33706 \|\n\| 5 \| `less` \| 1203 \|/),
    );
    const hints = await vscode.commands.executeCommand(
      "vscode.executeInlayHintProvider",
      document.uri,
      new vscode.Range(0, 0, 20, 0),
    );
    assert.deepEqual(
      hints.map(({ label, position }) => [label, position.line, position.character]),
      [["= a b c ✂  d e f g h (10 characters cut)", 7, 7]],
    );
  });

  it("marks a missing file and a missing field where they stand, and recovers", async () => {
    const document = await open("broken.lwprompt", template("later.jsonl", "{qurey}"));
    await eventually(() => assert.deepEqual(problemsOf(document), ["data-unavailable: later.jsonl"]));
    write("later.jsonl", '{"query": "hello"}\n');
    await eventually(() => assert.deepEqual(problemsOf(document), ["missing-field: {qurey}"]));
    await replace(document, "qurey", "query");
    await eventually(() => assert.deepEqual(problemsOf(document), []));
    await hasLens(document, "1 / 6 tokens");
  });
});

describe("the extension", () => {
  it("registers every command that it contributes", async () => {
    const extension = vscode.extensions.getExtension("labelwright.labelwright");
    await extension.activate();
    const registered = await vscode.commands.getCommands();
    const missing = extension.packageJSON.contributes.commands.filter(({ command }) => !registered.includes(command));
    assert.deepEqual(missing, []);
  });
});
