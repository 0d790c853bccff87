// Sentence encoders, with a learner over their vectors.

import { Learner, MOST_UNLABELLED, wantsUnlabelled } from "../../core/learner/learner";
import { sampler } from "../../core/learner/sampling";
import { count } from "../../core/text/phrases";
import { openFeaturizer, OTHER_LANGUAGES, type Featurizer } from "../encoder/featurizer";
import { keptText, queryIn } from "../examples";
import type { JobContext, DeviceRequest } from "../job";
import { multiply } from "../onnx/multiply";
import type { PreparedJob } from "../prepare";
import type { Answer, Engine, Plan } from "./engine";

const ROWS_AT_ONCE = { cpu: 256, gpu: 2048 };

let latest: { encoders: Featurizer["encoders"]; learner: Learner } | undefined;

/** A process that runs one job after another keeps its learner for as long as it keeps the encoders. */
export function learnerFor({ encoders }: Featurizer): Learner {
  if (latest?.encoders.length !== encoders.length || latest.encoders.some((own, at) => own !== encoders[at]))
    latest = { encoders, learner: new Learner(multiply) };
  return latest.learner;
}

export function planEmbed(prepared: PreparedJob, context: JobContext, names: readonly string[]): Plan {
  return { engine: "embed", model: names.join(" + "), start: () => startEmbed(prepared, context, names, prepared.job) };
}

export async function startEmbed(
  prepared: PreparedJob,
  context: JobContext,
  names: readonly string[],
  request: DeviceRequest,
): Promise<Engine> {
  const { job, subject, descriptions, examples, notify } = prepared;
  const { signal } = context;
  const featurizer = await openFeaturizer(job, context, names, request);
  const [[main], learner] = [featurizer.encoders, learnerFor(featurizer)];
  const device = await main.device();

  const labels = subject.labels.map((name) => ({ name, description: descriptions.get(name) }));
  const unlabelled = wantsUnlabelled(labels.length, examples.length) ? await unlabelledOf(prepared, signal) : [];
  await learner.learn(
    { labels, examples: examples.map(({ text, labels }) => ({ text, labels })), unlabelled },
    (texts) => featurizer.featuresOf(texts, (done, total) => void context.emit({ type: "learning", done, total })),
    signal,
  );
  if (examples.length === 0 && descriptions.size === 0 && !labels.some(({ name }) => /\p{L}{2}|[^\0-\x7f]/u.test(name)))
    notify("The labels' names say nothing of their meaning. Give examples, or `label_descriptions`.");

  return {
    device,
    rowsAtOnce: ROWS_AT_ONCE[device.name === "cpu" ? "cpu" : "gpu"],
    async answer(queries) {
      const texts = queries.map(({ text }) => keptText(text));
      const foreign = featurizer.languageWarning(texts);
      if (foreign) notify(foreign);
      const leavesOut = queries.map(({ isExample }) => isExample);
      const [readings, probabilities] = [
        await main.read(texts),
        await learner.predict(texts, (some) => featurizer.featuresOf(some), leavesOut),
      ];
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
