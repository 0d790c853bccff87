// `npm start`: opens examples/ in an editor that has the extension.

import { once } from "node:events";
import { join } from "node:path";
import { profileFlags, startCodeServer } from "./lib/code-server.mjs";
import { downloadVsCode, findCodeServer, NO_EDITOR } from "./lib/editors.mjs";
import { findProgram, main, root, run, setUp } from "./lib/project.mjs";
import { packExtension, VSIX } from "./lib/release.mjs";

const examples = join(root, "examples");
const profile = join(root, "out", "editor");
const development = [`--extensionDevelopmentPath=${root}`, examples, join(examples, "corrections.gector")];

await main(async () => {
  setUp();
  const hasScreen = process.platform !== "linux" || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
  // Chromium refuses to run as root inside its sandbox.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox", "--user-data-dir", join(profile, "data")] : [];
  const own = hasScreen && findProgram("code");
  if (own) return run(own, ["--new-window", ...asRoot, ...development]);
  // On Linux, the sandbox of a VS Code that was only unpacked is not set up, and it would not start with it.
  const unsandboxed = process.platform === "linux" ? ["--no-sandbox"] : [];
  const downloaded = hasScreen && (await downloadVsCode());
  if (downloaded)
    return run(downloaded, [...unsandboxed, ...profileFlags(profile), "--disable-workspace-trust", ...development]);

  const program = findCodeServer();
  if (!program) throw new Error(NO_EDITOR);
  packExtension();
  const server = await startCodeServer({ program, profile, vsix: VSIX });
  console.log(
    `\nOpen ${server.url}/?folder=${encodeURIComponent(examples)}\nPassword: ${server.password}\nCtrl+C stops the editor.`,
  );
  await Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
  await server.stop();
});
