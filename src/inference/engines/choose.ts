import { dirname } from "node:path";
import { DEFAULT_ENCODERS } from "../../core/settings";
import { openModelFiles } from "../../platform/hub/model-files";
import type { EngineName } from "../../protocol/inference";
import { findConfig } from "../config";
import type { JobContext } from "../job";
import type { PreparedJob } from "../prepare";
import { planEmbed } from "./embed";
import type { Plan } from "./engine";
import { planGenerate } from "./generate";
import { planRemote } from "./remote";

export interface Chosen {
  readonly engine: EngineName;
  /** With another engine than `embed`, those for shortlists. */
  readonly encoders: readonly string[];
}

export async function planFor(prepared: PreparedJob, context: JobContext): Promise<Plan> {
  const { engine, encoders } = await chooseEngine(prepared, context);
  return { embed: planEmbed, generate: planGenerate, remote: planRemote }[engine](prepared, context, encoders);
}

/**
 * `auto` goes by what is named: a template or a generating model means `generate`. Left to choose, it embeds, which
 * measured better without examples and alone learns from them. It never takes a server.
 */
export async function chooseEngine({ job, settings, namedModel }: PreparedJob, context: JobContext): Promise<Chosen> {
  const usual = job.encoders ?? [settings.encoder ?? DEFAULT_ENCODERS].flat();
  const generate = (): Chosen => ({ engine: "generate", encoders: usual });
  const embed = (encoders = usual): Chosen => ({ engine: "embed", encoders });
  const isEncoder = async (name: string): Promise<boolean> =>
    !(await findConfig(await openModelFiles(name, dirname(job.file), context.downloads))).generates;
  const byKindOf = async (name: string): Promise<Chosen> => ((await isEncoder(name)) ? embed([name]) : generate());
  const asked = job.overrides.model?.toString();

  /** A generating model that a template or the settings name is passed over. */
  async function embedAsNamed(): Promise<Chosen> {
    if (asked !== undefined) return embed([asked]);
    const named = job.encoders || settings.encoder ? undefined : namedModel;
    return embed(named !== undefined && (await isEncoder(named)) ? [named] : usual);
  }

  if (job.engine === "remote") return { engine: "remote", encoders: usual };
  if (job.engine === "generate") return generate();
  if (job.engine === "embed") return embedAsNamed();
  if (asked !== undefined) return byKindOf(asked);
  if (job.template !== undefined || job.shortlist !== undefined || job.overrides.input_max_length !== undefined)
    return generate();
  if (settings.engine === "generate" && !job.encoders) return generate();
  if (settings.engine === "embed" || job.encoders) return embedAsNamed();
  if (namedModel !== undefined) return byKindOf(namedModel);
  return job.decode === "greedy" ? generate() : embed();
}
