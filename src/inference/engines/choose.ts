import { dirname } from "node:path";
import { DEFAULT_ENCODERS } from "../../core/settings";
import { openModelFiles } from "../../platform/hub/model-files";
import { findConfig } from "../config";
import type { JobContext } from "../job";
import type { PreparedJob } from "../prepare";
import { planEmbed } from "./embed";
import type { Plan } from "./engine";
import { planGenerate } from "./generate";
import { planRemote } from "./remote";

/**
 * `auto` goes by what is named: a template or a generating model means `generate`. Left to choose, it embeds, which
 * measured better with any number of labels and examples. It never takes a server.
 */
export async function planFor(prepared: PreparedJob, context: JobContext): Promise<Plan> {
  const { job, settings } = prepared;
  const usual = job.encoders ?? [settings.encoder ?? DEFAULT_ENCODERS].flat();
  if (job.engine === "remote") return planRemote(prepared, context, usual);
  if (job.engine === "generate") return planGenerate(prepared, context, usual);

  const asked = job.overrides.model?.toString();
  const model = asked ?? (job.template === undefined && !job.encoders ? settings.model : undefined);
  if (job.engine === "embed" && asked !== undefined) return planEmbed(prepared, context, [asked]);
  const generates =
    model !== undefined &&
    (await findConfig(await openModelFiles(model, dirname(job.file), context.downloads))).generates;
  const isForGenerate =
    job.decode === "greedy" || job.shortlist !== undefined || job.overrides.input_max_length !== undefined;

  const isImplied = job.template !== undefined || (!job.encoders && (isForGenerate || settings.engine === "generate"));
  const isSet = settings.engine === "embed" && job.template === undefined && asked === undefined && !isForGenerate;
  const embeds = job.engine === "embed" || isSet || (model === undefined ? !isImplied : !generates);
  if (!embeds) return planGenerate(prepared, context, usual);
  const isEncoder = model !== undefined && !generates && (asked !== undefined || settings.encoder === undefined);
  return planEmbed(prepared, context, isEncoder ? [model] : usual);
}
