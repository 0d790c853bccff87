import { existsSync, readdirSync } from "node:fs";
import { Failure } from "../core/problems";
import type { Device, DeviceChoice, DeviceInUse, Precision } from "../protocol/inference";
import type { DeviceRequest } from "./job";
import { openSession, type Feeds, type Session } from "./onnx/session";
import { trial } from "./trial";

/** How far a GPU's logit may be from the CPU's. CUDA multiplies in TF32 by default, which costs about a tenth of it. */
const TOLERANCE = 0.1;

/** On a little work, a real GPU's round trip can take a few times the CPU's time, and this long at the least. */
const SOFTWARE = { slowness: 10, milliseconds: 100 };

export interface Placed {
  readonly session: Session;
  readonly device: DeviceInUse;
}

/** The GPU providers worth trying on this machine, best first. */
export function gpuCandidates(): Device[] {
  if (process.platform === "win32") return ["dml", "webgpu"];
  if (process.platform === "darwin") return ["webgpu", "coreml"];
  // Without a device node, any Vulkan driver that answers is a software one. /dev/dxg is the GPU under WSL.
  const hasNvidia = existsSync("/dev/nvidiactl") || existsSync("/dev/dxg");
  const canRender = existsSync("/dev/dri") && readdirSync("/dev/dri").some((name) => name.startsWith("renderD"));
  return hasNvidia ? ["cuda", "webgpu"] : canRender ? ["webgpu"] : [];
}

const screened = new Map<Device, Promise<void>>();

/** The runtime does not say what its adapter is. A software one would take minutes over a real model's self-test. */
function refuseSoftware(device: Device): Promise<void> {
  async function screen(): Promise<void> {
    const { model, feeds } = trial(2, 2);
    const timeOn = async (name: Device): Promise<number> => {
      const session = await openSession(model, name);
      return (await timed(session, feeds).finally(() => session.release())).milliseconds;
    };
    if ((await timeOn(device)) > Math.max(SOFTWARE.milliseconds, SOFTWARE.slowness * (await timeOn("cpu"))))
      throw new Failure(`The device ${device} is far slower than the CPU, as a software adapter is.`);
  }
  const outcome = screened.get(device) ?? screen();
  screened.set(device, outcome);
  return outcome;
}

/**
 * A device that is asked for by name is used or fails. `auto` takes the first GPU that gives the CPU's answer to
 * `probe` and gives it sooner.
 */
export async function placeModel(
  choice: DeviceChoice,
  open: (device: Device) => Promise<Session>,
  probe: Feeds,
  candidates: readonly Device[] = gpuCandidates(),
  screen = refuseSoftware,
): Promise<Placed> {
  if (choice !== "auto")
    return { session: await open(choice), device: { name: choice, reason: "It was asked for by name." } };
  const cpu = await open("cpu");
  if (candidates.length === 0) return { session: cpu, device: { name: "cpu", reason: "No GPU was found." } };

  let expected: Awaited<ReturnType<typeof timed>> | undefined;
  const reasons: string[] = [];
  for (const name of candidates) {
    let session: Session | undefined;
    try {
      await screen(name);
      session = await open(name);
      expected ??= await timed(cpu, probe);
      const actual = await timed(session, probe);
      if (!expected.output.every((value, index) => Math.abs(value - (actual.output[index] ?? NaN)) < TOLERANCE)) {
        throw new Failure(`The device ${name} does not give the CPU's answers.`);
      }
      if (actual.milliseconds >= expected.milliseconds) throw new Failure(`The device ${name} is slower than the CPU.`);
      await cpu.release();
      return { session, device: { name, reason: "It gives the CPU's answers, and is faster." } };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      reasons.push(error.message);
      await session?.release();
    }
  }
  return { session: cpu, device: { name: "cpu", reason: reasons.join(" ") } };
}

async function timed(session: Session, feeds: Feeds): Promise<{ output: Float32Array; milliseconds: number }> {
  // The first run compiles shaders and allocates.
  await session.run(feeds);
  const start = performance.now();
  const output = await session.run(feeds);
  return { output, milliseconds: performance.now() - start };
}

/**
 * Devices are compared in fp32, since they must agree closely. `onCpu` is what the precision `auto` means there; on a
 * GPU it is fp32. Only the CPU has int8.
 */
export async function placeAtPrecision(
  { device: choice, precision: wanted = "auto" }: DeviceRequest,
  open: (device: Device, precision: Precision) => Promise<Session>,
  probe: Feeds,
  onCpu: Precision,
): Promise<Placed & { readonly precision: Precision }> {
  if (wanted === "int8" && choice !== "auto" && choice !== "cpu")
    throw new Failure(`The precision int8 is for the CPU. On ${choice}, use fp32 or fp16.`);
  const precisionOn = (device: Device): Precision => (wanted !== "auto" ? wanted : device === "cpu" ? onCpu : "fp32");
  const candidates = wanted === "int8" ? [] : gpuCandidates();
  const compares = choice === "auto" && candidates.length > 0;
  const placed = await placeModel(
    choice,
    (name) => open(name, compares ? "fp32" : precisionOn(name)),
    probe,
    candidates,
  );
  const { name } = placed.device;
  const precision = precisionOn(name);
  if (wanted === "int8") return { ...placed, precision, device: { name, reason: "Only the CPU runs int8." } };
  if (!compares || precision === "fp32") return { ...placed, precision };
  await placed.session.release();
  return { session: await open(name, precision), device: placed.device, precision };
}
