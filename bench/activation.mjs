// How long the editor takes to load and activate the packaged extension, as it reports for this and for its own
// extensions, and which processes the extension starts for a plain text file, or the example that is named. Needs pgrep.

import { spawnSync } from "node:child_process";
import { findBrowser, findCodeServer } from "../scripts/lib/editors.mjs";
import { packExtension } from "../scripts/lib/release.mjs";
import { expect, withEditor } from "../test/editor/ui/editor.mjs";
import "./measure.mjs";

const RUNS = 5;
const FILE = process.argv[2] ?? "options.txt";

packExtension();
Object.assign(process.env, { TEST_CODE_SERVER: findCodeServer(), TEST_BROWSER: await findBrowser() });

const times = new Map();
for (let run = 0; run < RUNS; run++) {
  await withEditor(async (editor) => {
    // Its own start would otherwise compete for the cores.
    await editor.page.waitForTimeout(5000);
    await editor.open(FILE);
    // The list draws only the rows in sight.
    await editor.page.setViewportSize({ width: 1280, height: 2000 });
    await editor.command("Developer: Show Running Extensions");
    const rows = editor.page.locator(".runtime-extensions-editor .monaco-list-row");
    await expect(rows.filter({ hasText: "Labelwright" })).toContainText(/\d+ms/);
    for (const row of await rows.all()) {
      const name = await row.locator(".name").textContent();
      const time = /(\d+)ms/.exec(await row.locator(".activation-time").textContent())?.[1];
      if (time) times.set(name, [...(times.get(name) ?? []), Number(time)]);
    }
    const started = spawnSync("pgrep", ["-fc", "labelwright.*/dist/(server|inference|cli).js"], { encoding: "utf8" });
    console.log(`Processes of the extension: ${started.stdout.trim()}`);
  });
}
for (const [name, own] of times) console.log(`${name}: ${own.sort((a, b) => a - b).join(", ")} ms`);
