// Sentence encoders, with a learner over their vectors.

import { dirname } from "node:path";
import { featuresOf, spreadOf, UNRELATED_TEXTS } from "../../core/learner/features";
import { Learner, MOST_UNLABELLED, wantsUnlabelled, type Describe } from "../../core/learner/learner";
import { sampler } from "../../core/learner/sampling";
import { MULTILINGUAL_ENCODER } from "../../core/models";
import { DEFAULT_ENCODERS } from "../../core/settings";
import { count } from "../../core/text/phrases";
import { openModelFiles } from "../../platform/hub/model-files";
import { loadEncoder, type Encoder } from "../encoder/model";
import { keptText, queryIn } from "../examples";
import type { JobContext, Placement } from "../job";
import { multiply } from "../onnx/multiply";
import type { PreparedJob } from "../prepare";
import type { Answer, Engine, Plan } from "./engine";

const ROWS_AT_ONCE = { cpu: 256, gpu: 2048 };
const TEXTS_IN_STEP = 4096;
const OTHER_LANGUAGES = `For other languages than English, use the encoder ${MULTILINGUAL_ENCODER}.`;

/** A process that runs one job after another keeps its learner for as long as it keeps the encoders. */
let latest: { encoders: readonly Encoder[]; spreads: readonly number[]; learner: Learner } | undefined;

export function planEmbed(prepared: PreparedJob, context: JobContext, names: readonly string[]): Plan {
  return { engine: "embed", model: names.join(" + "), start: () => startEmbed(prepared, context, names, prepared.job) };
}

export async function startEmbed(
  prepared: PreparedJob,
  context: JobContext,
  names: readonly string[],
  placement: Placement,
): Promise<Engine> {
  const { job, subject, descriptions, examples, notify } = prepared;
  const { signal } = context;
  const encoders: Encoder[] = [];
  for (const name of new Set(names)) {
    const files = await openModelFiles(name, dirname(job.file), context.downloads);
    encoders.push(await context.loadModel(loadEncoder, files, placement));
  }
  const [main] = encoders;
  if (!main) throw new Error("There is no encoder.");
  if (latest?.encoders.length !== encoders.length || latest.encoders.some((own, at) => own !== encoders[at])) {
    const spreads: number[] = [];
    for (const encoder of encoders) spreads.push(spreadOf(await encoder.embed(UNRELATED_TEXTS, signal)));
    latest = { encoders, spreads, learner: new Learner(multiply) };
  }
  const { spreads, learner } = latest;

  const describer =
    (advance?: (done: number, total: number) => void): Describe =>
    async (texts) => {
      const features: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += TEXTS_IN_STEP) {
        const step = texts.slice(start, start + TEXTS_IN_STEP);
        const vectors: Float32Array[][] = [];
        let done = 0;
        const count = (more: number): void =>
          advance?.(start + Math.floor((done += more) / encoders.length), texts.length);
        for (const encoder of encoders) vectors.push(await encoder.embed(step, signal, count));
        const embeddingsOf = (at: number): Parameters<typeof featuresOf>[1] =>
          vectors.map((own, encoder) => ({ vector: own[at] ?? new Float32Array(), spread: spreads[encoder] ?? 1 }));
        step.forEach((text, at) => features.push(featuresOf(text, embeddingsOf(at))));
      }
      return features;
    };

  const labels = subject.labels.map((name) => ({ name, description: descriptions.get(name) }));
  const unlabelled = wantsUnlabelled(labels.length, examples.length) ? await unlabelledOf(prepared, signal) : [];
  await learner.learn(
    { labels, examples: examples.map(({ text, labels }) => ({ text, labels })), unlabelled },
    describer((done, total) => void context.emit({ type: "learning", done, total })),
    signal,
  );
  if (examples.length === 0 && descriptions.size === 0 && !labels.some(({ name }) => /\p{L}{2}|[^\0-\x7f]/u.test(name)))
    notify("The labels' names say nothing of their meaning. Give examples, or `label_descriptions`.");

  return {
    device: main.device,
    rowsAtOnce: ROWS_AT_ONCE[main.device.name === "cpu" ? "cpu" : "gpu"],
    async answer(queries) {
      const texts = queries.map(({ text }) => keptText(text));
      if (DEFAULT_ENCODERS.includes(main.name) && isInOtherScript(texts))
        notify(`${main.name} knows English only. ${OTHER_LANGUAGES}`);
      const leavesOut = queries.map(({ isExample }) => isExample);
      const [readings, probabilities] = [await main.read(texts), await learner.predict(texts, describer(), leavesOut)];
      return readings.map(({ isCut, unknown }, at): Answer => {
        const warnings = [
          isCut && `${main.name} reads ${count(main.maxLength, "token")}, so it does not see all of the text.`,
          unknown > 0.5 && `${main.name} cannot spell most of the text. ${OTHER_LANGUAGES}`,
        ];
        return { probabilities: probabilities[at] ?? [], warnings: warnings.filter((warning) => warning !== false) };
      });
    },
  };
}

/** Typed queries are not learnt from, so that none changes another's answer. */
async function unlabelledOf({ job, table, subject }: PreparedJob, signal: AbortSignal): Promise<string[]> {
  if (job.unlabelled || job.queries) return (job.unlabelled ?? []).flatMap((text) => keptText(text) || []);
  const isTaken = sampler(await table.count(), MOST_UNLABELLED);
  const texts: string[] = [];
  for await (const row of table.rows()) {
    signal.throwIfAborted();
    const query = isTaken() ? queryIn(row, subject) : undefined;
    if (query && "text" in query) texts.push(keptText(query.text));
  }
  return texts;
}

function isInOtherScript(texts: readonly string[]): boolean {
  const isOther = (text: string): boolean => /(?:(?!\p{sc=Latin})\p{L}){2}/u.test(text.slice(0, 200));
  return texts.filter(isOther).length > texts.length / 4;
}
