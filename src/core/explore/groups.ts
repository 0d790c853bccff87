// Groups of similar texts, each named by the words that set it apart.

import { groupBy } from "../group";
import { cluster } from "../learner/clusters";
import { highest, rowOf, squaredLength, type Multiply } from "../learner/matrix";
import type { Vectors } from "../learner/vectors";
import { plainText } from "../text/likeness";
import type { Picked } from "./useful";

export const MOST_GROUPS = 500;
const USUAL = { leastRows: 5, mostGroups: 200 };
const WORDS_IN_NAME = 3;
const CHARACTERS_READ = 1000;

export interface Group {
  readonly name: string;
  /** From the most typical. */
  readonly members: readonly Picked[];
}

/** Rather too many than too few: two groups can get one label, but a mixed one must be taken apart by hand. */
function usualCount(texts: number): number {
  return Math.ceil(Math.min(USUAL.mostGroups, 2 * Math.sqrt(texts), texts / USUAL.leastRows));
}

/** From the largest. */
export async function groupsOf(
  multiply: Multiply,
  vectors: Vectors,
  texts: readonly string[],
  count = usualCount(texts.length),
): Promise<Group[]> {
  if (texts.length === 0) return [];
  const products = await cluster(multiply, vectors, [...texts.keys()], Math.min(count, texts.length));
  const most = squaredLength(vectors.rows([0]).data);
  const placed = texts.map((_, place) => {
    const own = rowOf(products, place);
    const centre = highest(own);
    return { place, centre, score: Math.min(1, Math.exp((own[centre] ?? 0) - most)) };
  });
  const words = texts.map(wordsOf);
  const everywhere = countsOf(words);
  return [...groupBy(placed, ({ centre }) => centre).values()]
    .sort((a, b) => b.length - a.length)
    .map((members) => {
      const telling = [...countsOf(members.map(({ place }) => words[place] ?? []))]
        .map(([word, rows]) => {
          const [here, all] = [rows / members.length, (everywhere.get(word) ?? 1) / texts.length];
          return { word, weight: here * Math.log(here / all) };
        })
        .sort((a, b) => b.weight - a.weight)
        .slice(0, WORDS_IN_NAME);
      return {
        name: telling.map(({ word }) => word).join(" "),
        members: members.sort((a, b) => b.score - a.score).map(({ place, score }) => ({ place, score })),
      };
    });
}

const SEGMENTER = new Intl.Segmenter("en", { granularity: "word" });

/** Each once. The segmenter knows the scripts that have no spaces, and is slow. */
function wordsOf(text: string): string[] {
  const plain = plainText(text.slice(0, CHARACTERS_READ));
  const words = /[\u0e00-\uffff]/.test(plain)
    ? Array.from(SEGMENTER.segment(plain), ({ segment }) => segment)
    : plain.split(" ");
  return [...new Set(words)].filter((word) => word.length > 1 && word.length <= 30);
}

function countsOf(texts: readonly (readonly string[])[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const words of texts) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}
