// Runs suite.cjs inside the extension host.

import { join } from "node:path";
import { runTests } from "@vscode/test-electron";
import { profileFlags } from "../../../scripts/lib/code-server.mjs";
import { main, root } from "../../../scripts/lib/project.mjs";
import { createWorkspace, launchCodeServer } from "../launch.mjs";

const TIMEOUT_MS = 600_000;
/** The suite's own lines, among all that the workbench logs. */
const REPORT = /^(ok \d|FAILED|\d+ passed|\w*Error)/;
const paths = { extensionDevelopmentPath: root, extensionTestsPath: join(import.meta.dirname, "suite.cjs") };

async function inCodeServer({ workspace, profile }) {
  const { page, url, close } = await launchCodeServer({ profile });
  try {
    let finish;
    const verdict = new Promise((resolve, reject) => {
      finish = resolve;
      setTimeout(() => reject(new Error("The extension-host tests did not end in time.")), TIMEOUT_MS).unref();
    });
    await page.exposeFunction("codeAutomationLog", (_level, [text]) => REPORT.test(text) && console.log(text));
    await page.exposeFunction("codeAutomationExit", finish);
    const payload = Object.entries(paths).map(([key, path]) => [key, `vscode-remote://${new URL(url).host}${path}`]);
    await page.goto(
      `${url}/?folder=${encodeURIComponent(workspace)}&payload=${encodeURIComponent(JSON.stringify(payload))}`,
    );
    if ((await verdict) !== 0) throw new Error("The extension-host tests failed.");
  } finally {
    await close();
  }
}

await main(async () => {
  const folders = createWorkspace();
  const vscodeExecutablePath = process.env.TEST_VSCODE;
  try {
    if (!vscodeExecutablePath) await inCodeServer(folders);
    else
      await runTests({
        ...paths,
        vscodeExecutablePath,
        launchArgs: [folders.workspace, ...profileFlags(folders.profile)],
      });
  } finally {
    folders.remove();
  }
});
