// `npm run package [target...]`: the extension and the command line, for these platforms or for all.

import { statSync } from "node:fs";
import { relative } from "node:path";
import { TARGETS } from "./lib/packages.mjs";
import { main, root, setUp } from "./lib/project.mjs";
import { packCommandLine, packExtension } from "./lib/release.mjs";

await main(() => {
  const wanted = process.argv.length > 2 ? process.argv.slice(2) : TARGETS;
  if (wanted.some((target) => !TARGETS.includes(target))) throw new Error(`The targets are ${TARGETS.join(", ")}.`);
  setUp();
  for (const target of wanted)
    for (const path of [packExtension(target), packCommandLine(target)])
      console.log(`${relative(root, path)}  ${(statSync(path).size / 1e6).toFixed(1)} MB`);
});
