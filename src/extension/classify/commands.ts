import { basename } from "node:path";
import * as vscode from "vscode";
import { SETTINGS_FILE } from "../../core/settings";
import { isTableName, isTemplateFile } from "../../platform/paths";
import { settingsFor } from "../../platform/settings";
import type { ClassifyJob } from "../../protocol/inference";
import { LANGUAGES } from "../../protocol/server";
import { pickFile, tablesOr } from "../pick";
import { activeFile, openDocument, pathOrHome, savedPath, uriOf, type Target } from "../target";
import { canClassify } from "../templates/applicable";
import { pickExamples, pickLabels } from "./choices";
import { usualChoices } from "./classifier";
import { ClassifyPanel } from "./panel";

type Subject = Pick<ClassifyJob, "file" | "template" | "queries" | "overrides" | "examples" | "evaluates">;

/** The open classification pages: one for each dataset, and one for typed queries. */
export class Classifications {
  private readonly panels = new Map<string, ClassifyPanel>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Classifies each selected line, or typed text, with the labels of the open intent template or of the settings. */
  async classifyIntent(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const selected = editor?.selections.flatMap((selection) => editor.document.getText(selection).split(/\r?\n/)) ?? [];
    let queries = selected.flatMap((line) => line.trim() || []);
    if (queries.length === 0) {
      const typed = await vscode.window.showInputBox({
        prompt: "The text to classify",
        placeHolder: "Where is my parcel?",
      });
      if (!typed?.trim()) return;
      queries = [typed];
    }

    const file = pathOrHome(editor?.document.uri);
    const template = editor && canClassify(editor.document) ? editor.document.getText() : undefined;
    const hasLabels = template !== undefined || (await settingsFor(file)).labels !== undefined;
    const labels = hasLabels ? undefined : await pickLabels(this.context.workspaceState);
    if (hasLabels || labels) this.start("", { file, template, queries, overrides: { labels } });
  }

  async classifyDataset(target: Target): Promise<void> {
    const subject = await subjectOf(target, "classify");
    if (subject) this.start(subject.file, subject);
  }

  async evaluate(target: Target): Promise<void> {
    const subject = await subjectOf(target, "evaluate on");
    if (!subject) return;
    const asks = subject.template === undefined && (await settingsFor(subject.file)).examples === undefined;
    const examples = asks ? await pickExamples(subject.file) : undefined;
    if (!asks || examples !== undefined) this.start(subject.file, { ...subject, examples, evaluates: true });
  }

  private start(key: string, subject: Subject): void {
    const job: ClassifyJob = { ...subject, ...usualChoices(), top: 5 };
    let panel = this.panels.get(key);
    if (panel) {
      panel.page.panel.reveal();
    } else {
      this.panels.set(key, (panel = new ClassifyPanel(this.context, this.log, job)));
      panel.page.panel.onDidDispose(() => this.panels.delete(key));
    }
    void panel.open(job);
  }
}

async function subjectOf(target: Target, verb: string): Promise<Subject | undefined> {
  const [active, document] = [activeFile(), vscode.window.activeTextEditor?.document];
  const isTable = active && isTableName(active.path) && basename(active.path) !== SETTINGS_FILE;
  const inSight = document && canClassify(document) ? document.uri : isTable ? active : undefined;
  const uri =
    uriOf(target) ?? inSight ?? (await pickFile(`The table or intent template to ${verb}`, tablesOr("lwprompt")));
  if (!uri) return undefined;
  const open = openDocument(uri);
  const file = pathOrHome(uri);
  if (open?.languageId === LANGUAGES.template || isTemplateFile(uri.path))
    return { file, template: (await vscode.workspace.openTextDocument(uri)).getText(), overrides: {} };
  return { file, overrides: { data: savedPath(uri) } };
}
