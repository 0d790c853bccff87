// How a table is read and classified, and the questions that change it.

import { dirname } from "node:path";
import { Failure } from "../../core/problems";
import { ENCODINGS, MAX_HEADER_LINE, type FileSettings } from "../../core/settings";
import { visible } from "../../core/text/phrases";
import { settingsFor } from "../../platform/settings";
import type { Setting } from "../../protocol/workbench";
import { pickClassifier } from "../classify/classifier";
import { pick, type Choice } from "../pick";
import { SettingsWriter } from "../save-setting";
import type { TableDocument } from "./document";
import { SOURCE_COLUMN, type Opened } from "./opened";
import { saveAll } from "./saved-settings";
import type { Suggester } from "./suggester";

const SEPARATORS = new Map([
  [",", "Comma"],
  ["\t", "Tab"],
  [";", "Semicolon"],
  ["|", "Bar"],
]);

/** What is shown of how the table is read. */
export function describeSettings({ file, sheet, sourceColumn }: Opened): Partial<Record<Setting, string>> {
  const { encoding, layout, isParquet } = file.reading;
  const isNew = !sheet.columns.includes(sheet.labelColumn);
  return {
    ...(!isParquet && {
      encoding: sheet.edits.convertsToUtf8
        ? "UTF-8, once saved"
        : `${encoding.toUpperCase()}${file.hasByteOrderMark ? " with BOM" : ""}`,
    }),
    ...(layout.format === "delimited" && {
      separator: SEPARATORS.get(layout.delimiter) ?? visible(layout.delimiter),
      header_line: layout.headerLine > 0 ? `Header on line ${layout.headerLine}` : "No header",
    }),
    text_column: `Text: ${sheet.settings.textColumn}`,
    label_column: `Labels: ${sheet.labelColumn}${isNew ? " (new)" : ""}`,
    source_column: sourceColumn === undefined ? "Source not recorded" : `Source: ${sourceColumn}`,
  };
}

export async function changeSetting(document: TableDocument, setting: Setting): Promise<void> {
  const { opened, uri } = document;
  const rereads = setting !== "text_column" && setting !== "source_column";
  const checkClean = (): void => {
    if (rereads && document.isDirty) throw new Failure("This reads the table again. Save or revert your edits first.");
  };
  checkClean();
  const change = await ask(setting, opened);
  if (!change) return;
  checkClean();
  await saveAll(uri, change);
  if (rereads) await document.load();
  else opened?.adjust(change);
}

/** A local model is saved with the table's settings. A server never is, since others open them too. */
export async function chooseModel({ opened, uri, path }: TableDocument, suggester: Suggester): Promise<void> {
  const writer = await SettingsWriter.for(uri, true);
  const chosen = await pickClassifier(
    "The model that suggests labels",
    suggester.lastSetup?.model,
    dirname(writer.path),
  );
  if (!chosen) return;
  if (chosen.engine !== "remote") {
    const { engine, model, encoders } = chosen;
    await saveAll(uri, { engine, ...(encoders ? { encoder: [...encoders] } : { model }) });
    const saved = await settingsFor(path);
    opened?.adjust({ engine: saved.engine, model: saved.model, encoder: saved.encoder });
  }
  suggester.useEngine(chosen.engine === "remote" ? "remote" : "auto");
}

async function ask(setting: Setting, opened: Opened | undefined): Promise<FileSettings | undefined> {
  const choice = (label: string, value: FileSettings[Setting], description?: string): Choice<FileSettings> => ({
    label,
    description,
    choose: () => ({ [setting]: value }),
  });
  const [textColumn, labelColumn] = [opened?.sheet.settings.textColumn, opened?.sheet.labelColumn];
  const columns = (...except: (string | undefined)[]): Choice<FileSettings>[] =>
    opened?.sheet.columns.flatMap((name) => (except.includes(name) ? [] : choice(visible(name), name))) ?? [];
  const newColumn = (name: string): Choice<FileSettings> => choice(name, name, "a new column");
  const title = (what: string): string => `${what}, saved in labelwright.json`;
  switch (setting) {
    case "encoding":
      return pick(
        title("The encoding to read the file in"),
        ENCODINGS.map((name) => choice(name, name)),
      );
    case "separator":
      return pick(
        title("The separator"),
        [...SEPARATORS].map(([mark, name]) => choice(name, mark, visible(mark))),
        (typed) => (/^[!#-~]$/.test(typed) ? choice(typed, typed) : { label: "A separator is one ASCII character" }),
      );
    case "header_line": {
      const start =
        opened?.file.source.decode(await opened.file.source.read(0, Math.min(opened.file.source.length, 65_536))) ?? "";
      const lines = opened ? start.split(/\r\n?|\n/, MAX_HEADER_LINE) : ["", "", "", "", ""];
      return pick(title("The line with the columns' names"), [
        choice("No header", 0),
        ...lines.map((line, index) => choice(`Line ${index + 1}`, index + 1, visible(line.slice(0, 100)))),
      ]);
    }
    case "text_column":
      return pick(title("The column with the text"), columns(labelColumn));
    case "label_column":
      return pick(
        title("The column with the labels"),
        [...columns(textColumn), ...(opened?.sheet.columns.includes("label") ? [] : [newColumn("label")])],
        newColumn,
      );
    case "source_column": {
      const others = columns(textColumn, labelColumn);
      const usual = opened?.sheet.columns.includes(SOURCE_COLUMN) ? [] : [newColumn(SOURCE_COLUMN)];
      return pick(
        title("A column for who chose each label, user or model"),
        [...usual, choice("Do not record it", false), ...others],
        newColumn,
      );
    }
  }
}
