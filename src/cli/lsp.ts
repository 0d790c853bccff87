import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Command } from "commander";
import { EXIT } from "./terminal";

export function addLsp(program: Command): void {
  program
    .command("lsp")
    .description("run the language server on standard input and output, for Neovim, Helix or another editor")
    .option("--stdio", "changes nothing: some editors pass it")
    .action(() => {
      const { status } = spawnSync(process.execPath, [join(__dirname, "server.js"), "--stdio"], { stdio: "inherit" });
      process.exitCode = status ?? EXIT.couldNotRun;
    });
}
