// npm runs this after it has installed the packages, and when it installs the project from a git URL.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram, main, root, run, runNode } from "./lib/project.mjs";

await main(() => {
  // For a global install, as pre-commit makes, npm leaves out the packages that the build needs.
  if (!existsSync(join(root, "node_modules", "esbuild")))
    run(findProgram("npm") ?? "npm", ["ci", "--global=false", "--prefix", root, "--include=dev", "--ignore-scripts"]);
  runNode("scripts/build.mjs");
});
