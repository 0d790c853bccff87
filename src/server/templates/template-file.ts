import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { TextDocumentContentChangeEvent } from "vscode-languageserver";
import { applyRules, Failure, problem, Refusal, type Problem } from "../../core/problems";
import type { Table } from "../../core/tables/table";
import {
  compileTemplate,
  dataSpan,
  fromTable,
  processRow,
  tokenizerKey,
  type Template,
  type TemplateHost,
} from "../../core/templates/compile";
import { number } from "../../core/text/phrases";
import { orRefused, refused, type ModelInput } from "../../core/tokens/model-input";
import { resolvePath } from "../../platform/files";
import { templateDefaults } from "../../platform/template-host";
import type { Requests, RowPosition, TokenizerStatus } from "../../protocol/server";
import { diagnosticOf } from "../diagnostics";
import type { CurrentRecord, OpenDocument } from "../document";
import { Latest } from "../latest";
import { inText, Lines, type Placement } from "../lines";
import type { Resources } from "../resources";

/** A name that is still being typed is not looked up on the hub. */
const QUIET_MS = 700;
/** A table that takes longer than this to count is shown without its total until the count is in. */
const COUNT_WAIT_MS = 50;

interface Compiled {
  readonly template: Template;
  readonly host: TemplateHost;
  readonly placement: Placement;
}

export interface TemplateRecord extends CurrentRecord {
  readonly template: Template;
}

export class TemplateFile implements OpenDocument {
  private readonly lines: Lines;
  private compiled?: Promise<Compiled>;
  private readonly record = new Latest(() => this.render());
  private row = 1;
  private editedAt = 0;
  private counting?: Table;

  constructor(
    readonly uri: string,
    private readonly path: string,
    text: string,
    private readonly resources: Resources,
    private readonly changed: () => void,
  ) {
    this.lines = new Lines(text);
  }

  edit(changes: readonly TextDocumentContentChangeEvent[]): void {
    for (const change of changes) this.lines.apply(change);
    this.editedAt = Date.now();
    this.invalidate();
  }

  invalidate(): void {
    this.compiled = undefined;
    this.record.reset();
  }

  close(): void {
    this.counting = undefined;
  }

  recordAt(): Promise<TemplateRecord> {
    return this.record.get();
  }

  async moveRow(move: Requests["labelwright/moveRow"]["params"]["move"]): Promise<RowPosition> {
    const total = (await this.recordAt()).row?.total;
    const wanted = "to" in move ? move.to : this.row + move.by;
    const wrapped = total && "by" in move ? ((((wanted - 1) % total) + total) % total) + 1 : wanted;
    const row = Math.max(1, Math.min(wrapped, total ?? Infinity));
    if (row !== this.row) {
      this.row = row;
      this.record.reset();
      this.changed();
    }
    return { number: row, total };
  }

  async diagnostics(): ReturnType<OpenDocument["diagnostics"]> {
    const { input, template, placement, row } = await this.recordAt();
    const problems = input.problems.map((found) =>
      row && !template.problems.includes(found)
        ? { ...found, message: `Row ${number(row.number)}: ${found.message}` }
        : found,
    );
    const settings = await this.resources.settings(this.path).catch(() => undefined);
    return { diagnostics: applyRules(problems, settings?.rules ?? {}).map((found) => diagnosticOf(found, placement)) };
  }

  async tokenizerStatus(): Promise<TokenizerStatus> {
    const { tokenizer, input } = await this.recordAt();
    return { name: tokenizer, error: input.problems.find(({ code }) => code === "tokenizer-unavailable")?.message };
  }

  private async compile(): Promise<Compiled> {
    const folder = dirname(this.path);
    const { editedAt } = this;
    const whenQuiet = async (): Promise<void> => {
      await setTimeout(Math.max(0, editedAt + QUIET_MS - Date.now()));
      if (this.editedAt !== editedAt) throw new Failure("The template has changed.");
    };
    const host: TemplateHost = {
      tokenizer: (name, options) => this.resources.tokenizer(name, folder, options, whenQuiet),
      table: (path) => this.resources.table(resolvePath(folder, path)),
      readText: (path) => this.resources.readText(resolvePath(folder, path)),
    };
    const [text, placement] = [this.lines.all.join("\n"), inText(this.lines.all)];
    try {
      const defaults = templateDefaults(await this.resources.settings(this.path));
      return { template: await compileTemplate(text, host, { defaults }), host, placement };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return {
        template: { problems: [problem("invalid-setting", { start: 0, end: 3 }, error.message)] },
        host,
        placement,
      };
    }
  }

  private async render(): Promise<TemplateRecord> {
    const { template, host, placement } = await (this.compiled ??= this.compile());
    const { recipe, settings } = template;
    let row: RowPosition | undefined;
    const input = await orRefused(async (): Promise<ModelInput> => {
      if (!recipe) return refused();
      const found = await fromTable(template, host, async (table) => {
        // The table may have become shorter.
        const current = (await table.row(this.row)) ?? (await table.row(await table.count()));
        if (current) row = { number: (this.row = current.number), total: await this.totalOf(table) };
        return current;
      });
      if (!found) throw new Refusal("data-unavailable", dataSpan(template), `${settings?.data} has no rows.`);
      return processRow(template, found, recipe.render);
    });

    const isNew = ({ code }: Problem): boolean => !template.problems.some((general) => general.code === code);
    return {
      title: row ? `Row ${number(row.number)}${row.total === undefined ? "" : ` of ${number(row.total)}`}` : "No row",
      row,
      tokenizer: settings?.[tokenizerKey(settings)],
      input: { ...input, problems: [...template.problems, ...input.problems.filter(isNew)] },
      template,
      placement,
    };
  }

  private async totalOf(table: Table): Promise<number | undefined> {
    const counted = table.count().catch(() => undefined);
    const total = await Promise.race([counted, setTimeout(this.counting === table ? 0 : COUNT_WAIT_MS, undefined)]);
    if (total === undefined && this.counting !== table) {
      this.counting = table;
      void counted.then(() => {
        if (this.counting !== table) return;
        this.record.reset();
        this.changed();
      });
    }
    return total;
  }
}
