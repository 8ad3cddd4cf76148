/** The cosine of two of an encoder's vectors: 1 for the same meaning, about 0 for unrelated texts. */
export function similarity(one: ArrayLike<number>, other: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += (one[at] ?? 0) * (other[at] ?? 0);
  return sum;
}

/** A byte for each number, for storing. */
export function packVector(vector: Float32Array): Buffer {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((127 * value) / largest)).buffer);
}

export function unpackVector(bytes: Uint8Array): Float32Array {
  const vector = new Float32Array(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  const length = Math.sqrt(similarity(vector, vector)) || 1;
  for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] ?? 0) / length;
  return vector;
}

export const packVectors = (vectors: Float32Array[]) => Buffer.concat(vectors.map(packVector));

export function unpackVectors(bytes: Uint8Array | null, width: number): Float32Array[] {
  if (!bytes) return [];
  return Array.from({ length: bytes.length / width }, (_, at) =>
    unpackVector(bytes.subarray(at * width, (at + 1) * width)),
  );
}
