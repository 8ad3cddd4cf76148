import { createHmac } from "node:crypto";
import { authFor } from "#features/accounts/auth.ts";
import { inviteFirstAdministrator } from "#features/accounts/join.ts";
import { perStore } from "#platform/db/store.ts";
import { createApi } from "#server/http/api.ts";
import { pagesOf, startApp } from "./app.ts";
import { ADMINISTRATOR } from "./server.ts";

export const tokenOf = (link) => new URL(link).searchParams.get("token");

const derived = new Map();

/** scrypt is slow by design, so each real result is worked out once. Equal passwords then share a salt. */
async function rememberHashes(store) {
  const { password } = await (await authFor(store)).$context;
  for (const name of ["hash", "verify"]) {
    const derive = password[name];
    password[name] = (input) => {
      const key = JSON.stringify(input);
      if (!derived.has(key)) derived.set(key, derive(input));
      return derived.get(key);
    };
  }
}

/** `startApp` with the HTTP API in front of it, in this process, and the first administrator signed in as `admin`. */
export async function startApi(options = {}) {
  const app = await startApp(options);
  await rememberHashes(app.store);
  const apiFor = perStore((store) => createApi(pagesOf(store)));

  /** Somebody with cookies of their own, calling from the address `from`. */
  function client({ from = "192.0.2.1", headers = {} } = {}) {
    const cookies = new Map();
    async function send(method, path, body = undefined, more = {}) {
      const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
      const init = {
        method,
        headers: { cookie, ...headers, ...more },
        body: typeof body === "object" ? JSON.stringify(body) : body,
      };
      const response = await apiFor(app.store).request(path, init, { incoming: { socket: { remoteAddress: from } } });
      for (const line of response.headers.getSetCookie()) cookies.set(...line.match(/^(.*?)=([^;]*)/).slice(1));
      const json = response.headers.get("content-type")?.includes("json") ? await response.text() : "";
      const answer = json ? JSON.parse(json) : undefined;
      return { status: response.status, body: answer, code: answer?.error?.code, response };
    }
    return {
      send,
      get: (path) => send("GET", path),
      call: (name, input = {}) => send("POST", `/api/call/${name}`, input),
      auth: (path, body = {}, more = {}) => send("POST", `/api/auth/${path}`, body, more),
    };
  }

  const admin = client();
  const firstLink = await inviteFirstAdministrator(app.store);
  await admin.auth("join", { ...ADMINISTRATOR, token: tokenOf(firstLink) });

  return Object.assign(app, {
    client,
    admin,
    firstLink,
    bearer: (secret) => client({ headers: { authorization: `Bearer ${secret}` } }),
    async colleague(name, role, mailboxIds = null) {
      const account = { email: `${name.toLowerCase()}@shop.example`, password: ADMINISTRATOR.password };
      const { body: invitation } = await admin.call("invitePerson", { email: account.email, role, mailboxIds });
      const colleague = client();
      const { body } = await colleague.auth("join", { ...account, name, token: tokenOf(invitation.link) });
      return { ...colleague, account, id: body.user.id };
    },
  });
}

/** What an authenticator app shows now for this key (RFC 6238). */
export function authenticatorCode(key, halfMinutesAhead = 0) {
  const bits = [...key].map((letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  const secret = Buffer.from(
    bits
      .join("")
      .match(/.{8}/g)
      .map((byte) => Number.parseInt(byte, 2)),
  );
  const counter = Buffer.alloc(8);
  counter.writeUInt32BE(Math.floor(Date.now() / 30_000) + halfMinutesAhead, 4);
  const digest = createHmac("sha1", secret).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}
