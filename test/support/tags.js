import { checkLine } from "../../src/core/gector/check/line";
import { encodeLines } from "../../src/core/gector/subwords";
import { openDialect, openEncoder, tagProject } from "../../src/platform/tag-project";
import { tagged } from "./project";
import { tokenizer } from "./tokenizers";

export const untagged = (text) => text.replaceAll("SEPL|||SEPR", "/").replaceAll("SEPL__SEPR", "+");

/** A tagged line from shorthand in which a bare word has `$KEEP`. */
export const line = (text) =>
  tagged(`$START ${text}`.replace(/^\$START (?=\$START)/, "").replace(/(?<=^| )[^ /]+(?= |$)/g, "$&/$KEEP"));

/** The reverse of `line`. */
export const short = (text) =>
  untagged(text)
    .replace(/\/\$KEEP(?= |$)/gm, "")
    .replace(/^\$START /gm, "");

export async function projectWith({ vocabulary, ...settings } = {}) {
  const dialect = await openDialect(settings);
  const ids = vocabulary && new Map(vocabulary.map((tag, id) => [tag, id]));
  return tagProject(settings, { ...dialect, vocabulary: ids && { ids } }, await openEncoder(settings, tokenizer));
}

export async function problemsOf(text, project) {
  const [encoded] = await encodeLines([text], project.dialect.delimiters, project.encoder);
  return checkLine(encoded, project);
}
