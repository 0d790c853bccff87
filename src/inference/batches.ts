import { firstIndex } from "../core/text/span";
import type { DeviceInUse } from "../protocol/inference";
import { OutOfMemory, type Session } from "./onnx/session";

/** A batch is one call that nothing can interrupt, so its size is also how long a cancellation can take. */
const BATCH_TOKENS = { cpu: 512, gpu: 8192 };
const MOST_ROWS = 512;
/** Less work than this many batches is done before a second lane has loaded its model. */
const WORTH_A_LANE = 6;

/** Runs inputs in batches of like length, which saves most padding. */
export class Batches<Input> {
  /** What a batch may cost. It halves for good when memory runs out. */
  private tokens: number;
  private hasBothLanes = false;

  constructor(
    private readonly session: Session,
    device: DeviceInUse,
    private readonly costOf: (batch: readonly Input[]) => number,
  ) {
    this.tokens = BATCH_TOKENS[device.name === "cpu" ? "cpu" : "gpu"];
  }

  /** The results are in the order of `inputs`. */
  async run<Result>(
    inputs: readonly Input[],
    work: (batch: readonly Input[], run: Session["run"]) => Promise<readonly Result[]>,
    signal?: AbortSignal,
  ): Promise<Result[]> {
    const results = new Array<Result>(inputs.length);
    const waiting = inputs
      .map((input, index) => ({ input, index, cost: this.costOf([input]) }))
      .sort((a, b) => b.cost - a.cost);
    this.hasBothLanes ||= waiting.reduce((sum, { cost }) => sum + cost, 0) >= WORTH_A_LANE * this.tokens;

    const workOff = async (run: Session["run"]): Promise<void> => {
      while (waiting.length > 0) {
        signal?.throwIfAborted();
        const next = waiting.slice(0, MOST_ROWS).map(({ input }) => input);
        // However long one row is, it runs.
        const size = 1 + firstIndex(next.length - 1, (more) => this.costOf(next.slice(0, more + 2)) > this.tokens);
        const [taken, batch] = [waiting.splice(0, size), next.slice(0, size)];
        try {
          const done = await work(batch, run);
          taken.forEach(({ index }, at) => (results[index] = done[at] as Result));
        } catch (error) {
          if (!(error instanceof OutOfMemory) || size === 1) {
            waiting.length = 0;
            throw error;
          }
          this.tokens = this.costOf(batch) / 2;
          waiting.unshift(...taken);
        }
      }
    };
    const { run, runBeside } = this.session;
    const lanes = this.hasBothLanes && runBeside ? [run, runBeside] : [run];
    // Both have stopped before this fails, so that the next job finds them free.
    for (const lane of await Promise.allSettled(lanes.map(workOff))) if (lane.status === "rejected") throw lane.reason;
    return results;
  }
}
