const assert = require("node:assert/strict");
const { describe, it } = require("mocha");
const vscode = require("vscode");
const { eventually, hoverAt, lensTitles, open, positionOf, problemsOf, replace, write } = require("./editor.cjs");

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
        "3 rows: 1 cut, 1 fails",
        "◀",
        "Row 1 of 3",
        "▶",
        "Preview",
        "3 / 6 tokens",
        "nothing cut",
        "3 padding on the left",
      ]),
    );
    await eventually(() => assert.deepEqual(problemsOf(document), ["malformed-row: steps.jsonl"]));
    await vscode.commands.executeCommand("labelwright.nextRow");
    await hasLens(document, "Row 2 of 3");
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
      [["= a b c ✂  d e f g h (10 characters cut) · 3 tokens", 7, 7]],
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

  it("completes keys and fields while it is broken, and explains them", async () => {
    write("help.csv", "query,title\nhello,Greeting\n");
    const document = await open("help.lwprompt", template("help.csv\ntrunc", "{query} {ti"));
    const labelsAfter = async (text) => {
      const position = positionOf(document, text).translate(0, text.length);
      const { items } = await vscode.commands.executeCommand(
        "vscode.executeCompletionItemProvider",
        document.uri,
        position,
      );
      return items.map(({ label }) => label);
    };
    await eventually(async () => assert.deepEqual(await labelsAfter("{ti"), ["query", "title"]));
    assert.ok((await labelsAfter("trunc")).includes("truncate_field"));
    assert.match(await hoverAt(document, "pad_side"), /Where a short prompt is padded[^]*`left`.*`right`/);
    assert.match(await hoverAt(document, "query}"), /Column `query`[^]*hello/);
  });

  it("offers to double the braces of JSON", async () => {
    const document = await open("braces.lwprompt", template("help.csv", '{"ok": true}{query}'));
    const start = positionOf(document, '{"ok"');
    const [action] = await eventually(async () => {
      const actions = await vscode.commands.executeCommand(
        "vscode.executeCodeActionProvider",
        document.uri,
        new vscode.Range(start, start),
        "quickfix",
      );
      assert.match(actions[0].title, /Double the braces/);
      return actions;
    });
    await vscode.workspace.applyEdit(action.edit);
    assert.ok(document.getText().includes('{{"ok": true}}{query}'));
    await eventually(() => assert.deepEqual(problemsOf(document), []));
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
