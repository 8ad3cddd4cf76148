import { expect, onTestFinished, vi } from "vitest";
import { health } from "#core/mailboxes/overall-health.ts";
import { PROVIDERS } from "#core/mailboxes/providers.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { flowOf, startApp } from "./app.ts";
import { lacksDovecot, startDovecot } from "./dovecot.ts";
import { startImapServer } from "./imap-server.ts";
import { MAILBOX } from "./mail-account.ts";

export const ANSWERS_ITSELF = flowOf({ reply: { kind: "reply", template: "We have it.", send: "automatic" } });
export const DRAFTS_A_REPLY = flowOf({ reply: { kind: "reply", template: "We have it." } });

/** For `describe.each`. Dovecot is left out where it is missing, and from the second run of the tests on PostgreSQL. */
export function imapServers(title) {
  const real = process.env.DATABASE_URL || lacksDovecot(title) ? [] : [["Dovecot", startDovecot]];
  return [["the in-process server", startImapServer], ...real];
}

/** An IMAP server that stops when the test ends. */
export async function serverFor(start = startImapServer, options = {}) {
  const imap = await start(options);
  onTestFinished(imap.stop);
  return imap;
}

/** For this test, the servers on loopback stand for a provider's. */
export function poseAs(id) {
  const provider = PROVIDERS.find((one) => one.id === id);
  const { hosts } = provider;
  provider.hosts = /^127\.0\.0\.1$/;
  onTestFinished(() => void Object.assign(provider, { hosts }));
}

/** Sets this machine's clock ahead of the true time, or behind it, until the test ends. It goes on ticking. */
export function wrongClock(offset) {
  const trueNow = Date.now;
  const clock = { offset, trueNow };
  Date.now = () => trueNow() + clock.offset;
  onTestFinished(() => void Object.assign(Date, { now: trueNow }));
  return clock;
}

/** Connects a further mailbox, and gives its id. */
export async function connectAnother(app, imap, address) {
  const server = (port) => ({ host: "127.0.0.1", port, tls: false, user: address });
  const account = { address, imap: server(imap.port), smtp: server(app.smtp.port), password: MAILBOX.password };
  return (await app.call("connectMailbox", account)).id;
}

export const eventually = (read) => expect.poll(read, { interval: 20, timeout: 30_000 });

/** The whole back end, once it has synced with the server. */
export async function appOn(imap, { flow = ANSWERS_ITSELF, settings = undefined, env = {} } = {}) {
  const app = await startApp({ flow, env: { SORTROOM_IMAP_URL: imap.url(), ...env } });
  await vi.waitUntil(async () => (await health(app.store)).healthy, { interval: 10, timeout: 30_000 });
  if (settings) {
    await app.call("updateMailbox", { id: app.mailboxId, settings });
    await app.restart();
  }
  await app.synced();
  return Object.assign(app, {
    answered: () =>
      app
        .sentMail()
        .map(({ to }) => to)
        .sort(),
    problem: async () => (await health(app.store)).mailboxes[0].problem?.code,
    async mailboxTasksDone() {
      await app.settle();
      await eventually(() => app.store.db.select().from(mailboxTasks)).toEqual([]);
    },
  });
}
