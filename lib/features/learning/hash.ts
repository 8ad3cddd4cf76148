export const HASH_START = 0x811c9dc5 | 0;

/** One step of FNV-1a, so that a prefix's hash is had on the way to the whole. */
export function extend(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** Spreads a hash over all 32 bits. */
export function scatter(hash: number): number {
  const once = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

export function hashOf(text: string): number {
  let hash = HASH_START;
  for (let at = 0; at < text.length; at++) hash = extend(hash, text.charCodeAt(at));
  return scatter(hash);
}

/** A random share of all ids. Asking again about the same one is no new draw. */
export const isDrawn = (id: string, share: number) => hashOf(id) / 2 ** 32 < share;
