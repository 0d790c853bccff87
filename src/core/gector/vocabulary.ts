import { Failure } from "../problems";
import { quoteAll } from "../text/phrases";

/** Tags and the ids that a checkpoint's output rows give them. */
export interface Vocabulary {
  readonly ids: ReadonlyMap<string, number>;
  readonly unknownId: number;
  readonly padId: number;
}

/** One tag a line, numbered from 0. */
export function parseVocabulary(text: string): Vocabulary {
  const tags = text.split(/\s+/).filter((tag) => tag !== "");
  const ids = new Map(tags.map((tag, id) => [tag, id]));
  const idOfAny = (purpose: string, spellings: string[]): number => {
    const id = spellings.map((spelling) => ids.get(spelling)).find((found) => found !== undefined);
    if (id === undefined)
      throw new Failure(`The vocabulary has no entry for ${purpose}: add one of ${quoteAll(spellings)}.`);
    return id;
  };
  return {
    ids,
    unknownId: idOfAny("unknown tags", ["<OOV>", "@@UNKNOWN@@", "[UNK]"]),
    padId: idOfAny("padding", ["<PAD>", "@@PADDING@@", "[PAD]"]),
  };
}
