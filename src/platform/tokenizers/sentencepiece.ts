import { readFile } from "node:fs/promises";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Failure, messageOf } from "../../core/problems";
import { specialToken, type Definition } from "./definition";

// Field numbers and values of sentencepiece_model.proto.
const MODEL = { pieces: 1, trainer: 2, normalizer: 3 };
const PIECE = { text: 1, score: 2, type: 3 };
const PIECE_TYPE = { unknown: 2, control: 3, userDefined: 4 };
const TRAINER_MODEL_TYPE = 3;
const UNIGRAM = 1;
const NORMALIZER_CHARS_MAP = 2;

/** Calls the reader for each field that has one, and skips the others. */
function readMessage(bytes: Uint8Array, fields: Record<number, (reader: BinaryReader) => unknown>): void {
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [field, wireType] = reader.tag();
    const read = fields[field];
    if (read) read(reader);
    else reader.skip(wireType, field);
  }
}

/** For repositories that ship `spiece.model` or `spm.model` and no `tokenizer.json`, as mT5 and DeBERTa-v3 do. */
export async function readSentencePiece(path: string): Promise<Definition> {
  const pieces: { text: string; score: number; type: number }[] = [];
  let modelType = UNIGRAM;
  let charsMap = "";
  try {
    readMessage(await readFile(path), {
      [MODEL.pieces]: (model) => {
        const piece = { text: "", score: 0, type: 0 };
        pieces.push(piece);
        readMessage(model.bytes(), {
          // `reader.string()` would drop a piece's leading U+FEFF.
          [PIECE.text]: (reader) => (piece.text = Buffer.from(reader.bytes()).toString()),
          [PIECE.score]: (reader) => (piece.score = reader.float()),
          [PIECE.type]: (reader) => (piece.type = reader.int32()),
        });
      },
      [MODEL.trainer]: (model) =>
        readMessage(model.bytes(), { [TRAINER_MODEL_TYPE]: (reader) => (modelType = reader.int32()) }),
      [MODEL.normalizer]: (model) =>
        readMessage(model.bytes(), {
          [NORMALIZER_CHARS_MAP]: (reader) => (charsMap = Buffer.from(reader.bytes()).toString("base64")),
        }),
    });
  } catch (error) {
    throw new Failure(`${path} is not a SentencePiece model: ${messageOf(error)}.`);
  }
  if (modelType !== UNIGRAM) throw new Failure(`${path} is not a unigram model. Save the tokenizer as tokenizer.json.`);

  return {
    added_tokens: pieces.flatMap(({ text, type }, id) =>
      type === PIECE_TYPE.control || type === PIECE_TYPE.userDefined
        ? [{ ...specialToken(text), id, special: type === PIECE_TYPE.control }]
        : [],
    ),
    normalizer: charsMap ? { type: "Precompiled", precompiled_charsmap: charsMap } : null,
    model: {
      type: "Unigram",
      unk_id: pieces.findIndex(({ type }) => type === PIECE_TYPE.unknown),
      vocab: pieces.map(({ text, score }) => [text, score]),
    },
  };
}
