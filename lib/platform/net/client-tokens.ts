import { z } from "zod";
import { SECOND } from "#platform/base/time.ts";
import { refusedWith } from "./problems.ts";
import type { HttpSecret } from "./schema.ts";

export type Post = (url: URL, body: URLSearchParams) => Promise<Response>;

interface Held {
  sealed: string;
  token: Promise<string>;
  until: number;
}

const grant = z.object({ access_token: z.string().regex(/^[!-~]+$/), expires_in: z.number().default(3600) });
/** By the secret's name. Tokens are cheap to get again, so they are never stored. */
const held = new Map<string, Held>();

/** A token by the client credentials grant of RFC 6749. Callers that come together share one request. */
export function clientToken(secret: HttpSecret & { value: string }, server: URL, post: Post): Promise<string> {
  const { name, sealed, value, tokenPath } = secret;
  const known = held.get(name);
  if (known?.sealed === sealed && known.until > Date.now()) return known.token;
  const [id = "", password = ""] = value.split(":");
  const form = new URLSearchParams({ grant_type: "client_credentials", client_id: id, client_secret: password });
  const entry: Held = { sealed, until: Number.POSITIVE_INFINITY, token: ask() };
  held.set(name, entry);
  return entry.token;

  async function ask() {
    try {
      const response = await post(new URL(tokenPath ?? "", server), form);
      const granted = grant.safeParse(await response.json().catch(() => null)).data;
      // Wrong credentials get a 400 here, and mean what a 401 means elsewhere.
      if (!granted) throw refusedWith(server.host, response.ok || response.status === 400 ? 401 : response.status);
      entry.until = Date.now() + granted.expires_in * 0.9 * SECOND;
      return granted.access_token;
    } catch (error) {
      entry.until = 0;
      throw error;
    }
  }
}

/** For a token that was withdrawn before its time. True if there was one. */
export function forgetToken(secret: string): boolean {
  return held.delete(secret);
}
