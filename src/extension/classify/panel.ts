import { basename } from "node:path";
import * as vscode from "vscode";
import { isEnd, type ClassifyJob } from "../../protocol/inference";
import type { ClassifyRequest, ClassifySetting, ClassifyState, ClassifyView } from "../../protocol/webview";
import { OPEN_WORKBENCH } from "../../protocol/workbench";
import { InferenceProcess } from "../inference-process";
import { Page } from "../webview";
import { changeJob } from "./choices";
import { withServer } from "./classifier";
import { Results } from "./results";
import { saveCopy, saveResults } from "./save";

/** Typed queries are classified again together whenever one is added, so only the latest are kept. */
const MOST_EARLIER_QUERIES = 19;

/** A classification job with its page and its own inference process, so that one job never waits for another. */
export class ClassifyPanel {
  readonly page: Page<ClassifyState, ClassifyRequest>;
  private readonly inference: InferenceProcess;
  private results = new Results();
  private pageNumber = 0;
  private view: ClassifyView = { type: "rows" };
  private controller?: AbortController;
  private running: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    log: vscode.LogOutputChannel,
    private job: ClassifyJob,
  ) {
    this.inference = new InferenceProcess(context, log);
    this.page = new Page(context, { name: "classify", title: "Classify Intent", preserveFocus: false }, (request) =>
      this.handle(request),
    );
    this.page.panel.onDidDispose(() => {
      // The process gets a moment to remove a half-finished download.
      this.cancel();
      void this.running.then(() => this.inference.stop());
    });
  }

  open(job: ClassifyJob): Promise<void> {
    this.view = { type: job.evaluates ? "figures" : "rows" };
    if (!job.queries) this.page.panel.title = `${job.evaluates ? "Evaluate" : "Classify"} ${basename(job.file)}`;
    return this.run(job);
  }

  /** Starts again, with this job or the same one, once a run in progress has stopped. */
  private run(job = this.job): Promise<void> {
    this.cancel();
    const { signal } = (this.controller = new AbortController());
    this.job = job;
    return (this.running = this.running.then(async () => {
      if (signal.aborted) return;
      const results = (this.results = new Results());
      this.pageNumber = 0;
      this.show();
      results.status = await this.inference.run(
        { type: "classify", job: await withServer(await withLatestTemplate(job), this.context) },
        signal,
        (event) => {
          results.add(event);
          this.show();
        },
      );
      this.show();
    }));
  }

  private cancel(): void {
    if (!isEnd(this.results.status) && this.controller) {
      this.results.status = { type: "cancelling" };
      this.show();
    }
    this.controller?.abort();
  }

  private async handle(request: ClassifyRequest): Promise<void> {
    switch (request.type) {
      case "cancel":
        return this.cancel();
      case "run":
        return this.run();
      case "save":
        return saveResults(this.job.file, this.results);
      case "save-copy":
        return saveCopy(this.results);
      case "change":
        return this.change(request.setting);
      case "query":
        return this.run({
          ...this.job,
          queries: [request.text, ...(this.job.queries ?? []).slice(0, MOST_EARLIER_QUERIES)],
        });
      case "page":
        this.pageNumber = request.page;
        return this.show();
      case "view":
        [this.view, this.pageNumber] = [request.view, 0];
        return this.show();
      case "open-row": {
        const table = this.results.setup?.table;
        return table === undefined
          ? undefined
          : vscode.commands.executeCommand(OPEN_WORKBENCH, vscode.Uri.file(table), request.row);
      }
    }
  }

  private async change(setting: ClassifySetting): Promise<void> {
    const job = await changeJob(this.job, setting, this.results.setup ?? {}, this.context.workspaceState);
    if (job) await this.run(job);
  }

  private show(): void {
    const title = this.job.queries ? "Classify intent" : basename(this.job.file);
    this.page.show({
      title,
      takesQueries: this.job.queries !== undefined,
      ...this.results.page(this.view, this.pageNumber),
    });
  }
}

/** A template is classified as it stands in the editor, saved or not. */
async function withLatestTemplate(job: ClassifyJob): Promise<ClassifyJob> {
  if (job.template === undefined) return job;
  const latest = await vscode.workspace.openTextDocument(job.file).then(
    (document) => document.getText(),
    () => job.template,
  );
  return { ...job, template: latest };
}
