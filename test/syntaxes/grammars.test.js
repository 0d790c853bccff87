import { readFileSync } from "node:fs";
import { join } from "node:path";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/project.mjs";
import { tagged } from "../support/project";

await oniguruma.loadWASM(readFileSync(join(root, "node_modules/vscode-oniguruma/release/onig.wasm")));

const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  async loadGrammar(scope) {
    if (scope === "source.yaml") return { scopeName: scope, patterns: [{ match: "\\w+", name: "yaml" }] };
    return JSON.parse(readFileSync(join(root, "syntaxes", `${scope.replace("source.", "")}.tmLanguage.json`), "utf8"));
  },
});

/** Each piece of text that has a scope of its own, with that scope. */
async function scopesOf(language, text) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ scopes }) => scopes.length > 1)
      .map(
        ({ startIndex, endIndex, scopes }) =>
          `${line.slice(startIndex, endIndex)} ${scopes.at(-1).replace(`.${language}`, "")}`,
      );
  });
}

test("a tag file's words, delimiters and tags are told apart", async () => {
  expect(await scopesOf("gector", tagged("$START/$KEEP $5/$REPLACE_a_b+$TRANSFORM_CASE_LOWER half"))).toEqual([
    "$START variable.language.start",
    "SEPL|||SEPR comment.other.delimiter",
    "$KEEP constant.language.keep",
    "$5 meta.word",
    "SEPL|||SEPR comment.other.delimiter",
    "$REPLACE_ keyword.control.edit",
    "a_b string.unquoted.argument",
    "SEPL__SEPR comment.other.delimiter",
    "$TRANSFORM_CASE_LOWER entity.name.function.transform",
  ]);
});

test("a template's front matter is YAML, and a later --- is text", async () => {
  expect(await scopesOf("lwprompt", "---\nkind\n---\nplain {{ {post!r}\n---\nplain }")).toEqual([
    "--- comment.other.fence",
    "kind yaml",
    "--- comment.other.fence",
    "{{ constant.character.escape",
    "{ punctuation.definition.template-expression.begin",
    "post variable.other.field",
    "!r storage.type.format",
    "} punctuation.definition.template-expression.end",
    "} invalid.illegal.brace",
  ]);
});
