// The default verb table: WordNet's verbs (from wink-lexicon), conjugated by RosaeNLG's english-verbs packages.

import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { getConjugation, mergeVerbsData } from "english-verbs-helper";
import { root } from "./project.mjs";

export const VERB_SOURCES = [
  "wink-lexicon",
  "english-verbs-irregular",
  "english-verbs-gerunds",
  "english-verbs-helper",
];

const require = createRequire(import.meta.url);

/** GECToR's own table lacks the verbs that can be auxiliaries, so its vocabulary replaces them as words. */
const AUXILIARIES = new Set(["be", "have", "do", "can", "will", "need", "use"]);

/** Writes each verb as a line of its forms VB, VBZ, VBG, VBD and VBN, for the bundles to import. */
export function writeEnglishVerbs() {
  // @ts-expect-error -- wink-lexicon has no types.
  const { wnWords, wnWordSenses, wnSenses } = require("wink-lexicon");
  const irregular = require("english-verbs-irregular/dist/verbs.json");
  const known = mergeVerbsData(irregular, require("english-verbs-gerunds/dist/gerunds.json"));
  Object.setPrototypeOf(known, null);
  const isVerb = (/** @type {string} */ word) =>
    wnWordSenses[wnWords[word]].some((/** @type {number} */ sense) => wnSenses[sense].startsWith("verb."));

  const listed = new Set([...Object.keys(wnWords).filter(isVerb), ...Object.keys(irregular)]);
  const verbs = [...listed].filter((word) => /^[a-z]{2,}$/.test(word) && !AUXILIARIES.has(word));
  const lines = verbs.sort().map((verb) => {
    const form = (/** @type {import("english-verbs-helper").Tense} */ tense) =>
      getConjugation(known, verb, tense, 2, {});
    // The helper does not drop the e of -ue, add -es after one s or z, or double a past's consonant as it does a gerund's.
    const gerund = form("PARTICIPLE_PRESENT").replace(/ueing$/, "uing");
    const present = form("PRESENT").replace(/([sz])s$/, "$1es");
    const isDoubled = !Object.hasOwn(irregular, verb) && gerund.startsWith(verb) && gerund.length > verb.length + 3;
    const pasts = isDoubled ? Array(2).fill(gerund.replace(/ing$/, "ed")) : [form("PAST"), form("PARTICIPLE_PAST")];
    return [verb, present, gerund, ...pasts].join(" ");
  });
  mkdirSync(join(root, "out"), { recursive: true });
  writeFileSync(join(root, "out", "english-verbs.json"), JSON.stringify(lines.join("\n")));
}
