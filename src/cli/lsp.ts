import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Command } from "commander";
import { EXIT, signal } from "./terminal";

export function addLsp(program: Command): void {
  program
    .command("lsp")
    .description("run the language server on standard input and output, for Neovim, Helix or another editor")
    .option("--stdio", "changes nothing: some editors pass it")
    .action(async () => {
      const server = spawn(process.execPath, [join(__dirname, "server.js"), "--stdio"], { stdio: "inherit", signal });
      const [code] = (await once(server, "exit")) as [number | null];
      process.exitCode = code ?? EXIT.couldNotRun;
    });
}
