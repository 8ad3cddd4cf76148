import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, vi } from "vitest";
import { mailboxAccounts, mailboxes } from "#core/mailboxes/schema.ts";
import { SCOPES } from "#core/operations/actor.ts";
import { isPaused } from "#core/outbox/pause.ts";
import { drafts } from "#core/outbox/schema.ts";
import { restoreBackup } from "#features/privacy/restore.ts";
import { createConfig } from "#platform/base/config.ts";
import { newId } from "#platform/base/id.ts";
import { DAY } from "#platform/base/time.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore, perStore } from "#platform/db/store.ts";
import { forPages, perform } from "#server/operations/perform.ts";
import { applyEnvironment } from "#server/worker/environment.ts";
import { startWorker } from "#server/worker/worker.ts";
import { borrowDatabase, copyTablesInto } from "./database.ts";
import { DEAD_PORT } from "./dead-port.ts";
import { mailFrom, OUR_ADDRESS } from "./mail.ts";
import { expectPlacesDerived } from "./places.ts";
import { pumpsAtRest } from "./pumps.ts";
import { startSmtpServer } from "./smtp-server.ts";

export const PERSON = { kind: "person", id: "alena", name: "Alena", userId: "alena", scopes: SCOPES, mailboxIds: null };
/** A token's approvals have no undo time, so tests need not wait it out. */
export const TOKEN = { ...PERSON, kind: "token", id: "token", name: "Token" };

/** The store as the pages' thread has it. What passes to the worker and back is copied, as it is between threads. */
export const pagesOf = perStore((store) =>
  forPages(store, (name, input, call) =>
    perform(name, structuredClone(input), { ...call, store }).then(structuredClone),
  ),
);

/** These wait on servers that tests hold up on purpose, so a test waits for what it needs of them. */
const NOT_AWAITED_AT_START = ["mailbox sync", "mailbox writer", "export-traces"];
/** These act on what has just happened, with no job to show for it. */
const isAwaitedToSettle = (pump) =>
  ["leased-work", "stranded", "sender", "sample transport", "learning"].includes(pump);

export const flowOf = (steps) => ({ format: 1, name: "Test", start: Object.keys(steps)[0], steps });

/**
 * The whole back end in this process, on an empty database, stopped when the test ends. Mail goes out to a real SMTP
 * server. It comes in through `receive`, or from a real server if `env` has a SORTROOM_IMAP_URL.
 */
export async function startApp({ flow = flowOf({ ask: { kind: "person" } }), env = {}, backup = undefined } = {}) {
  resetIds();
  const dataDir = mkdtempSync(join(tmpdir(), "sortroom-"));
  copyTablesInto(dataDir);
  const [smtp, database] = await Promise.all([startSmtpServer(), borrowDatabase()]);
  const variables = {
    SORTROOM_ADDRESS: OUR_ADDRESS,
    SORTROOM_IMAP_URL: `imap://support:secret@127.0.0.1:${DEAD_PORT}`,
    SORTROOM_SMTP_URL: smtp.url,
    ...database.env,
    ...env,
  };
  const receivers = new Map();
  const unnoticed = [];
  let uid = 0;
  let worker = null;

  async function deliver(mails, { mailboxId = app.mailboxId, ...how } = {}) {
    // A mailbox whose settings have just changed is about to get a new receiver.
    await pumpsAtRest((pump) => pump === "leased-work");
    const receive = await vi.waitUntil(() => receivers.get(mailboxId), { interval: 5, timeout: 20_000 });
    const sources = [mails].flat().map((mail) => (mail instanceof Uint8Array ? mail : mailFrom(mail)));
    const location = () => ({ folder: "INBOX", uidValidity: "1", uid: ++uid });
    await receive(
      sources.map((source) => ({
        source,
        direction: "in",
        history: false,
        receivedAt: Date.now(),
        location: location(),
        ...how,
      })),
      (storeBatch) => storeBatch(),
    );
    return sources[0];
  }

  function watch(_store, mailbox, receive) {
    receivers.set(mailbox.id, receive);
    return {
      async catchUp() {
        for (const [mail, how] of unnoticed.splice(0)) await deliver(mail, how);
      },
      release: async () => [],
      stop: async () => void receivers.delete(mailbox.id),
    };
  }

  /** Lets the first pass of all that `begin` starts come to its end, so that none can meet what the test does next. */
  async function startedUp(begin, isAwaited) {
    smtp.greetsAtOnce = true;
    await begin();
    await pumpsAtRest(isAwaited);
    smtp.greetsAtOnce = false;
  }

  const app = {
    smtp,
    dataDir,
    env: variables,
    store: undefined,
    mailboxId: undefined,
    flowId: undefined,
    async start(watchServer = undefined) {
      app.store = await openStore(createConfig(dataDir, "http://127.0.0.1:3000", variables));
      if (backup && !app.mailboxId) await restoreBackup(app.store, backup);
      await applyEnvironment(app.store, flow);
      const [mailbox] = await app.store.db.select().from(mailboxes).orderBy(mailboxes.id);
      Object.assign(app, { mailboxId: mailbox.id, flowId: mailbox.flowId });
      await startedUp(
        async () => {
          worker = await startWorker(app.store, env.SORTROOM_IMAP_URL ? watchServer : watch);
        },
        (pump) => !NOT_AWAITED_AT_START.includes(pump),
      );
    },
    async stop() {
      await worker?.stop();
      if (worker) await app.store.close();
      worker = null;
    },
    restart: () => app.stop().then(() => app.start()),
    call: (name, input = {}, actor = PERSON) => perform(name, input, { store: pagesOf(app.store), actor }),
    /** Takes sources or `mailFrom` options, one or a batch. `how` may give direction, history, receivedAt or mailboxId. */
    receive: deliver,
    /** One more mailbox with the same flow and servers. Returns its id. */
    async addMailbox(address) {
      const id = newId();
      for (const [table, key] of [
        [mailboxes, "id"],
        [mailboxAccounts, "mailboxId"],
      ]) {
        const [first] = await app.store.db.select().from(table).where(eq(table[key], app.mailboxId));
        if (first) await app.store.db.insert(table).values({ ...first, [key]: id, address, source: "browser" });
      }
      await startedUp(() => app.store.publish("mailboxes"), isAwaitedToSettle);
      return id;
    },
    /** Mail that is on the server, but is found only when the server is next asked. */
    arriveUnnoticed: (mail, how = {}) => unnoticed.push([mail, how]),
    /**
     * Waits until no job or send is due or under way. Timers and retries in the future do not count. Nor do reading from
     * and writing to the IMAP server, and recurring work such as the search index.
     */
    settle: () =>
      vi.waitFor(
        () =>
          pumpsAtRest(isAwaitedToSettle, async () =>
            expect([await workDue(app.store), await workDue(app.store)]).toEqual([0, 0]),
          ),
        { interval: 10, timeout: 30_000 },
      ),
    /** Waits until no mailbox is in the middle of reading from its IMAP server. It asks for no new look. */
    synced: () => pumpsAtRest((pump) => pump === "mailbox sync"),
    /** Oldest first. */
    drafts: async (status = undefined) => (await app.call("listDrafts", { status, limit: 1000 })).items.reverse(),
    pendingDrafts: () => app.drafts("pending"),
    approve: ({ id, revision }) => app.call("approveDraft", { id, revision }, TOKEN),
    /** Newest first, each with its mail, drafts and run. */
    async conversations(place = undefined, q = "") {
      const { items } = await app.call("listConversations", { place, q, limit: 1000 });
      return Promise.all(items.map(({ id }) => app.call("getConversation", { id })));
    },
    sentMail: () => smtp.received,
  };
  onTestFinished(async () => {
    await app.stop();
    await Promise.all([smtp.stop(), database.giveBack()]);
    rmSync(dataDir, { recursive: true, force: true });
  });
  // These run last to first, so the store is still open.
  onTestFinished(() => (worker ? expectPlacesDerived(app.store) : undefined));
  await app.start();
  return app;
}

/** Ids stay ahead of a clock that an earlier test moved by a few minutes. Only a longer jump makes them start afresh. */
function resetIds() {
  const { now } = Date;
  Date.now = () => now() + DAY;
  newId();
  Date.now = now;
}

async function workDue(store) {
  const [[jobs]] = await store.driver.execute(
    dialect === "postgres"
      ? "select count(*) from pgboss.job where state = 'active' or (state < 'active' and start_after <= now())"
      : `select count(*) from jobs where due_at <= ${Date.now()}`,
  );
  const all = await store.db
    .select({ status: drafts.status, sendAt: drafts.sendAt, mailboxId: drafts.mailboxId })
    .from(drafts);
  const paused = new Set();
  for (const id of new Set(all.map(({ mailboxId }) => mailboxId))) if (await isPaused(store, [id])) paused.add(id);
  const leaving = all.filter(
    ({ status, sendAt, mailboxId }) =>
      status === "sending" || (status === "approved" && !paused.has(mailboxId) && sendAt && sendAt <= Date.now()),
  );
  return Number(jobs) + leaving.length;
}
