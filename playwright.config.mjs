import { defineConfig } from "@playwright/test";

export default defineConfig({
  projects: [
    { name: "ui", testDir: "test/editor/ui" },
    { name: "real-data", testDir: "test/real-data", testMatch: "*.spec.mjs" },
  ],
  outputDir: "out/playwright",
  // The tests share one editor.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  // A real editor has timing of its own. A test that needs its second try is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
