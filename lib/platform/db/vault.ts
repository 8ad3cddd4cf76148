import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "#platform/base/config.ts";

export interface Vault {
  /** Encrypts a password or key for storage. */
  seal(plain: string): string;
  /** Null when it was sealed under another secret: ask the user for it again. */
  open(sealed: string): string | null;
  /** A key of its own for each purpose, such as signing cookies. */
  keyFor(purpose: string): Buffer;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function openVault(config: Config): Vault {
  const secret = config.env.SORTROOM_SECRET || storedSecret(join(config.dataDir, "secret"));
  const keyFor = (purpose: string) => Buffer.from(hkdfSync("sha256", secret, "sortroom", purpose, 32));
  const key = keyFor("vault");
  return {
    keyFor,
    seal(plain) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv("aes-256-gcm", key, nonce);
      return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]).toString("base64url");
    },
    open(sealed) {
      const bytes = Buffer.from(sealed, "base64url");
      try {
        const decipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, NONCE_BYTES));
        decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
        return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
      } catch {
        return null;
      }
    },
  };
}

function storedSecret(file: string): string {
  if (!existsSync(file)) writeFileSync(file, randomBytes(32).toString("base64url"), { mode: 0o600, flush: true });
  return readFileSync(file, "utf8").trim();
}
