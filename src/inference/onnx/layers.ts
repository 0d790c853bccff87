// The layers that the graphs of all model families share. States have the shape [rows, length, width].

import type { Precision } from "../../protocol/inference";
import type { Graph, OnnxModel } from "./graph";

export type Linear = (x: string, weight: string, precision: Precision) => string;

/** CPUs without VNNI add products in pairs in 16 bits, which weights of more than seven bits would overflow. */
const WEIGHT_LEVELS = 63;

/**
 * Multiplies by a weight of the shape [outputs, inputs]. The runtime converts the weight once, when it loads the model.
 *
 * int8 has a scale for each output and one for each token. With the usual one scale for a whole batch, T5's outliers
 * leave a third of the labels right, and a row's answer depends on its neighbours.
 */
export function linearLayers(graph: Graph): Linear {
  const op = graph.op.bind(graph);
  const peakOf = (x: string, axis: number, keepdims: number): string =>
    op("Max", [op("ReduceMax", [op("Abs", [x])], { axes: [axis], keepdims }), graph.scalar(1e-12)]);
  const quantized = new Map<string, { bytes: string; peak: string }>();

  function inInt8(x: string, weight: string): string {
    const [step, zero] = [graph.scalar(1 / 127), graph.byte(128)];
    const peak = quantized.get(x)?.peak ?? peakOf(x, -1, 1);
    const bytes = quantized.get(x)?.bytes ?? op("QuantizeLinear", [op("Div", [x, peak]), step, zero]);
    quantized.set(x, { bytes, peak });
    const scales = op("Div", [peakOf(weight, 1, 1), graph.scalar(WEIGHT_LEVELS)]);
    const levels = op("Transpose", [graph.cast(op("Round", [op("Div", [weight, scales])]), "INT8")]);
    const flatScales = op("Reshape", [scales, graph.integers(-1)]);
    return op("Mul", [op("MatMulIntegerToFloat", [bytes, levels, step, flatScales, zero]), peak]);
  }

  return (x, weight, precision) => {
    if (precision === "int8") return inInt8(x, weight);
    const matrix = op("Transpose", [weight]);
    if (precision === "fp32") return op("MatMul", [x, matrix]);
    return graph.cast(op("MatMul", [graph.cast(x, "FLOAT16"), graph.cast(matrix, "FLOAT16")]), "FLOAT");
  };
}

export interface Attention extends Readonly<Record<"queries" | "keys" | "values" | "bias", string>> {
  readonly heads: number;
  /** Of one head. */
  readonly size: number;
  /** What the scores are multiplied by. */
  readonly scale?: number;
}

/**
 * Spelt out, because the fused MultiHeadAttention gives wrong results from 32 positions on with the WebGPU provider of
 * ONNX Runtime 1.30 on SwiftShader, and is no faster on the CPU.
 */
export function attention(graph: Graph, { queries, keys, values, bias, heads, size, scale }: Attention): string {
  const op = graph.op.bind(graph);
  const byHead = (x: string, perm: number[]): string =>
    op("Transpose", [op("Reshape", [x, graph.integers(0, 0, heads, size)])], { perm });
  const products = op("MatMul", [byHead(queries, [0, 2, 1, 3]), byHead(keys, [0, 2, 3, 1])]);
  const scores = op("Add", [scale ? op("Mul", [products, graph.scalar(scale)]) : products, bias]);
  const mixed = op("MatMul", [op("Softmax", [scores], { axis: -1 }), byHead(values, [0, 2, 1, 3])]);
  return op("Reshape", [op("Transpose", [mixed], { perm: [0, 2, 1, 3] }), graph.integers(0, 0, heads * size)]);
}

/**
 * Ends a graph with the logit of each token in `branch_ids` at the position in `branch_nodes`, counted through all
 * rows. Only those rows of the output matrix are needed.
 */
export function branchLogits(graph: Graph, state: string, outputMatrix: string, width: number): OnnxModel {
  const op = graph.op.bind(graph);
  const positions = op("Reshape", [state, graph.integers(-1, width)]);
  const products = op("Mul", [
    op("Gather", [positions, graph.input("branch_nodes", "int32", ["branches"])]),
    op("Gather", [outputMatrix, graph.input("branch_ids", "int32", ["branches"])]),
  ]);
  return graph.finish(op("ReduceSum", [products, graph.integers(1)], { keepdims: 0 }), "logits", ["branches"]);
}
