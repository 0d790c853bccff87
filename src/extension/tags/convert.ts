import { basename } from "node:path";
import * as vscode from "vscode";
import type { Conversion, Form } from "../../core/gector/convert";
import { Failure } from "../../core/problems";
import { count, number } from "../../core/text/phrases";
import { annotatorsIn, convertFiles, formOf, type ConversionInput } from "../../platform/convert";
import { sampleOf } from "../../platform/read";
import { settingsFor } from "../../platform/settings";
import { delimitersOf, openDialect } from "../../platform/tag-project";
import { writeWhole } from "../../platform/write";
import { forNotification } from "../commands";
import { pick, pickDestination, pickFile, type Choice } from "../pick";
import { savedPath, uriOf, type Target } from "../target";

const MOST_ERRORS_LOGGED = 1000;
const EXTENSIONS: Record<Form, string> = { gector: "gector", source: "source.txt", target: "target.txt", m2: "m2" };

type Output = Pick<Conversion, "to" | "passes">;

const output = (label: string, description: string, to: Form, passes = false): Choice<Output> => ({
  label,
  description,
  choose: () => ({ to, passes }),
});
const TAGS = output("Tags", "one line for each pair", "gector");
const PASSES = output("Tags, one for each word", "a correction takes as many lines as it needs passes", "gector", true);
const M2 = output("M2", "", "m2");
const TEXTS = [output("The corrected sentences", "", "target"), output("The faulty sentences", "", "source")];

/** Converts the open file, or one that the user picks: a tag file, an M2 file, or the faulty half of parallel text. */
export async function convert(target: Target, log: vscode.LogOutputChannel): Promise<void> {
  const active = vscode.window.activeTextEditor?.document;
  const isData = active?.uri.scheme === "file" && ["gector", "plaintext"].includes(active.languageId);
  const uri =
    uriOf(target) ??
    (isData
      ? active.uri
      : await pickFile("The tag file, M2 file or faulty sentences to convert", "**/*.{gector,m2,src,txt}"));
  if (!uri) return;
  const file = savedPath(uri);
  const settings = await settingsFor(file);
  const form = /\.m2$/i.test(file) ? "m2" : formOf((await sampleOf(file)).text, { delimiters: delimitersOf(settings) });

  const corrections =
    form === "text"
      ? await pickFile(
          `The corrections of ${basename(file)}, line for line`,
          new vscode.RelativePattern(vscode.Uri.joinPath(uri, ".."), "*"),
          uri,
        )
      : uri;
  const outputs = { text: [TAGS, PASSES, M2], m2: [TAGS, PASSES, ...TEXTS], gector: [PASSES, ...TEXTS, M2] }[form];
  const chosen = corrections && (await pick(`Convert ${basename(file)} to`, outputs));
  if (!chosen) return;
  const annotator = form === "m2" ? await pickAnnotator(file) : {};
  const by = annotator && (await pickUnit(form));
  if (!by) return;

  const suffix = form === "gector" && chosen.passes ? "passes.gector" : EXTENSIONS[chosen.to];
  const saved = await pickDestination({
    defaultUri: vscode.Uri.file(`${file.replace(/\.\w+$/, "")}.${suffix}`),
  });
  if (!saved) return;
  const input = form === "text" ? { source: file, target: savedPath(corrections) } : { file };
  if (Object.values(input).includes(saved.fsPath))
    throw new Failure("Choose another name: that file is being converted.");
  await run(input, { ...chosen, ...annotator, by }, saved, log);
}

function pickUnit(form: string): Promise<Conversion["by"] | undefined> {
  return pick<Conversion["by"]>("Tag by word or by character?", [
    {
      label: form === "text" ? "Automatic" : "As in the file",
      description: form === "text" ? "by word, except Chinese, Japanese and Thai without spaces" : "",
      choose: () => "auto",
    },
    ...(form === "text" ? [{ label: "By word", choose: () => "word" as const }] : []),
    { label: "By character", choose: () => "character" },
  ]);
}

async function pickAnnotator(file: string): Promise<{ annotator?: string } | undefined> {
  const names = await annotatorsIn(file);
  if (names.size < 2) return {};
  const each = [...names].map((annotator) => ({ label: `Annotator ${annotator}`, choose: () => ({ annotator }) }));
  return pick("Whose corrections", [
    { label: "Every annotator's", description: "each on a line of its own", choose: () => ({}) },
    ...each,
  ]);
}

async function run(
  input: ConversionInput,
  conversion: Conversion,
  saved: vscode.Uri,
  log: vscode.LogOutputChannel,
): Promise<void> {
  const name = "file" in input ? input.file : input.source;
  const dialect = await openDialect({
    ...(await settingsFor(name)),
    vocab: undefined,
  });
  const notes: string[] = [];
  let [total, failed] = [0, 0];
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: forNotification(`Converting ${basename(name)}`),
    cancellable: true,
  };
  await vscode.window.withProgress(options, (progress, cancellation) => {
    async function* text(): AsyncGenerator<string> {
      for await (const batch of convertFiles(input, conversion, dialect, (note) => notes.push(note))) {
        if (cancellation.isCancellationRequested) throw new vscode.CancellationError();
        for (const { line, error } of batch)
          if (error && ++failed <= MOST_ERRORS_LOGGED) log.warn(`${name}:${line}: ${error}`);
        progress.report({ message: count((total += batch.length), "pair") });
        yield batch.map((converted) => converted.text).join("");
      }
    }
    return writeWhole(saved.fsPath, text());
  });

  await vscode.commands.executeCommand("vscode.open", saved);
  if (failed > 0)
    notes.unshift(`${number(failed)} of ${count(total, "pair")} could not be converted, and each left an empty line.`);
  if (notes.length === 0) return;
  void vscode.window
    .showWarningMessage(forNotification(notes.join(" ")), ...(failed > 0 ? ["Show Why"] : []))
    .then((answer) => answer && log.show());
}
