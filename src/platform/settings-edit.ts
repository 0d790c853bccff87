import { applyEdits, modify } from "jsonc-parser";
import type { FileSettings } from "../core/settings";
import { matchesGlob, parseSettings, pathForGlobs } from "./settings";

/**
 * The text of a settings file with one setting changed for `file`, in the entry that decides it, or else, with
 * `isOwn`, in an entry for that file alone. Comments stay.
 */
export function withSetting<Key extends keyof FileSettings>(
  text: string,
  settingsFile: string,
  file: string,
  key: Key,
  value: FileSettings[Key],
  isOwn = false,
): string {
  const { files = {} } = parseSettings(text, settingsFile);
  const path = pathForGlobs(settingsFile, file);
  const deciding = Object.keys(files).findLast((glob) => files[glob]?.[key] !== undefined && matchesGlob(glob, path));
  const own = ownGlob(path);
  const glob = isOwn ? own : deciding;
  let start = text.trim() ? text : "{}\n";
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
  // Later entries win, so the file's own moves to the end where another would overrule it.
  const globs = Object.keys(files);
  if (isOwn && deciding !== undefined && globs.includes(own) && globs.indexOf(deciding) > globs.indexOf(own))
    for (const entry of [undefined, files[own]])
      start = applyEdits(start, modify(start, ["files", own], entry, { formattingOptions }));
  return applyEdits(
    start,
    modify(start, glob === undefined ? [key] : ["files", glob, key], value, { formattingOptions }),
  );
}

/** A bare name would match in every folder, and brackets in one would be a pattern. */
function ownGlob(path: string): string {
  return `./${path.replace(/[*?[\]{}()!+@|]/g, "\\$&")}`;
}
