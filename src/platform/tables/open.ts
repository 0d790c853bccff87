import { Failure } from "../../core/problems";
import { readRows } from "../../core/tables/read";
import { Table } from "../../core/tables/table";
import { STANDARD_INPUT } from "../paths";
import { readChunks, type Notify } from "../read";
import { rereadable } from "../rereadable";
import { settingsFor } from "../settings";
import { isParquet, openParquet } from "./parquet";

/** Gives a failure the file's name, unless it has it. */
export function aboutFile(name: string, error: unknown): unknown {
  return error instanceof Failure && !error.message.includes(name) ? new Failure(`${name}: ${error.message}`) : error;
}

/** Its encoding, separator and header are those that `labelwright.json` sets for it, or else are detected. */
export async function openTable(path: string, notify?: Notify): Promise<Table> {
  const name = path === STANDARD_INPUT ? "standard input" : path;
  const file = await rereadable(path);
  if (await isParquet(file, name)) {
    const { rows, labelNames } = await openParquet(file, name);
    return new Table(name, rows, labelNames);
  }
  const settings = path === STANDARD_INPUT ? {} : await settingsFor(path);
  return new Table(name, async function* () {
    try {
      yield* readRows(
        readChunks(file, notify, name, settings.encoding),
        name,
        (message) => notify?.(`${name}: ${message}`),
        settings,
      );
    } catch (error) {
      throw aboutFile(name, error);
    }
  });
}
