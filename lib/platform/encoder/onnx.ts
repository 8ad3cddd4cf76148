/** Writes the few messages of onnx.proto that a graph needs. The numbers are those of its fields. */

type Field = [number: number, value: number | string | Uint8Array];

const FLOAT = 1;
const INT8 = 3;

export class OnnxGraph {
  readonly #fields: Field[] = [];
  #values = 0;

  /** Returns the name of the value, as the next two do. */
  input(name: string): string {
    this.#fields.push([11, floatValue(name)]);
    return name;
  }

  constant(data: Float32Array | Int8Array, shape = [data.length]): string {
    const name = `v${this.#values++}`;
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    const dims = shape.map((size): Field => [1, size]);
    this.#fields.push([5, message(...dims, [2, data instanceof Int8Array ? INT8 : FLOAT], [8, name], [9, bytes])]);
    return name;
  }

  /** An operator of ONNX Runtime's own set. An empty name leaves an optional input out. */
  node(operator: string, inputs: string[], attributes: Record<string, number> = {}): string {
    const output = `v${this.#values++}`;
    const fields: Field[] = [
      ...inputs.map((name): Field => [1, name]),
      [2, output],
      [4, operator],
      ...Object.entries(attributes).map(([name, value]): Field => [5, attribute(name, value)]),
      [7, operator === "LayerNormalization" ? "" : "com.microsoft"],
    ];
    this.#fields.push([1, message(...fields)]);
    return output;
  }

  toModel(output: string): Uint8Array {
    const graph = message(...this.#fields, [2, "encoder"], [12, floatValue(output)]);
    return message([1, 8], [7, graph], [8, message([2, 17])], [8, message([1, "com.microsoft"], [2, 1])]);
  }
}

function floatValue(name: string): Uint8Array {
  return message([1, name], [2, message([1, message([1, FLOAT])])]);
}

function attribute(name: string, value: number): Uint8Array {
  if (Number.isInteger(value)) return message([1, name], [3, value], [20, 2]);
  const fixed32 = [varint(2 * 8 + 5), new Uint8Array(Float32Array.of(value).buffer)];
  return Buffer.concat([message([1, name], [20, 1]), ...fixed32]);
}

function message(...fields: Field[]): Uint8Array {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === "number") return [varint(number * 8), varint(value)];
      const bytes = typeof value === "string" ? Buffer.from(value) : value;
      return [varint(number * 8 + 2), varint(bytes.length), bytes];
    }),
  );
}

function varint(value: number): Uint8Array {
  return value < 128 ? Uint8Array.of(value) : Uint8Array.of((value & 127) | 128, ...varint(value >>> 7));
}
