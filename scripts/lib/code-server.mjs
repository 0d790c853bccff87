import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { run } from "./project.mjs";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "chat.disableAIFeatures": true,
  "git.openRepositoryInParentFolders": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
};
const FLAGS = ["telemetry", "update-check", "getting-started-override", "proxy"].map((name) => `--disable-${name}`);

/**
 * The flags that keep an editor's state in `profile`, which is given its settings if it is new.
 * @param {string} profile
 * @param {object} [settings]
 */
export function profileFlags(profile, settings = {}) {
  const file = join(profile, "data", "User", "settings.json");
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify({ ...SETTINGS, ...settings }, null, 2));
  return ["--user-data-dir", join(profile, "data"), "--extensions-dir", join(profile, "extensions")];
}

/**
 * Starts code-server on a free loopback port, behind a new password: it gives a shell to whoever gets in.
 * @param {{ program: string, profile: string, vsix?: string, settings?: object, env?: NodeJS.ProcessEnv, asksForTrust?: boolean }} options
 * @returns {Promise<{ url: string, password: string, stop: () => Promise<void> }>}
 */
export async function startCodeServer({ program, profile, vsix, settings, env: more, asksForTrust }) {
  const password = randomBytes(12).toString("base64url");
  // conda-forge's launcher needs the Node that stands beside it.
  const PATH = `${dirname(program)}${delimiter}${process.env.PATH}`;
  const env = { ...process.env, ...more, PATH, EXTENSIONS_GALLERY: "{}", PASSWORD: password };
  const flags = [...profileFlags(profile, settings), "--config", join(profile, "config.yaml")];
  if (vsix)
    run(program, [...flags, "--force", "--install-extension", vsix], { env, stdio: ["ignore", "ignore", "inherit"] });

  const address = ["--bind-addr", "127.0.0.1:0", "--auth", "password", "--ignore-last-opened"];
  const server = spawn(
    program,
    [...flags, ...address, ...FLAGS, ...(asksForTrust ? [] : ["--disable-workspace-trust"])],
    {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    },
  );
  const exited = once(server, "exit");
  // Its extension hosts are in its process group.
  const kill = () =>
    server.pid && server.exitCode === null && !server.signalCode && process.kill(-server.pid, "SIGKILL");
  process.once("exit", kill);

  let output = "";
  const url = await new Promise((resolve, reject) => {
    const read = (/** @type {Buffer} */ text) => {
      output = (output + text).slice(-4000);
      const found = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output);
      if (found) resolve(found[1]);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    exited.then(() => reject(new Error(`code-server ended before it was ready:\n${output}`)), reject);
  });
  return {
    url,
    password,
    async stop() {
      kill();
      await exited;
    },
  };
}
