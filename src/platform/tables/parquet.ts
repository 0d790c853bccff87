import { isUtf8 } from "node:buffer";
import { open, stat } from "node:fs/promises";
import type { AsyncBuffer, FileMetaData, SchemaTree } from "hyparquet";
import * as z from "zod/mini";
import { Failure, messageOf } from "../../core/problems";
import type { Value } from "../../core/python/value";
import type { Row } from "../../core/tables/row";
import { fileFailure } from "../file-failure";
import { startReading } from "../reading-progress";

export interface ParquetFile {
  /** By column: the names that Hugging Face's `datasets` keeps for its numbers. */
  readonly labelNames: ReadonlyMap<string, readonly string[]>;
  /** One row group is in memory at a time. A row's line is its number. */
  readonly rows: () => AsyncGenerator<Row>;
}

async function bytesOf(path: string, start: number, end: number): Promise<ArrayBuffer> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(end - start);
    await file.read(bytes, 0, bytes.length, start);
    return bytes.buffer;
  } finally {
    await file.close();
  }
}

export async function isParquet(path: string, name: string): Promise<boolean> {
  const start = await bytesOf(path, 0, 5).catch((error: unknown) => {
    throw fileFailure("read", name, error);
  });
  // A header may begin with those letters too, but no control character follows them there.
  return /^PAR1[^\t\n\r -\xff]/.test(Buffer.from(start).toString("latin1"));
}

export async function openParquet(path: string, name: string): Promise<ParquetFile> {
  const [parquet, { compressors }] = await Promise.all([import("hyparquet"), import("hyparquet-compressors")]);
  const unreadable = (error: unknown): never => {
    throw new Failure(`${name} is a Parquet file that is cut short or cannot be read: ${messageOf(error)}.`);
  };
  const { size } = await stat(path);
  const file: AsyncBuffer = { byteLength: size, slice: (start, end = size) => bytesOf(path, start, end) };
  const metadata = await parquet.parquetMetadataAsync(file).catch(unreadable);
  const schema = parquet.parquetSchema(metadata);
  return {
    labelNames: labelNamesOf(metadata),
    async *rows() {
      const advance = startReading(name, Number(metadata.num_rows));
      try {
        let number = 0;
        for (const group of metadata.row_groups) {
          const range = { rowStart: number, rowEnd: number + Number(group.num_rows) };
          for (const record of await parquet
            .parquetReadObjects({ file, metadata, compressors, utf8: false, ...range })
            .catch(unreadable)) {
            const cells = new Map(
              schema.children.map((column) => [column.element.name, toValue(record[column.element.name], column)]),
            );
            yield { number: ++number, line: number, cells };
          }
          advance(Number(group.num_rows));
        }
      } finally {
        advance();
      }
    },
  };
}

/** The library gives a 32-bit integer and a float as the same JavaScript type, so the schema tells them apart. */
function toValue(value: unknown, node: SchemaTree | undefined): Value {
  if (value == null) return null;
  if (typeof value === "string" || typeof value === "boolean" || typeof value === "bigint") return value;
  if (typeof value === "number") {
    const isInteger =
      node?.element.type === "INT32" && Number.isInteger(value) && node.element.converted_type !== "DECIMAL";
    return isInteger ? BigInt(value) : value;
  }
  if (value instanceof Date)
    return Number.isNaN(value.getTime())
      ? null
      : value.toISOString().slice(0, node?.element.converted_type === "DATE" ? 10 : undefined);
  if (value instanceof Uint8Array) return Buffer.from(value).toString(isUtf8(value) ? "utf8" : "base64");
  if (Array.isArray(value)) {
    const repeated = node?.element.repetition_type === "REPEATED" ? node : node?.children[0];
    const item = repeated?.children.length === 1 ? repeated.children[0] : repeated;
    return value.map((own) => toValue(own, item));
  }
  const mapValue = node?.element.converted_type === "MAP" ? node.children[0]?.children[1] : undefined;
  return new Map(
    Object.entries(value).map(([key, own]) => [
      key,
      toValue(own, mapValue ?? node?.children.find(({ element }) => element.name === key)),
    ]),
  );
}

const classLabel = z.object({ names: z.array(z.string()) });
const featuresSchema = z.object({ info: z.object({ features: z.record(z.string(), z.unknown()) }) });

function labelNamesOf({ key_value_metadata: entries = [] }: FileMetaData): Map<string, string[]> {
  let features: Record<string, unknown> = {};
  try {
    features = featuresSchema.parse(JSON.parse(entries.find(({ key }) => key === "huggingface")?.value ?? "")).info
      .features;
  } catch {
    // Most files have no such entry.
  }
  return new Map(
    Object.entries(features).flatMap(([column, feature]) => {
      const inList: unknown = Array.isArray(feature) ? feature[0] : (feature as { feature?: unknown } | null)?.feature;
      const names = classLabel.safeParse(inList ?? feature).data?.names;
      return names ? [[column, names]] : [];
    }),
  );
}
