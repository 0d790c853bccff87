import { dirname, relative, sep } from "node:path";
import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import { Failure } from "../../core/problems";
import { weightFilesOf, type Checkpoint } from "../safetensors";

const CONTRIB_DOMAIN = "com.microsoft";
const CONTRIB_OPERATORS = new Set(["FastGelu", "Gelu", "MatMulIntegerToFloat"]);
const STORED_TYPES: Record<string, DataType> = { F32: DataType.FLOAT, F16: DataType.FLOAT16, BF16: DataType.BFLOAT16 };
const VALUE_TYPES = { float32: DataType.FLOAT, int32: DataType.INT32 };

type Attribute = number | readonly number[] | { readonly float: number };
type Dimension = number | string;

/** An ONNX model whose weights stay in the checkpoint's own files. */
export interface OnnxModel {
  readonly bytes: Uint8Array;
  /** What the paths of the weights are relative to. */
  readonly weightsFolder: string;
  /** In float32. */
  readonly weightBytes: number;
}

/** Builds an ONNX graph. A value is the name of an input, a weight or a node's output. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly initializers: MessageInitShape<typeof TensorProtoSchema>[] = [];
  private readonly inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly weights = new Map<string, string>();
  private readonly weightsFolder: string;
  private weightBytes = 0;

  constructor(private readonly checkpoint: Checkpoint = new Map()) {
    this.weightsFolder = commonFolder(weightFilesOf(checkpoint));
  }

  input(name: string, type: keyof typeof VALUE_TYPES, shape: readonly Dimension[]): string {
    this.inputs.push(valueInfo(name, VALUE_TYPES[type], shape));
    return name;
  }

  /** A tensor of the checkpoint in float32, whatever it is stored as. */
  weight(name: string, shape: readonly number[]): string {
    const known = this.weights.get(name);
    if (known) return known;
    const tensor = this.checkpoint.get(name);
    if (!tensor) throw new Failure(`The checkpoint has no tensor ${name}.`);
    if (tensor.shape.join() !== shape.join()) {
      throw new Failure(
        `The tensor ${name} is ${tensor.shape.join("×")}, where config.json implies ${shape.join("×")}.`,
      );
    }
    const dataType = STORED_TYPES[tensor.dtype];
    if (!dataType) throw new Failure(`The tensor ${name} is stored as ${tensor.dtype}. F32, F16 and BF16 can be read.`);
    const place = { location: relative(this.weightsFolder, tensor.file), offset: tensor.offset, length: tensor.bytes };
    this.initializers.push({
      name,
      dataType,
      dims: shape.map(BigInt),
      dataLocation: DataLocation.EXTERNAL,
      externalData: Object.entries(place).map(([key, value]) => ({ key, value: String(value) })),
    });
    const value = dataType === DataType.FLOAT ? name : this.cast(name, "FLOAT");
    this.weights.set(name, value);
    this.weightBytes += shape.reduce((bytes, size) => bytes * size, 4);
    return value;
  }

  scalar(value: number): string {
    return this.constant({ dataType: DataType.FLOAT, floatData: [value] });
  }

  byte(value: number): string {
    return this.constant({ dataType: DataType.UINT8, int32Data: [value] });
  }

  cast(value: string, type: "FLOAT" | "FLOAT16" | "INT8"): string {
    return this.op("Cast", [value], { to: DataType[type] });
  }

  integers(...values: number[]): string {
    return this.constant({ dataType: DataType.INT64, dims: [BigInt(values.length)], int64Data: values.map(BigInt) });
  }

  /** An empty name leaves an optional input out. */
  op(opType: string, input: string[], attributes: Readonly<Record<string, Attribute>> = {}): string {
    const name = `${opType}_${this.nodes.length}`;
    const domain = CONTRIB_OPERATORS.has(opType) ? CONTRIB_DOMAIN : "";
    this.nodes.push({
      name,
      opType,
      domain,
      input,
      output: [name],
      attribute: Object.entries(attributes).map(attribute),
    });
    return name;
  }

  finish(value: string, outputName: string, shape: readonly Dimension[]): OnnxModel {
    const model = create(ModelProtoSchema, {
      irVersion: 9n,
      opsetImport: [
        { domain: "", version: 17n },
        { domain: CONTRIB_DOMAIN, version: 1n },
      ],
      graph: {
        name: outputName,
        node: [...this.nodes, { opType: "Identity", input: [value], output: [outputName] }],
        initializer: this.initializers,
        input: this.inputs,
        output: [valueInfo(outputName, DataType.FLOAT, shape)],
      },
    });
    return {
      bytes: toBinary(ModelProtoSchema, model),
      weightsFolder: this.weightsFolder,
      weightBytes: this.weightBytes,
    };
  }

  private constant(tensor: {
    dataType: DataType;
    dims?: bigint[];
    floatData?: number[];
    int32Data?: number[];
    int64Data?: bigint[];
  }): string {
    const name = `constant_${this.initializers.length}`;
    this.initializers.push({ name, ...tensor });
    return name;
  }
}

function attribute([name, value]: [string, Attribute]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if ("float" in value) return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
}

function valueInfo(
  name: string,
  elemType: DataType,
  shape: readonly Dimension[],
): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape.map((size) =>
    typeof size === "string"
      ? { value: { case: "dimParam", value: size } as const }
      : { value: { case: "dimValue", value: BigInt(size) } as const },
  );
  return { name, type: { value: { case: "tensorType", value: { elemType, shape: { dim } } } } };
}

function commonFolder(files: readonly string[]): string {
  let folder = dirname(files[0] ?? ".");
  const isOutside = (file: string): boolean => relative(folder, file).startsWith(`..${sep}`);
  while (files.some(isOutside)) folder = dirname(folder);
  return folder;
}
