import { fstatSync, readSync } from "node:fs";

export interface Weights {
  /** A whole tensor, or one row of it. */
  read(name: string, row?: number): Float32Array;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined>;

/** Reads a safetensors file piece by piece: four fifths of a multilingual model are word vectors that no mail uses. */
export function weightsIn(file: number): Weights {
  const bytesAt = (position: number, length: number) => {
    if (position + length > size) throw new Error("model.safetensors is cut short");
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, position);
    return bytes;
  };
  const { size } = fstatSync(file);
  const headerLength = Number(bytesAt(0, 8).readBigUInt64LE());
  const header: Header = JSON.parse(bytesAt(8, headerLength).toString());
  return {
    read(name, row) {
      const tensor = header[name];
      if (tensor?.dtype !== "F32") throw new Error(`model.safetensors has no 32-bit ${name}`);
      const [start, end] = tensor.data_offsets;
      const length = row === undefined ? end - start : 4 * (tensor.shape[1] ?? 0);
      return new Float32Array(bytesAt(8 + headerLength + start + (row ?? 0) * length, length).buffer);
    },
  };
}
