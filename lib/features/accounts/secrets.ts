import { hash, randomBytes, timingSafeEqual } from "node:crypto";

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** What is stored in a secret's place. The secrets are random, so a quick hash is enough. */
export function hashOf(secret: string): string {
  return hash("sha256", secret, "base64url");
}

export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", expected, "buffer"));
}
