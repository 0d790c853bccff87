// Packs what is built into labelwright.vsix, for this platform.

import { main, runNode } from "./lib/project.mjs";

await main(() => {
  const options = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
  const target = `${process.platform}-${process.arch}`;
  runNode("node_modules/@vscode/vsce/vsce", "package", "--target", target, "--out", "labelwright.vsix", ...options);
});
