// npm runs this after it has installed the packages, and when it installs the project from a git URL.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram, main, root, run, runNode } from "./lib/project.mjs";

await main(() => {
  const { npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;
  if (isGlobal === "true" && copies !== "true" && /[\\/]git-clone\w+[\\/]?$/.test(root))
    throw new Error("Add --install-links: without it, npm installs a link to a clone that it then deletes.");
  // For a global install, as pre-commit makes, npm leaves out the packages that the build needs.
  if (!existsSync(join(root, "node_modules", "esbuild")))
    run(findProgram("npm") ?? "npm", ["ci", "--global=false", "--prefix", root, "--include=dev", "--ignore-scripts"]);
  runNode("scripts/build.mjs");
});
