import type { Encoding as NativeEncoding, Tokenizer as NativeTokenizer } from "tokenizers";
import { Failure, messageOf } from "../../core/problems";
import { codePointsToUnits } from "../../core/text/offsets";
import type { Encoding, Tokenizer, TokenizerOptions } from "../../core/tokens/tokenizer";
import type { ModelFiles } from "../hub/model-files";
import { customize, type Customized } from "./customize";
import type { Definition } from "./definition";
import { readTokenizerFiles } from "./read";

const WITHOUT_FRAME = { addSpecialTokens: false };

/** Loads a tokenizer so that it gives the ids of Python's `AutoTokenizer`. */
export async function loadTokenizer(files: ModelFiles, options: TokenizerOptions = {}): Promise<Tokenizer> {
  const customized = customize(await readTokenizerFiles(files), options);
  const { definition, roles } = customized;
  const native = await createNative(definition, files.name);
  const idOf = (piece: string | null | undefined): number | undefined =>
    piece == null ? undefined : (native.tokenToId(piece) ?? undefined);
  const special = new Set(definition.added_tokens.filter((token) => token.special).map(({ content }) => idOf(content)));
  const encoder = options.splitSpecialTokens ? await withoutSpecialTokens(definition, native, files.name) : undefined;
  const idsOf = (encoding: NativeEncoding): number[] =>
    encoder ? encoding.getIds().map(encoder.trueId) : encoding.getIds();
  const cannotEncode = (error: unknown): never => {
    throw new Failure(`${files.name} cannot encode the text: ${messageOf(error)}.`);
  };
  const pieces = new Array<string | undefined>(native.getVocabSize(true));

  return {
    name: files.name,
    frame: await frameOf(customized, native),
    padId: idOf(options.padToken ?? roles.pad_token),
    unknownId: definition.model.unk_id ?? idOf(definition.model.unk_token),
    paddingSide: customized.paddingSide,
    truncationSide: customized.truncationSide,
    longestAddedToken: definition.added_tokens.reduce((most, { content }) => Math.max(most, content.length), 0),
    async encode(text): Promise<Encoding> {
      const encoding = await (encoder?.native ?? native).encode(text, null, WITHOUT_FRAME).catch(cannotEncode);
      const toUnits = codePointsToUnits(text);
      return {
        ids: idsOf(encoding),
        spans: encoding.getOffsets().map(([start = 0, end = 0]) => ({ start: toUnits(start), end: toUnits(end) })),
        words: encoding.getWordIds() as number[],
      };
    },
    async encodeIds(texts) {
      if (texts.length === 0) return [];
      return (await (encoder?.native ?? native).encodeBatch([...texts], WITHOUT_FRAME).catch(cannotEncode)).map(idsOf);
    },
    piece: (id) => (pieces[id] ??= native.idToToken(id) ?? undefined),
    isSpecial: (id) => special.has(id),
  };
}

async function createNative(definition: Definition, name: string): Promise<NativeTokenizer> {
  const { Tokenizer: Native } = await import("tokenizers");
  try {
    return Native.fromString(JSON.stringify(definition));
  } catch (error) {
    throw new Failure(`The tokenizer of ${name} cannot be loaded: ${messageOf(error)}.`);
  }
}

/** The binding cannot be told to split special tokens, so a twin without them encodes. Its added ids differ. */
async function withoutSpecialTokens(
  definition: Definition,
  whole: NativeTokenizer,
  name: string,
): Promise<{ native: NativeTokenizer; trueId: (id: number) => number }> {
  const ordinary = definition.added_tokens.filter(({ special }) => !special);
  const native = await createNative({ ...definition, added_tokens: ordinary }, name);
  const trueIds = new Map(ordinary.map(({ content }) => [native.tokenToId(content), whole.tokenToId(content)]));
  return { native, trueId: (id) => trueIds.get(id) ?? id };
}

async function frameOf({ frame }: Customized, native: NativeTokenizer): Promise<Tokenizer["frame"]> {
  const ids = (pieces: readonly string[]): number[] => pieces.flatMap((piece) => native.tokenToId(piece) ?? []);
  if (frame) return { before: ids(frame.before), after: ids(frame.after) };
  const probe = await native.encode("a", null, { addSpecialTokens: true });
  const added = probe.getSpecialTokensMask();
  return { before: probe.getIds().slice(0, added.indexOf(0)), after: probe.getIds().slice(added.lastIndexOf(0) + 1) };
}
