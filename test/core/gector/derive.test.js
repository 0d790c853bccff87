import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { targetOf } from "../../../src/core/gector/apply";
import { deriveTags } from "../../../src/core/gector/derive";
import { formatLine, parseLine, sourceOf, splitWords } from "../../../src/core/gector/line";
import { splitPasses } from "../../../src/core/gector/passes";
import { newPair, withCorrection } from "../../../src/core/gector/retype";
import { writeLine } from "../../../src/core/gector/sentence";
import { suggestTags } from "../../../src/core/gector/suggest";
import { parseVerbForms } from "../../../src/core/gector/verbs";
import { openDialect } from "../../../src/platform/tag-project";
import { line, short } from "../../support/tags";

const dialect = await openDialect({});
const { delimiters, verbs } = dialect;
const written = (words) => short(formatLine(words, delimiters));
const itemsOf = (text) => parseLine(line(text), delimiters).items;

describe("each kind of tag is derived, and applied", () => {
  test.each([
    ["cat sleep", "The cat sleeps .", "$START/$APPEND_The cat sleep/$TRANSFORM_VERB_VB_VBZ+$APPEND_."],
    ["I dunno", "I do not know", "I/$APPEND_do+$APPEND_not dunno/$REPLACE_know"],
    ["a a b", "a b", "a a/$DELETE b"],
    ["go in to it", "go into it", "go in/$MERGE_SPACE to it"],
    ["up to date", "up-to-date", "up/$MERGE_HYPHEN to/$MERGE_HYPHEN date"],
    ["ice-cream van", "ice cream van", "ice-cream/$TRANSFORM_SPLIT_HYPHEN van"],
    ["The", "the", "The/$TRANSFORM_CASE_LOWER"],
    ["mcDonald", "Mcdonald", "mcDonald/$TRANSFORM_CASE_CAPITAL"],
    ["straße", "STRASSE", "straße/$TRANSFORM_CASE_UPPER"],
    ["iphone", "iPhone", "iphone/$TRANSFORM_CASE_CAPITAL_1"],
    ["cds", "CDs", "cds/$TRANSFORM_CASE_UPPER_-1"],
    ["idea", "ideas", "idea/$TRANSFORM_AGREEMENT_PLURAL"],
    ["ideas", "idea", "ideas/$TRANSFORM_AGREEMENT_SINGULAR"],
    [
      "go walk stop",
      "went walked stopping",
      "go/$TRANSFORM_VERB_VB_VBD walk/$TRANSFORM_VERB_VB_VBN stop/$TRANSFORM_VERB_VB_VBG",
    ],
    ["is", "are", "is/$REPLACE_are"],
    ["", "Hello", "$START/$APPEND_Hello"],
    ["Hello", "", "Hello/$DELETE"],
  ])("%s → %s", (source, target, expected) => {
    expect(written(deriveTags(splitWords(source), splitWords(target), verbs))).toBe(expected);
    expect(targetOf(itemsOf(expected), verbs).join(" ")).toBe(target);
  });
});

test.each([
  ["a/$APPEND_x+$REPLACE_y", "a y"],
  ["a b/$DELETE+$APPEND_y", "a y"],
  ["a/$MERGE_SPACE+$APPEND_x b", "ax b"],
  ["a b/$MERGE_SWAP c d", "a c b d"],
  ["$START/$DELETE a b/$MERGE_SPACE", "a b"],
  ["a/$ADDCOMMA xyzzy/$TRANSFORM_VERB_VB_VBZ", "a xyzzy"],
  ["a😀/$TRANSFORM_AGREEMENT_SINGULAR ǆem/$TRANSFORM_CASE_CAPITAL ΑΣ/$TRANSFORM_CASE_CAPITAL", "a ǅem Ας"],
])("%s gives %s", (tags, target) => expect(targetOf(itemsOf(tags), verbs).join(" ")).toBe(target));

const WORDS =
  "a A as b ab a-b - a- -b s go goes went Go GO in to into in-to ß SS 😀 😀s $START $KEEP $APPEND_x REPLACE_ $MERGE_SPACE _ 我 İ constructor".split(
    " ",
  );
const sentence = fc.array(
  fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...WORDS) },
    fc.string({ unit: "binary" }).map((text) => splitWords(text)[0] ?? "x"),
  ),
);

test("applying derived tags gives the target, also after the line is written and read", () => {
  const property = fc.property(sentence, sentence, (source, target) => {
    const { items, problems } = parseLine(writeLine(deriveTags(source, target, verbs), delimiters), delimiters);
    expect([sourceOf(items), targetOf(items, verbs), problems]).toEqual([source, target, []]);
  });
  fc.assert(property, { seed: 5, numRuns: 5000 });
});

test("passes have one tag a word, follow on from each other, and end at the same target", () => {
  const tag = fc.constantFrom(
    "$KEEP",
    "$DELETE",
    "$APPEND_x",
    "$APPEND_p-q",
    "$REPLACE_y",
    "$MERGE_SPACE",
    "$MERGE_SWAP",
    "$TRANSFORM_CASE_UPPER",
    "$TRANSFORM_SPLIT_HYPHEN",
  );
  const anyTags = fc.array(
    fc.record({ word: fc.constantFrom("a", "b-c", "d"), tags: fc.array(tag, { minLength: 1, maxLength: 3 }) }),
  );
  const lines = fc.oneof(
    fc.tuple(sentence, sentence).map(([source, target]) => deriveTags(source, target, verbs)),
    anyTags.map((words) => [{ word: "$START", tags: ["$KEEP"] }, ...words]),
  );
  const property = fc.property(lines, (words) => {
    let current = sourceOf(words);
    for (const pass of splitPasses(words, verbs)) {
      expect([sourceOf(pass), pass.filter(({ tags }) => tags.length !== 1)]).toEqual([current, []]);
      current = targetOf(pass, verbs);
    }
    expect(current).toEqual(targetOf(words, verbs));
  });
  fc.assert(property, { seed: 6, numRuns: 3000 });
});

test("in a verb table, the first line for a change applies, and the last change for a form is written", () => {
  const own = parseVerbForms("walk_walked:VB_VBD\r\nwalk_walked:VB_VBN\n\nwalk_wolk:VB_VBD\n");
  expect(written(deriveTags(["walk", ",", "walk"], ["walked", ",", "wolk"], own))).toBe(
    "walk/$TRANSFORM_VERB_VB_VBN , walk/$REPLACE_wolk",
  );
  expect(() => parseVerbForms("a_b:X_Y\na_b_c:X_Y")).toThrow("Line 2, `a_b_c:X_Y`, is not like");
});

test("a typed correction sets punctuation apart, goes by character where the line does, and keeps the user's own tags", () => {
  expect(written(withCorrection(line("Mr. Li/$MINE walk"), "Mr. Li walks, fast.", dialect))).toBe(
    "Mr. Li/$MINE walk/$TRANSFORM_VERB_VB_VBZ+$APPEND_,+$APPEND_fast+$APPEND_.",
  );
  expect(written(withCorrection(line("我 喜 欢"), "我很喜欢", dialect))).toBe("我/$APPEND_很 喜 欢");
  expect(written(withCorrection(line("用/$APPEND_iPhone 手"), "用iPhone手机", dialect))).toBe(
    "用/$APPEND_iPhone 手/$APPEND_机",
  );
  expect(written(newPair('"Yes", (in 3.5).', '"Yes", (in 3.5).', dialect))).toBe('" Yes " , ( in 3.5 ) .');
  expect(() => withCorrection(line("a/$KEEPb/$DELETE"), "a", dialect)).toThrow("Mend the line first");
  expect(written(newPair("He go.", "He goes.", dialect))).toBe("He go/$TRANSFORM_VERB_VB_VBZ .");
});

test("completion offers what makes sense on the word, with its result", () => {
  const offered = (place, own = dialect) =>
    suggestTags({ isFirst: true, typed: "$", ...place }, ["$APPEND_the", "$REPLACE_a", "$MINE"], own).map(
      ({ tag, result }) => `${tag} ${result ?? "?"}`,
    );
  const onVerb = offered({ word: "go", next: "on" });
  expect(onVerb).toEqual(
    expect.arrayContaining([
      "$TRANSFORM_VERB_VB_VBD went",
      "$MERGE_SPACE goon",
      "$APPEND_the go the",
      "$MINE ?",
      "$DELETE ",
    ]),
  );
  expect(onVerb.join()).not.toMatch(/LOWER|SINGULAR|SPLIT|SWAP/);
  expect(offered({ word: "," }).join()).not.toMatch(/TRANSFORM|MERGE/);
  expect(offered({ word: "$START" })).toEqual(["$KEEP ?", "$APPEND_ ?", "$MINE ?", "$APPEND_the the"]);
  expect(offered({ word: "go", isFirst: false })).toEqual(["$APPEND_ ?", "$APPEND_the go the"]);
  expect(offered({ word: "go" }, { ...dialect, vocabulary: { ids: new Map([["$DELETE", 1]]) } }).join()).not.toContain(
    "TRANSFORM",
  );
});
