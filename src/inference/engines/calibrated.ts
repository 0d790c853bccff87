// A generating model's probabilities, made to come true as often as they say on the examples.

import { fitSharpness, softmax, type Trial } from "../../core/classify/calibration";
import { spread } from "../../core/learner/sampling";
import type { JobContext } from "../job";
import type { PreparedJob } from "../prepare";
import type { Engine } from "./engine";

const TRIALS = 200;
/** A server gives nothing at all for most labels. */
const LEAST_PROBABILITY = 1e-9;

const logarithms = (probabilities: readonly number[]): number[] =>
  probabilities.map((probability) => Math.log(Math.max(probability, LEAST_PROBABILITY)));

/** No label changes by it. Examples that are handed over change with every label, and are not worth a run each time. */
export async function calibrated(
  engine: Engine,
  { job, examples, subject }: PreparedJob,
  context: JobContext,
): Promise<Engine> {
  if (typeof job.examples === "object" || examples.length === 0) return engine;
  const sample = spread(examples, TRIALS);
  const trials: Trial[] = [];
  for (let done = 0; done < sample.length; done += engine.rowsAtOnce) {
    await context.emit({ type: "learning", done, total: sample.length });
    const step = sample.slice(done, done + engine.rowsAtOnce);
    const answers = await engine.answer(
      step.map(({ text, cells }) => ({ text, cells: cells ?? subject.rowOf(text), isExample: true })),
    );
    answers.forEach((answer, at) => {
      const right = step[at]?.labels.map((name) => subject.labels.indexOf(name)) ?? [];
      if (!("error" in answer)) trials.push({ scores: logarithms(answer.probabilities), right });
    });
  }
  const sharpness = fitSharpness(trials, 1);
  return {
    ...engine,
    answer: async (queries) =>
      (await engine.answer(queries)).map((answer) =>
        "error" in answer ? answer : { ...answer, probabilities: softmax(logarithms(answer.probabilities), sharpness) },
      ),
  };
}
