import { readFile } from "node:fs/promises";
import type * as z from "zod/mini";
import { Failure, messageOf } from "../core/problems";
import { fileFailure } from "./file-failure";

/** Reads one of a model's JSON files, and checks the parts that are used. */
export async function readJsonFile<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  const text = await readFile(path, "utf8").catch((error: unknown) => {
    throw fileFailure("read", path, error);
  });
  return parseModelJson(text, path, schema);
}

export function parseModelJson<Schema extends z.ZodMiniType>(
  text: string,
  path: string,
  schema: Schema,
): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new Failure(`${path} is damaged: ${messageOf(error)}. Mend it, or delete it to download it again.`);
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Failure(`${path} has no usable value for \`${result.error.issues[0]?.path.join(".") || "its content"}\`.`);
}
