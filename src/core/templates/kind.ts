// What a kind of template provides, and what it is given.

import type * as z from "zod/mini";
import type { ClassificationTask } from "../classify/task";
import type { Problem } from "../problems";
import type { FormatString } from "../python/format-string";
import type { Cells } from "../tables/row";
import type { Table } from "../tables/table";
import type { ModelInput } from "../tokens/model-input";
import type { Tokenizer } from "../tokens/tokenizer";
import type { LocatedText, TemplateSource } from "./front-matter";
import type { CommonSettings } from "./keys";

export interface Recipe {
  /** May raise a `Refusal`. */
  readonly render: (cells: Cells) => Promise<ModelInput>;
  /** Present where a model can pick a label for each row. */
  readonly task?: ClassificationTask;
}

/** Whatever fails in here is raised as a `Refusal` at the setting that caused it. */
export interface KindContext {
  readonly source: TemplateSource;
  tokenizer(): Promise<Tokenizer>;
  /** Asks the template's table a question. */
  fromTable<T>(ask: (table: Table) => Promise<T>): Promise<T>;
  readText(path: string): Promise<string>;
  parseFormat(text: LocatedText): FormatString;
  /** For a problem that holds for every row but does not stop them from being rendered. */
  report(problem: Problem): void;
}

export interface Kind<Schema extends z.ZodMiniObject = z.ZodMiniObject> {
  readonly schema: Schema;
  /** The keys that `labelwright.json` may supply. */
  readonly inherits: readonly string[];
  compile(settings: z.output<Schema> & CommonSettings, context: KindContext): Promise<Recipe>;
}
