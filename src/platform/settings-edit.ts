import { applyEdits, modify } from "jsonc-parser";
import type { FileSettings } from "../core/settings";
import { matchesGlob, parseSettings, pathForGlobs } from "./settings";

/** The text of a settings file with one setting changed for `file`, in the entry that decides it. Comments stay. */
export function withSetting<Key extends keyof FileSettings>(
  text: string,
  settingsFile: string,
  file: string,
  key: Key,
  value: FileSettings[Key],
): string {
  const { files = {} } = parseSettings(text, settingsFile);
  const path = pathForGlobs(settingsFile, file);
  const glob = Object.keys(files).findLast((glob) => files[glob]?.[key] !== undefined && matchesGlob(glob, path));
  const start = text.trim() ? text : "{}\n";
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
  return applyEdits(
    start,
    modify(start, glob === undefined ? [key] : ["files", glob, key], value, { formattingOptions }),
  );
}
