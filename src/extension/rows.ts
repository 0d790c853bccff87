import type * as vscode from "vscode";
import { COMMANDS, LANGUAGES } from "../protocol/server";
import { askForNumber, command, documentFor, type Target } from "./commands";
import type { LanguageServer } from "./language-server";

/** The commands that step a template through its table. */
export function rowCommands(server: LanguageServer): vscode.Disposable[] {
  const templateUri = async (target: Target): Promise<string> =>
    (await documentFor(target, [LANGUAGES.template], "a *.lwprompt template")).uri.toString();
  const step = (by: number) => async (target: Target) =>
    server.ask("labelwright/moveRow", { uri: await templateUri(target), move: { by } });

  return [
    command(COMMANDS.previousRow, step(-1)),
    command(COMMANDS.nextRow, step(1)),
    command(COMMANDS.goToRow, async (target: Target) => {
      const uri = await templateUri(target);
      const current = await server.ask("labelwright/moveRow", { uri, move: { by: 0 } });
      const to = await askForNumber(
        "The row to preview",
        current?.number ?? 1,
        current?.total ?? Number.MAX_SAFE_INTEGER,
      );
      if (to !== undefined) await server.ask("labelwright/moveRow", { uri, move: { to } });
    }),
  ];
}
